"""`@figure`, which declares a figure in a plot script."""

import sys
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from .._errors import InputError
from .sources import FileSource

Function = TypeVar("Function", bound=Callable[..., object])

#: The builder runs a plot script with a list under this name, and collects its figures there.
REGISTRY = "__kernelplots_figures__"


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


def figure(*sources: FileSource, featured: bool = False) -> Callable[[Function], Function]:
    """Declare a figure in a `plot.py`.

    The function gets each source's data, and returns a chart's Axes or Figure. Its name is the
    file's name, and its docstring the caption.

    Args:
        *sources: Its inputs, each a `Source`, `ProfileSource` or `MaskSource`.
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
    registry = sys._getframe(1).f_globals.get(REGISTRY, [])

    def declare(function: Function) -> Function:
        registry.append(DeclaredFigure(function, sources, featured))
        return function

    return declare
