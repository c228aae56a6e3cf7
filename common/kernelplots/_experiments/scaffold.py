"""Start an experiment from a user's files."""

import keyword
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .._collections import group_by
from .._errors import InputError, bad_file
from .._files import meta_path, write_files
from .._model.merging import merge, with_constant_dims
from .._model.names import unique_name
from .._model.results import Results
from .._readers.formats.pto import BLOCK_DIM
from .._readers.inference.field import Role
from .._readers.masks import read_masks
from .._readers.profiles import read_profiles
from .._readers.read import Reading, examine, read_results
from .._report.markdown import escape_markdown, templates
from .._roles import Roles
from .._wording.text import listing
from . import suggest
from .experiment import SCRIPT
from .gallery import README, blank_readme
from .suggest import Suggestion, call, literal


class _Input(NamedTuple):
    declaration: str
    figures: list[Suggestion]
    results: Results | None = None


def start_experiment(
    folder: Path, files: Sequence[Path], roles: Roles, sides: Mapping[str, str]
) -> list[Path]:
    """Nothing is written until every file has been understood."""
    copies = _copies(folder, files)
    inputs: dict[str, _Input] = {}
    # Files that differ only in pto-kernels' BLOCK_DIM are one source.
    for pattern, alike in group_by(
        files, lambda file: BLOCK_DIM.sub("{block_dim}", file.name)
    ).items():
        variable = _identifier(pattern.replace("_bd{block_dim}", "").split(".")[0]).upper()
        inputs[unique_name(variable, list(inputs))] = _understand(pattern, alike, roles, sides)
    figures = [([variable], figure) for variable, one in inputs.items() for figure in one.figures]
    if (
        len(inputs) == 2
        and len(both := [one.results for one in inputs.values() if one.results]) == 2
    ):
        figures += [(list(inputs), figure) for figure in suggest.for_two_files(*both)]
    if not figures:
        raise bad_file(
            files[0],
            None,
            "no figure suits its data",
            "See `kernelplots inspect`, and write plot.py yourself.",
        )
    summary = f"Results from {listing(file.name for file in files)}."
    intro = f"{escape_markdown(summary)} The figures are declared in [{SCRIPT}]({SCRIPT})."
    contents: dict[Path, bytes | str] = {
        target: path.read_bytes() for target, path in copies.items()
    }
    contents[folder / SCRIPT] = _script(summary, inputs, figures)
    contents[folder / README] = blank_readme(folder.resolve().name, intro)
    write_files(contents)
    return list(contents)


def _copies(folder: Path, files: Sequence[Path]) -> dict[Path, Path]:
    originals = [*files, *(meta for meta in map(meta_path, files) if meta.is_file())]
    copies = {folder / "data" / path.name: path for path in originals}
    for path in originals:
        if copies[folder / "data" / path.name] != path:
            raise bad_file(
                path, None, "another of the files has the same name", "Rename one of them."
            )
    for target in (folder / SCRIPT, folder / README, *copies):
        already_in_place = target in copies and target.resolve() == copies[target].resolve()
        if (target.exists() or target.is_symlink()) and not already_in_place:
            raise bad_file(
                target, None, "it exists, and nothing is ever overwritten", "Choose another folder."
            )
    return copies


def _understand(
    pattern: str, files: Sequence[Path], roles: Roles, sides: Mapping[str, str]
) -> _Input:
    path = literal(f"data/{pattern}")
    # Profilers' tables have columns of times too, so they are tried first.
    with suppress(InputError):
        read_profiles(*files)
        return _Input(f"kp.ProfileSource({path})", suggest.for_profiles())
    try:
        reading = examine(files[0], roles)
    except InputError:
        with suppress(InputError):
            return _Input(f"kp.MaskSource({path})", suggest.for_lanes(read_masks(files[0])))
        raise
    results = reading.results
    if "{block_dim}" in pattern:
        block_dims = [int(BLOCK_DIM.findall(file.name)[0]) for file in files]
        results = merge(
            [
                with_constant_dims(read_results(file, roles), {"block_dim": n})
                for file, n in zip(files, block_dims, strict=True)
            ]
        )
    headers = [field.name.casefold() for layout in reading.layouts for field in layout.fields]
    baselines = [
        impl
        for impl in results.impls
        if any(re.search(rf"vs[ _]{re.escape(impl.casefold())}$", name) for name in headers)
    ]
    declaration = call("kp.Source", [path], {**_written_out(reading), **roles}, room=90)
    return _Input(declaration, suggest.for_benchmark(results, sides, baselines), results)


def _written_out(reading: Reading) -> dict[str, object]:
    """The roles that were inferred, so that the script shows them and later versions keep to them."""
    roles: dict[str, Any] = {}
    # With several tables, a column may have another role in each, and only the measurements are certain.
    for role in (
        ("impl", "dims", "values", "trial", "run") if len(reading.layouts) == 1 else ("values",)
    ):
        fields = [field for layout in reading.layouts for field in layout.having(Role(role))]
        if names := list(
            dict.fromkeys(field.name for field in fields if field.name not in ("", "block_dim"))
        ):
            roles[role] = names if role in ("dims", "values") else names[0]
    return roles


def _script(
    summary: str, inputs: Mapping[str, _Input], figures: Sequence[tuple[list[str], Suggestion]]
) -> str:
    functions: dict[str, tuple[list[str], Suggestion]] = {}
    for sources, figure in figures:
        prefix = sources[0] if len(inputs) > len(sources) else ""
        functions[unique_name(_identifier(f"{prefix} {figure.name}"), ["kp", *functions])] = (
            sources,
            figure,
        )
    template = templates().get_template("plot.py.j2")
    return template.render(summary=summary, inputs=inputs, functions=functions, literal=literal)


def _identifier(text: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", text.lower())[:80].strip("_")
    return (
        name if name.isidentifier() and not keyword.iskeyword(name) else f"data_{name}".rstrip("_")
    )
