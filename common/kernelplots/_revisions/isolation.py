"""Make sure that each side runs its own code."""

import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from .._errors import InputError
from .._git.process import environment as without_git_variables
from .sides import Side

#: Compilers keep what they built here, some of them by the kernel's name alone.
_CACHE_VARIABLES = (
    *("TORCH_EXTENSIONS_DIR", "TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR"),
    *("CUPY_CACHE_DIR", "NUMBA_CACHE_DIR", "TILELANG_CACHE_DIR"),
)
_PATH_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH")
#: The folder that holds the package kernelplots.
_HOME = Path(__file__).resolve().parents[2]
#: A package is the repository's own if it lies at most this deep, as `python/src/name` does.
_PACKAGE_DEPTH = 3


def side_environment(side: Side, log: Path) -> dict[str, str]:
    """Each Python process appends to `log` the files that it loaded."""
    variables = without_git_variables()
    for name in _PATH_VARIABLES:
        entries = filter(None, variables.get(name, "").split(os.pathsep))
        if moved := [_moved(side, entry) for entry in entries]:
            variables[name] = os.pathsep.join(moved)

    # The copies come first, in case the cache lies within the repository.
    roots = f"{re.escape(str(side.store))}/[^/]+/tree|{re.escape(str(side.user_top))}"
    settings = {
        "own": str(side.top),
        "foreign": f"({roots})(?=/|$)",
        "exempt": [str(_HOME / "kernelplots")],
        "home": str(_HOME),
        "log": str(log),
    }
    python_path = [str(Path(__file__).with_name("redirect")), variables.get("PYTHONPATH")]
    return variables | {
        **{name: str(side.folder / "caches" / name.lower()) for name in _CACHE_VARIABLES},
        "PYTHONPATH": os.pathsep.join(filter(None, python_path)),
        "KERNELPLOTS_SIDE": json.dumps(settings),
        "GIT_COMMIT": side.commit,
        "PWD": str(side.cwd),
    }


def with_own_paths(side: Side, command: str) -> str:
    """A command's paths into the working tree lead into the side's copy, and its tools stay."""
    absolute = rf"{re.escape(str(side.user_top))}(?![\w.-])[^\s'\";:]*"
    command = re.sub(absolute, lambda found: _moved(side, found[0]), command)

    program = command.lstrip().partition(" ")[0]
    if (
        "/" in program
        and not Path(program).is_absolute()
        and _is_in_environment(Path(program).absolute())
    ):
        return command.replace(program, str(Path(program).absolute()), 1)
    return command


def _moved(side: Side, text: str) -> str:
    path = Path(text)
    if path.absolute() == _HOME or _is_in_environment(path.absolute()):
        return str(path.absolute())
    if path.is_absolute() and path.resolve().is_relative_to(side.user_top):
        return str(side.top / path.resolve().relative_to(side.user_top))
    return text if path.is_absolute() or not text.startswith("..") else str(path.absolute())


def _is_in_environment(path: Path) -> bool:
    markers = ("pyvenv.cfg", "conda-meta")
    return any((folder / name).exists() for folder in (path, *path.parents) for name in markers)


def loaded_files(log: Path) -> dict[str, Path]:
    """By the module's name. A shared library goes by its path."""
    files: dict[str, Path] = {}
    for line in log.read_text().splitlines() if log.exists() else ():
        files |= {name: Path(file) for name, file in json.loads(line).items()}
    return files


def require_own_code(side: Side, loaded: Mapping[str, Path]) -> None:
    """Refuse what could not be redirected: an installed copy, or a library loaded by its path."""
    own_packages = _packages_in(side.top)
    for name, file in loaded.items():
        if file.is_relative_to(side.folder) or file.is_relative_to(_HOME / "kernelplots"):
            continue
        is_stray = file.is_relative_to(side.user_top) or file.is_relative_to(side.store)
        is_stray = is_stray and not (_is_in_environment(file) or file.is_relative_to(sys.prefix))
        if (is_stray and name != "__main__") or (name in own_packages and file.is_absolute()):
            raise InputError(
                f"{side.name} loaded {name} from {file}, and not from its own copy, so both sides "
                "would run the same code. Install it with `pip install -e`, or load it by a path "
                "that is relative to the script, and build it in place with --build."
            )


def _packages_in(top: Path) -> set[str]:
    packages = set()
    for depth in range(_PACKAGE_DEPTH):
        for marker in top.glob("*/" * (depth + 1) + "__init__.py"):
            if not (marker.parents[1] / "__init__.py").exists():
                packages.add(marker.parent.name)
    return packages - set(sys.stdlib_module_names) - {"kernelplots"}
