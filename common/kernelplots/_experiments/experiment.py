"""Find experiment folders, and run their plot scripts to list the figures."""

import __future__

import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from .._api.figure import DeclaredFigure, collecting_figures
from .._api.sources import FileSource
from .._collections import unique
from .._errors import InputError, bad_file
from .helpers import Helpers

SCRIPT = "plot.py"


def find_experiments(paths: Sequence[Path]) -> list[Path]:
    """Each path is an experiment, its script, or a folder that holds some."""
    found: dict[Path, Path] = {}
    for path in paths:
        folder = path.parent if path.name == SCRIPT else path
        experiments = [folder] if (folder / SCRIPT).is_file() else experiments_in(folder)
        if not experiments:
            cause = f"there is no {SCRIPT} in it or in a folder just below it"
            fix = "Give an experiment's folder, or start one with `kernelplots new`."
            raise bad_file(folder, None, cause, fix)
        found |= {experiment.resolve(): experiment for experiment in experiments}
    return list(found.values())


def experiments_in(folder: Path) -> list[Path]:
    folders = [script.parent for script in folder.glob(f"*/{SCRIPT}")]
    return sorted(found for found in folders if not found.name.startswith("."))


class Experiment:
    """A folder whose script has been run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.script = folder / SCRIPT
        self.helpers = Helpers(self.script)
        self._data: dict[FileSource, Any] = {}

        with collecting_figures() as declared:
            namespace = self._run_script()
        self._check_names(declared)
        self.figures = {figure.name: figure for figure in declared}

        first_paragraph = (namespace.get("__doc__") or "").split("\n\n")[0]
        self.summary = " ".join(first_paragraph.split())

    @property
    def sources(self) -> tuple[FileSource, ...]:
        return unique(chain.from_iterable(figure.sources for figure in self.figures.values()))

    def data(self, source: FileSource) -> Any:
        """Read once, however many figures use it."""
        if source not in self._data:
            # A reader of the user's may import a helper only when it is called.
            with self.helpers.importable():
                self._data[source] = source.read()
        return self._data[source]

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run the user's code, and report its faults as bad input."""
        try:
            with self.helpers.importable():
                yield
        except (Exception, SystemExit) as error:
            raise self._script_error(error) from None

    def _run_script(self) -> dict[str, Any]:
        namespace: dict[str, Any] = {"__name__": "plot", "__file__": str(self.script)}
        with self.running():
            # An annotation such as kp.Results would import numpy just to list the figures.
            lazy_annotations = __future__.annotations.compiler_flag
            exec(
                compile(self.script.read_bytes(), self.script, "exec", lazy_annotations), namespace
            )
        return namespace

    def _check_names(self, declared: list[DeclaredFigure]) -> None:
        if not declared:
            fix = "Put @kp.figure(SOURCE) on a function."
            raise bad_file(self.script, None, "it declares no figure", fix)

        # Some file systems ignore letter case.
        uses = Counter(figure.name.casefold() for figure in declared)
        for figure in declared:
            if uses[figure.name.casefold()] > 1 or not figure.name.isidentifier():
                cause = (
                    f"{figure.name} cannot be a figure's file name, "
                    "as it is taken or is not a plain name"
                )
                code = figure.function.__code__
                raise bad_file(code.co_filename, code.co_firstlineno, cause, "Rename the function.")

    def _script_error(self, error: BaseException) -> InputError:
        """Names the script's last line on the way to the error."""
        # A syntax error has a line of its own, and none in its traceback.
        line = getattr(error, "lineno", None)
        for frame in traceback.extract_tb(error.__traceback__):
            if frame.filename == str(self.script):
                line = frame.lineno

        place = f"{self.script}, line {line}" if line else self.script
        if isinstance(error, InputError):
            return InputError(f"{place}: {error}")
        return InputError(f"{place}: {type(error).__name__}: {error}. Correct the script.")
