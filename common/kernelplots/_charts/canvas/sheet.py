"""A sheet gathers what a figure's charts share, and finishes the figure once they are all drawn.

A chart draws its marks on an Axes, and tells the sheet about everything else: what data it shows,
how much room it needs, its scales, its legend entries and the meaning of its marks. In small
multiples every panel tells the same sheet, which is how they come to share all that.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Final, TypeVar, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..limits import MAX_CELLS, MAX_PANELS, TooLarge
from ..plotted import Data, Plotted
from .captions import write_captions
from .in_place import decorate_axes, root_figure, split_axes
from .layout import Page
from .panel import Panel
from .scales import Scale
from .settings import applying_theme, current_settings
from .theme import DPI, WIDTH_INCHES
from .ticks import AxisName, set_axis_label
from .titles import Title

Part = TypeVar("Part")

#: Any box will do for a new Axes, since the layout moves it.
_UNPLACED = (0, 0, 1, 1)
#: A colour bar's left, bottom, width and height, as shares of the user's own Axes.
_BESIDE_AXES = (1.1, 0, 0.035, 1)


class Sheet:
    def __init__(
        self,
        figure: Figure,
        panels: list[Panel],
        *,
        owns_figure: bool,
        panel_dims: Sequence[str] = (),
        shares_scales: bool = True,
    ) -> None:
        self.theme: Final = current_settings().theme
        self.shares_scales: Final = shares_scales
        self._figure = figure
        self._panels = panels
        #: False on the user's own Axes, where arranging the figure is left to the user.
        self._owns_figure = owns_figure

        self._title: Title | None = None
        self._placed_dims = set(panel_dims)
        self._legend: dict[str, Artist] = {}
        self._explanations: list[str] = []
        self._colour_bar: Axes | None = None
        self._cells = 0
        self._deferred: dict[object, tuple[Callable[[list[Any]], None], list[Any]]] = {}

    # What is shown

    def record(
        self,
        ax: Axes,
        data: Data,
        title: Title,
        dims: Iterable[str | None],
        baseline: str | None = None,
    ) -> None:
        """Note what is drawn on `ax`.

        `dims` are shown by an axis or by colour. The subtitle lists all the others.
        """
        panel = self._panel(ax)
        plotted = Plotted(data, baseline, panel.title)
        panel.plotted.append(plotted)
        _state_of(self._figure).plotted.append(plotted)
        self._placed_dims.update(filter(None, dims))

        # Where panels disagree, "Runtime of torch" becomes "Runtime", which is true of them all.
        if self._title is None:
            self._title = title
        elif title != self._title:
            self._title = self._title._replace(subject="")

    def retitle(self, title: Title) -> None:
        self._title = title

    def count_cells(self, cells: int) -> None:
        """Count heatmap cells, points or bars towards the figure's limit."""
        self._cells += cells
        if self._cells > MAX_CELLS:
            raise TooLarge(
                f"The figure has more than {MAX_CELLS:,} cells. "
                "Select fewer with where(), or use speedups()."
            )

    # What the marks mean

    def slot(self, name: str) -> int:
        """The number of an implementation's or a kernel's colour and marker."""
        slots = _state_of(self._figure).slots
        return slots.setdefault(name, len(slots))

    def add_to_legend(self, label: str, artist: Artist) -> None:
        self._legend.setdefault(label, artist)

    def lead_legend_with(self, entries: Mapping[str, Artist]) -> None:
        self._legend = {**entries, **self._legend}

    @property
    def has_legend(self) -> bool:
        return bool(self._legend)

    def explain(self, sentence: str) -> None:
        """Say in the footer what a kind of mark means."""
        if sentence not in self._explanations:
            self._explanations.append(sentence)

    # Room and axes

    @property
    def panel_axes(self) -> list[Axes]:
        return [panel.axes[0] for panel in self._panels]

    def reserve(
        self,
        ax: Axes,
        *,
        min_width: float | None = None,
        height: float | None = None,
        overhang: float | None = None,
    ) -> None:
        """Set the panel's measures, in inches. `overhang` is for labels to the right of `ax`."""
        panel = self._panel(ax)
        if min_width is not None:
            panel.min_width = min_width
        if height is not None:
            panel.height = height
        if overhang is not None:
            panel.overhang = overhang

    def add_axes_beside(self, ax: Axes) -> Axes:
        """A second Axes in the same panel, to the right of `ax`."""
        added = self._figure.add_axes(_UNPLACED) if self._owns_figure else split_axes(ax)
        self._panel(ax).axes.append(added)
        return added

    def add_colour_bar_axes(self, ax: Axes, min_height: float) -> Axes:
        # One or two panels are one row, which must be as tall as the bar's labels. More usually
        # wrap, and the bar then runs along all their rows.
        if len(self._panels) < 3:
            for panel in self._panels:
                panel.height = max(panel.height or 0, min_height)

        if self._owns_figure:
            self._colour_bar = self._figure.add_axes(_UNPLACED)
        else:
            self._colour_bar = ax.inset_axes(_BESIDE_AXES)
        return self._colour_bar

    # What waits for every panel

    def defer(self, group: object, finish: Callable[[list[Part]], None], part: Part) -> None:
        """Collect each panel's part of a group. At the end, the first `finish` gets them all."""
        _, parts = self._deferred.setdefault(group, (finish, []))
        parts.append(part)

    def scale(
        self, ax: Axes, axis: AxisName, label: str, apply_scale: Scale, values: Sequence[float]
    ) -> None:
        """Give an axis its label, and a scale that it shares with all others of that label."""

        def finish(parts: list[tuple[Axes, Sequence[float]]]) -> None:
            all_values = list(chain.from_iterable(own_values for _, own_values in parts))
            for sharing_ax, _ in parts:
                apply_scale(sharing_ax, axis, all_values)

        set_axis_label(ax, axis, label)
        group = (axis, label) if self.shares_scales else (axis, label, ax)
        self.defer(group, finish, (ax, values))

    def _panel(self, ax: Axes) -> Panel:
        return next(panel for panel in self._panels if ax in panel.axes)

    def _finish(self) -> None:
        for finish, parts in self._deferred.values():
            finish(parts)

        plotted = list(chain.from_iterable(panel.plotted for panel in self._panels))
        captions = write_captions(
            self._title or Title(""), plotted, self._placed_dims, self._explanations
        )
        if self._owns_figure:
            page = Page(
                self._figure, self._panels, captions, self._legend, self._colour_bar, self.theme
            )
            self._figure.set_layout_engine(page)
        else:
            decorate_axes(self._panels[0], captions, self._legend, self.theme)


