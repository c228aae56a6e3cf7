"""A sheet gathers what a figure's charts share, and finishes the figure once they are all drawn."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..._errors import InputError
from ..plotted import MAX_CELLS, MAX_PANELS, Data, Plotted
from .captions import footer, subtitle
from .in_place import decorate
from .layout import Page, Panel
from .lettering import plain
from .scales import Scale
from .theme import DPI, WIDTH_INCHES, experiment_slots, theme


class TooLarge(InputError):
    """The figure would be past the limits, and unreadable."""


@dataclass(eq=False)
class Sheet:
    figure: Figure
    owns_figure: bool
    panels: list[Panel] = field(default_factory=list)
    shown: list[Plotted] = field(default_factory=list)
    title: str = ""
    placed: set[str] = field(default_factory=set)
    legend: dict[str, Artist] = field(default_factory=dict)
    key: list[str] = field(default_factory=list)
    colour_bar: Axes | None = None
    share: bool = True
    open: bool = True
    cells: int = 0
    _slots: dict[str, int] = field(default_factory=lambda: dict(experiment_slots.get() or {}))
    _deferred: dict[object, tuple[Callable[[list[Any]], None], list[Any]]] = field(
        default_factory=dict
    )

    def panel(self, ax: Axes) -> Panel:
        return next(panel for panel in self.panels if ax in panel.axes)

    def show(
        self,
        ax: Axes,
        data: Data,
        title: str,
        placed: Sequence[str | None],
        baseline: str | None = None,
    ) -> None:
        """Record what is drawn on `ax`, and which dimensions have a place on it."""
        self.shown.append(Plotted(data, baseline, self.panel(ax).title))
        self.title = _common_title(self.title or title, title)
        self.placed.update(filter(None, placed))

    def count(self, cells: int) -> None:
        self.cells += cells
        if self.cells > MAX_CELLS:
            raise TooLarge(
                f"The figure has more than {MAX_CELLS:,} cells. Select fewer with where(), or use speedups()."
            )

    def slot(self, impl: str) -> int:
        return self._slots.setdefault(impl, len(self._slots))

    def explain(self, text: str) -> None:
        """Add to the footer's key of marks."""
        self.key += [text] * (text not in self.key)

    def together(self, name: object, finish: Callable[[list[Any]], None], item: object) -> None:
        """Put off `finish` until every panel has added its item under this name."""
        self._deferred.setdefault(name, (finish, []))[1].append(item)

    def scale(self, ax: Axes, name: str, label: str, scale: Scale, values: Sequence[Any]) -> None:
        """Give an axis its label, and a scale that it shares with all others of that label."""

        def finish(items: list[tuple[Axes, Sequence[Any]]]) -> None:
            every_value = [value for _, own in items for value in own]
            for target, _ in items:
                scale(target, name, every_value)

        getattr(ax, f"set_{name}label")(plain(label, 70))
        self.together((name, label, self.share or ax), finish, (ax, values))

    def beside(self, ax: Axes) -> Axes:
        """A second Axes in the same panel, to the right of `ax`."""
        if self.owns_figure:
            other = self.figure.add_axes((0, 0, 1, 1))
        elif cell := ax.get_subplotspec():
            halves = cell.subgridspec(
                1, 2, wspace=0.05 if self.figure.get_layout_engine() else 0.45
            )
            ax.set_subplotspec(halves[0])
            other = ax.figure.add_subplot(halves[1])
        else:
            left, bottom, across, up = ax.get_position().bounds
            ax.set_position((left, bottom, across * 0.42, up))
            other = self.figure.add_axes((left + across * 0.58, bottom, across * 0.42, up))
        self.panel(ax).axes.append(other)
        return other

    def finish(self) -> None:
        self.open = False
        for finish, items in self._deferred.values():
            finish(items)
        texts = plain(self.title), subtitle(self.shown, self.placed), footer(self.shown, self.key)
        if self.owns_figure:
            self.figure.set_layout_engine(
                Page(self.figure, self.panels, *texts, self.legend, self.colour_bar)
            )
        else:
            decorate(self.panels[0], *texts, self.legend)


def _common_title(one: str, other: str) -> str:
    """Panels of different implementations must not go under the first one's name."""
    return one if one == other else re.sub(r" of .*?(?= against | by | in |: |$)", "", one, count=1)


def sheets_of(figure: Figure) -> list[Sheet]:
    sheets: list[Sheet] = vars(figure).setdefault("_kernelplots_sheets", [])
    return sheets


@contextmanager
def new_sheet(titles: Sequence[str]) -> Iterator[Sheet]:
    """A figure of our own, with a panel for each title."""
    if len(titles) > MAX_PANELS:
        raise TooLarge(
            f"The figure has {len(titles):,} panels, and the limit is {MAX_PANELS}. Select fewer with where()."
        )
    figure = _new_figure()
    with theme():
        panels = [Panel([figure.add_axes((0, 0, 1, 1))], title) for title in titles]
        sheets_of(figure).append(sheet := Sheet(figure, True, panels))
        yield sheet
        sheet.finish()


@contextmanager
def drawing(ax: Axes | None) -> Iterator[tuple[Sheet, Axes]]:
    """The sheet for a chart: a new one, that of the small multiples it is part of, or one on the user's Axes."""
    if ax is None:
        with new_sheet([""]) as sheet:
            yield sheet, sheet.panels[0].axes[0]
        return
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    if ongoing := [sheet for sheet in sheets_of(figure) if sheet.open and sheet.owns_figure]:
        yield ongoing[0], ax
        return
    with theme():
        sheet = Sheet(figure, False, [Panel([ax], "")])
        if sheets_of(figure):
            sheet._slots = sheets_of(figure)[0]._slots
        yield sheet, ax
        sheet.finish()
        sheets_of(figure).append(sheet)


def _new_figure() -> Figure:
    """Through pyplot where that is how figures get shown: in a notebook, or in a script that has imported it."""
    options: dict[str, Any] = {
        "figsize": (WIDTH_INCHES, 4),
        "dpi": DPI,
        "facecolor": "white",
        "layout": "none",
    }
    if experiment_slots.get() is None and (
        "matplotlib.pyplot" in sys.modules or "ipykernel" in sys.modules
    ):
        import matplotlib.pyplot as plt

        return plt.figure(**options)
    with theme():
        figure = Figure(**options)
    FigureCanvasAgg(figure)
    return figure
