"""Find experiment folders, and run their plot scripts to list the figures."""

import __future__

import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from .._api.figure import DeclaredFigure, collecting_figures
from .._api.sources import FileSource
from .._collections import unique
from .._errors import InputError, bad_file
from .._files import as_unicode
from .._style import Style, current_style, using_style
from .folders import SCRIPT, experiments_in
from .gallery import has_gallery
from .helpers import Helpers


def find_experiments(paths: Sequence[Path]) -> list[Path]:
    """Each path is an experiment, its script, or a folder with some or with a gallery."""
    found: dict[Path, Path] = {}
    for path in paths:
        folder = path.parent if path.name == SCRIPT else path
        experiments = [folder] if (folder / SCRIPT).is_file() else experiments_in(folder)
        if not experiments and not has_gallery(folder):
            cause = f"there is no {SCRIPT} in it or in a folder below it"
            fix = "Give an experiment's folder, or start one with `kernelplots new`."
            raise bad_file(folder, None, cause, fix)
        found |= {experiment.resolve(): experiment for experiment in experiments}
    return list(found.values())


def figure_title(name: str) -> str:
    return name.replace("_", " ").strip().capitalize()


class Experiment:
    """A folder whose script has been run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.script = folder / SCRIPT
        self.helpers = Helpers(self.script)
        self._data: dict[FileSource, Any] = {}

        with collecting_figures() as declared, using_style(Style()):
            for script in self.helpers.style_scripts:
                self._run(script)
            namespace = self._run(self.script)
            self._style = current_style()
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

    def draw(self, name: str) -> object:
        figure = self.figures[name]
        inputs = [self.data(source) for source in figure.sources]
        with self.running():
            return figure.function(*inputs)

    @property
    def kernel(self) -> str:
        """What titles open with, unless something better is known."""
        return as_unicode(self.folder.resolve().name).replace("_", " ").replace("-", " ")

    def styled(self) -> AbstractContextManager[None]:
        """Its own declarations, under those of the command line."""
        return using_style(current_style().over(self._style))

    def in_own_style(
        self, draw: Callable[[], object], impl_order: Sequence[str] = ()
    ) -> Callable[[], object]:
        """For a figure that is drawn later, among those of other experiments."""
        from .._charts.canvas.settings import current_settings, using_settings

        def styled_draw() -> object:
            settings = current_settings()._replace(impl_order=impl_order, kernel=self.kernel)
            with self.styled(), using_settings(settings):
                return draw()

        return styled_draw

    @contextmanager
    def running(self, script: Path | None = None) -> Iterator[None]:
        """Run the user's code, and report its faults as bad input."""
        try:
            with self.helpers.importable():
                yield
        except (Exception, SystemExit) as error:
            raise _script_error(script or self.script, error) from None

    def _run(self, script: Path) -> dict[str, Any]:
        namespace: dict[str, Any] = {"__name__": script.stem, "__file__": str(script)}
        with self.running(script):
            # An annotation such as kp.Results would import numpy just to list the figures.
            lazy_annotations = __future__.annotations.compiler_flag
            exec(compile(script.read_bytes(), script, "exec", lazy_annotations), namespace)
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


def _script_error(script: Path, error: BaseException) -> InputError:
    """Names the script's last line on the way to the error."""
    # A syntax error has a line of its own, and none in its traceback.
    line = getattr(error, "lineno", None)
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename == str(script):
            line = frame.lineno

    place = f"{script}, line {line}" if line else script
    if isinstance(error, InputError):
        return InputError(f"{place}: {error}")
    return InputError(f"{place}: {type(error).__name__}: {error}. Correct the script.")


def readable_data(folders: Iterable[Path]) -> Iterator[Any]:
    """That of every source. Faults are left for the build to report."""
    for folder in folders:
        with suppress(InputError):
            experiment = Experiment(folder)
            yield from map(experiment.data, experiment.sources)