@dataclass
class _FigureState:
    """What outlasts a sheet, since a figure of the user's has a sheet for each chart."""

    slots: dict[str, int]
    plotted: list[Plotted] = field(default_factory=list)
    #: The sheet of the small multiples that are being drawn.
    open_sheet: Sheet | None = None


def _state_of(figure: Figure) -> _FigureState:
    if "_kernelplots_state" not in vars(figure):
        slots = {impl: slot for slot, impl in enumerate(current_settings().impl_order)}
        vars(figure)["_kernelplots_state"] = _FigureState(slots)
    return cast(_FigureState, vars(figure)["_kernelplots_state"])


def plotted_on(figure: Figure) -> list[Plotted]:
    """What all the charts on a figure drew."""
    return list(_state_of(figure).plotted)


@contextmanager
def new_sheet(
    panel_titles: Sequence[str], panel_dims: Sequence[str] = (), shares_scales: bool = True
) -> Iterator[tuple[Sheet, Figure]]:
    """A figure of our own, with a panel for each title."""
    if len(panel_titles) > MAX_PANELS:
        raise TooLarge(
            f"The figure has {len(panel_titles):,} panels, and the limit is {MAX_PANELS}. "
            "Select fewer with where()."
        )
    figure = _new_figure()
    with applying_theme():
        panels = [Panel([figure.add_axes(_UNPLACED)], title) for title in panel_titles]
        sheet = Sheet(
            figure, panels, owns_figure=True, panel_dims=panel_dims, shares_scales=shares_scales
        )
        _state_of(figure).open_sheet = sheet
        yield sheet, figure
        _state_of(figure).open_sheet = None
        sheet._finish()


@contextmanager
def drawing(ax: Axes | None) -> Iterator[tuple[Sheet, Axes]]:
    """The sheet for a chart: a new one, that of its small multiples, or one on the user's Axes."""
    if ax is None:
        with new_sheet([""]) as (sheet, _):
            yield sheet, sheet.panel_axes[0]
        return

    figure = root_figure(ax)
    open_sheet = _state_of(figure).open_sheet
    if open_sheet and ax in open_sheet.panel_axes:
        yield open_sheet, ax
        return

    with applying_theme():
        sheet = Sheet(figure, [Panel([ax], "")], owns_figure=False)
        yield sheet, ax
        sheet._finish()


def _new_figure() -> Figure:
    settings = current_settings()
    options: dict[str, Any] = {
        "figsize": (WIDTH_INCHES, 4),
        "dpi": DPI,
        "facecolor": settings.theme.background,
        "layout": "none",
    }

    # Through pyplot where that is how figures get shown: in a notebook, or once it is imported.
    uses_pyplot = "matplotlib.pyplot" in sys.modules or "ipykernel" in sys.modules
    if uses_pyplot and not settings.is_offscreen:
        import matplotlib.pyplot as plt

        return plt.figure(**options)

    with applying_theme():
        figure = Figure(**options)
    FigureCanvasAgg(figure)
    return figure
