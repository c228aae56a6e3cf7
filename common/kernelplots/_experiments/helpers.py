"""The user's modules that a plot script imports: where they are found, and which files they are."""

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType

from .._collections import unique

_STYLE_SCRIPT = "plot_style.py"
_NOT_PLOTTING = ("bench.py", "kernels.py")
_NEVER_HELPERS = ("kernelplots", "__main__", "__mp_main__")
#: An environment, or Python itself, may lie inside the repository.
_INSTALLED = ("site-packages", "dist-packages")
_STANDARD_LIBRARY = str(Path(os.__file__).parent)


class Helpers:
    """Those of one experiment. Another may have its own under the same names."""

    def __init__(self, script: Path) -> None:
        self._folder = script.parent.resolve()
        self._outer_folders = _outer_folders(self._folder)
        self._modules: dict[str, ModuleType] = {}
        self._added_paths: list[str] = []

        # A figure may import a helper only when it is drawn, so the source is followed too.
        self._files = set(_scripts_under(self._folder))
        #: They are run before the script, from the outermost.
        self.style_scripts = [
            folder / _STYLE_SCRIPT
            for folder in reversed(self._outer_folders)
            if (folder / _STYLE_SCRIPT).is_file()
        ]
        followed: set[Path] = set()
        for start in (*self.style_scripts, self._folder / script.name):
            self._follow_imports(start, followed)

        # Python takes a file of the same size and the same second for unchanged.
        for file in self._files:
            with suppress(OSError):
                Path(cache_from_source(str(file))).unlink()

    def files(self) -> list[Path]:
        """With those that have been imported in ways that the source does not show."""
        loaded = [Path(_location(module)) for module in self._modules.values()]
        return sorted(self._files | {path for path in loaded if path.is_file()})

    @contextmanager
    def importable(self) -> Iterator[None]:
        path_before = list(sys.path)
        # `python plot.py` has imported them already, and figures are declared by importing.
        hidden = self._unload()
        sys.modules.update(self._modules)

        # The outer folders come last, so that a folder called `triton` hides no package.
        own = [str(folder) for folder in (self._folder, *self._outer_folders)]
        sys.path[:] = [*self._added_paths, own[0], *path_before, *own[1:]]
        try:
            yield
        finally:
            self._modules = self._unload()
            # The script may have added to the path, for a figure that imports when it is drawn.
            self._added_paths = [path for path in sys.path if path not in [*path_before, *own]]
            sys.modules.update(hidden)
            sys.path[:] = path_before

    def _unload(self) -> dict[str, ModuleType]:
        """Take the helpers out of `sys.modules`."""
        locations = {name: _location(module) for name, module in list(sys.modules.items())}
        local = [name for name, location in locations.items() if self._is_local(location)]

        # A package with compiled parts cannot be imported twice.
        compiled = [name for name in local if locations[name].endswith(tuple(EXTENSION_SUFFIXES))]
        staying = {*_NEVER_HELPERS, *map(_package_of, compiled)}
        return {name: sys.modules.pop(name) for name in local if _package_of(name) not in staying}

    def _is_local(self, location: str) -> bool:
        top = os.path.join(self._outer_folders[-1], "")  # noqa: PTH118
        if not location.startswith(top) or location.startswith(_STANDARD_LIBRARY):
            return False
        return not any(folder in location.removeprefix(top) for folder in _INSTALLED)

    def _follow_imports(self, file: Path, followed: set[Path]) -> None:
        if file in followed:
            return
        followed.add(file)
        self._files.add(file)
        for imported in _imported_files(file, [self._folder, *self._outer_folders]):
            self._follow_imports(imported, followed)


def _outer_folders(folder: Path) -> tuple[Path, ...]:
    """The folder of experiments, and then the repository's top if that is another."""
    for parent in folder.parents:
        if (parent / ".git").exists():
            return unique([folder.parent, parent])
    return (folder.parent,)


def _scripts_under(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        if "pyvenv.cfg" in files or "conda-meta" in folders:
            folders.clear()
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in files:
            path = Path(parent, name)
            if name.endswith(".py") and name not in _NOT_PLOTTING and path.is_file():
                yield path


def _imported_files(file: Path, folders: list[Path]) -> Iterator[Path]:
    """The files in `folders` that the import statements of `file` may load."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, OSError):
        return  # Running it gives the better message.

    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _files_of_module(alias.name, folders)
        elif isinstance(node, ast.ImportFrom):
            searched = folders
            if node.level:
                # A relative import goes one folder up for each dot after the first.
                searched = [file.joinpath(*[".."] * node.level).resolve()]
            for alias in node.names:
                yield from _files_of_module(f"{node.module or ''}.{alias.name}", searched)


def _files_of_module(name: str, folders: list[Path]) -> Iterator[Path]:
    """Its own, and those of the packages on the way to it."""
    if _package_of(name) in _NEVER_HELPERS:
        return
    for path in folders:
        for part in filter(None, name.split(".")):
            path /= part
            candidates = path.with_name(f"{part}.py"), path / "__init__.py"
            yield from filter(Path.is_file, candidates)


def _location(module: object) -> str:
    """Its file, or the folder of a package that has none. A lazy module is not woken."""
    try:
        attributes = object.__getattribute__(module, "__dict__")
        location = attributes.get("__file__")
        if location is None:
            location = next(iter(attributes["__spec__"].submodule_search_locations))
    except (AttributeError, LookupError, TypeError, StopIteration):
        return ""
    if not isinstance(location, str):
        return ""
    # This runs for every module at every figure, and nearly all have a plain absolute path.
    is_plain = location.startswith(os.sep) and ".." not in location
    return location if is_plain else os.path.abspath(location)  # noqa: PTH100


def _package_of(module_name: str) -> str:
    return module_name.partition(".")[0]
