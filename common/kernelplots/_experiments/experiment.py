"""Find experiment folders and run their plot scripts to list the figures."""

import __future__

import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .._errors import InputError, bad_file
from .._source import REGISTRY, Declared, _Files

SCRIPT = "plot.py"


def find_experiments(folders: Sequence[Path]) -> list[Path]:
    """Each folder is an experiment, or holds some."""
    found: dict[Path, Path] = {}
    for given in folders:
        folder = given.parent if given.name == SCRIPT else given
        own = [folder] if (folder / SCRIPT).is_file() else experiments_in(folder)
        if not own:
            fix = "Give an experiment's folder, or start one with `kernelplots new`."
            raise bad_file(
                folder, None, f"there is no {SCRIPT} in it or in a folder just below it", fix
            )
        found |= {one.resolve(): one for one in own}
    return list(found.values())


def experiments_in(folder: Path) -> list[Path]:
    return sorted(
        script.parent
        for script in folder.glob(f"*/{SCRIPT}")
        if not script.parent.name.startswith(".")
    )


class Experiment:
    def __init__(self, folder: Path) -> None:
        self.folder, self.script = folder, folder / SCRIPT
        declared: list[Declared] = []
        namespace: dict[str, Any] = {
            "__name__": "plot",
            "__file__": str(self.script),
            REGISTRY: declared,
        }
        with self.running():
            # Annotations stay unevaluated, or one such as kp.Results would import numpy just to list the figures.
            exec(
                compile(
                    self.script.read_bytes(),
                    self.script,
                    "exec",
                    __future__.annotations.compiler_flag,
                ),
                namespace,
            )
        self.summary = " ".join((namespace.get("__doc__") or "").split("\n\n")[0].split())
        self.figures = {figure.name: figure for figure in declared}
        names = [figure.name.casefold() for figure in declared]
        for figure in declared:
            if names.count(figure.name.casefold()) > 1 or not figure.name.isidentifier():
                cause = f"{figure.name} cannot be a figure's file name, as it is taken or is not a plain name"
                raise bad_file(
                    self.script,
                    figure.function.__code__.co_firstlineno,
                    cause,
                    "Rename the function.",
                )
        if not declared:
            raise bad_file(
                self.script, None, "it declares no figure", "Put @kp.figure(SOURCE) on a function."
            )
        self._data: dict[_Files, Any] = {}

    @property
    def sources(self) -> list[_Files]:
        return list(
            dict.fromkeys(source for figure in self.figures.values() for source in figure.sources)
        )

    def data(self, source: _Files) -> Any:
        """Read once, however many figures use it."""
        if source not in self._data:
            self._data[source] = source.read()
        return self._data[source]

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run the user's code with its folder importable, and report its faults by line, like any bad input."""
        folder, before = str(self.folder.resolve()), set(sys.modules)
        sys.path.insert(0, folder)
        try:
            yield
        except (Exception, SystemExit) as error:
            lines = [
                frame.lineno
                for frame in traceback.extract_tb(error.__traceback__)
                if frame.filename == str(self.script)
            ]
            line = lines[-1] if lines else getattr(error, "lineno", None)
            cause = (
                str(error)
                if isinstance(error, InputError)
                else f"{type(error).__name__}: {error}. Correct the script."
            )
            raise InputError(f"{self.script}{f', line {line}' if line else ''}: {cause}") from None
        finally:
            sys.path.remove(folder)
            # Another experiment may have a helper module of the same name.
            for name in set(sys.modules) - before:
                if Path(getattr(sys.modules[name], "__file__", None) or "/").parent == Path(folder):
                    del sys.modules[name]
