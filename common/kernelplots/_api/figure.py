"""`@figure`, which declares a figure in a plot script."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from .._errors import InputError
from .sources import FileSource

Function = TypeVar("Function", bound=Callable[..., object])


class DeclaredFigure(NamedTuple):
    #: Takes each source's data, and returns a chart.
    function: Callable[..., object]
    sources: tuple[FileSource, ...]
    featured: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def caption(self) -> str:
        return " ".join((self.function.__doc__ or "").split())


#: A list for each plot script that a build is running.
_collections: list[list[DeclaredFigure]] = []


@contextmanager
def collecting_figures() -> Iterator[list[DeclaredFigure]]:
    """Gather what is declared meanwhile, by a script or by any module that it imports."""
    _collections.append([])
    try:
        yield _collections[-1]
    finally:
        _collections.pop()


def figure(*sources: FileSource, featured: bool = False) -> Callable[[Function], Function]:
    """Declare a figure in a `plot.py`, or in a module that it imports.

    The function gets each source's data, and returns a chart's Axes or Figure. Its name is the
    file's name, and its docstring the caption.

    Args:
        *sources: Its inputs, each a `Source` or another kind, such as a `ProfileSource`.
        featured: Whether it also heads the README one folder up.

    Example:
        >>> @kp.figure(kp.Source("results.csv"))
        ... def speedup(results):
        ...     "Speedup by batch size and row length."
        ...     return kp.heatmap(kp.compare(results), x="N", y="batch")
    """
    if not sources or not all(isinstance(source, FileSource) for source in sources):
        raise InputError(
            "@figure needs its inputs. Write it as @kp.figure(kp.Source('data/results.csv'))."
        )

    def declare(function: Function) -> Function:
        if _collections:
            _collections[-1].append(DeclaredFigure(function, sources, featured))
        return function

    return declare
