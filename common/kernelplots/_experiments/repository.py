"""Turn a folder into a plots repository, without changing any file that it has."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .._errors import bad_file
from .._files import as_unicode, write_files
from .._git.repository import Repository, ignored_files
from .._report.markdown import templates
from .._wording.text import listing
from .gallery import README, has_gallery, missing_gallery_advice
from .pinning import pin_installation

_REQUIREMENTS = "requirements-plots.txt"
_VENV = ".venv-plots"
#: In the order that make looks for them.
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_INCLUDED_MAKEFILE = "kernelplots.mk"
_WORKFLOWS = ("plots-check.yml", "plots-gate.yml", "plots-bench.yml")
_PAGES_WORKFLOW = "plots-pages.yml"
#: A workflow needs the first to deploy Pages itself. The others push a site to a branch for it.
_DEPLOYS_PAGES = re.compile(
    r"\bpages['\"]?\s*:\s*['\"]?write|(deploy|configure|upload|gh|github)-pages"
    r"|gh-deploy|ghp-import|(mike|docusaurus) deploy"
)
_IGNORED = ("/reports/", "/site/", "__pycache__/")


class Initialised(NamedTuple):
    written: list[Path]
    #: Those that it would have written, had they not been there.
    kept: list[Path]
    #: What is left for the user to do.
    advice: list[str]


def start_repository(folder: Path, *, pages: bool = False) -> Initialised:
    repository = Repository.around(folder)
    if pages:
        _refuse_to_replace_a_site(folder, repository)
    workflows = [*_WORKFLOWS, _PAGES_WORKFLOW] if pages else _WORKFLOWS

    # The user's own Makefile can include ours. One that runs kernelplots already needs nothing.
    own_makefile = next((folder / name for name in _MAKEFILES if (folder / name).exists()), None)
    is_included = own_makefile and "KERNELPLOTS :=" not in _text_of(own_makefile)

    values = {
        # Theirs may have targets of these names.
        "prefix": "plots-" if is_included else "",
        "name": as_unicode(folder.resolve().name),
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "requirements": _REQUIREMENTS,
        "venv": _VENV,
        "pages": pages,
    }

    def render(template: str) -> str:
        return templates().get_template(f"init/{template}.j2").render(values)

    contents: dict[str, bytes | str] = {
        _INCLUDED_MAKEFILE if is_included else "Makefile": render("Makefile"),
        README: render(README),
        ".gitignore": "".join(f"{line}\n" for line in _IGNORED),
        **{f".github/workflows/{name}": render(name) for name in workflows},
    }
    pins = pin_installation()
    comment = "# The versions that draw the committed figures."
    contents[_REQUIREMENTS] = "".join(f"{line}\n" for line in [comment, *pins.lines])
    is_pinned_now = not os.path.lexists(folder / _REQUIREMENTS)
    if is_pinned_now:
        contents |= pins.files

    # A link that leads nowhere is still the user's.
    kept = [folder / name for name in contents if os.path.lexists(folder / name)]
    new = {
        folder / name: content for name, content in contents.items() if folder / name not in kept
    }
    write_files(new)

    advice = list(_advice(folder, own_makefile if is_included else None))
    if repository and (prefix := repository.path_of(folder)) != ".":
        advice.append(
            "GitHub runs only the workflows at the top of a repository. Make this folder one, or "
            f"move them there and put {prefix}/ before their paths."
        )
    if ignored := ignored_files(list(new)):
        advice.append(f"git ignores {listing(ignored)}. Commit them with `git add --force`.")
    if is_pinned_now and pins.is_local:
        advice.append(
            f"{folder / _REQUIREMENTS} names a repository on this machine, which GitHub cannot "
            "reach. Put its public URL there before you push."
        )
    return Initialised(list(new), kept, advice)


def _advice(folder: Path, own_makefile: Path | None) -> Iterator[str]:
    if own_makefile and _INCLUDED_MAKEFILE not in _text_of(own_makefile):
        yield (
            "For `make plots`, `plots-check`, `plots-report`, `plots-gate` and `plots-site`, "
            f"end {own_makefile} with the line: include {_INCLUDED_MAKEFILE}"
        )
    if not has_gallery(folder):
        yield missing_gallery_advice(folder)

    ignored = {line.strip("/ ") for line in _text_of(folder / ".gitignore").splitlines()}
    if missing := [line for line in _IGNORED if line.strip("/") not in ignored]:
        yield f"Add to {folder / '.gitignore'}: {' '.join(missing)}"


def _refuse_to_replace_a_site(folder: Path, repository: Repository | None) -> None:
    fix = (
        "A repository has one Pages site, so the plots would replace it. Leave out --pages, and "
        "add the output of `kernelplots site` to that site."
    )
    for top in {folder, repository.top if repository else folder}:
        for workflow in sorted((top / ".github" / "workflows").glob("*.y*ml")):
            text = re.sub(r"(?m)^\s*#.*", "", _text_of(workflow))
            is_ours = workflow.name == _PAGES_WORKFLOW and "kernelplots site" in text
            if _DEPLOYS_PAGES.search(text) and not is_ours:
                raise bad_file(workflow, None, "it deploys GitHub Pages", fix)
    if repository and "gh-pages" in repository.branches():
        raise bad_file(folder, None, "its gh-pages branch holds a site", fix)


def _text_of(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""
