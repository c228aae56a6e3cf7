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

from ..._collections import unique
from ..._model.dataset import Dataset
from ..._model.results import Results
from ..._model.shape import Shape
from ..._style import in_asked_order
from ..._wording.labels import label
from ..limits import MAX_CELLS, MAX_PANELS, TooLarge, too_many_panels
from ..plotted import Data, Plotted
from .arrangement import Panel
from .captions import write_captions
from .dim_axis import DimAxis, dim_axis
from .hints import Hint, Mark, Spot, Subject, locate, shape_of, write_hints
from .in_place import OwnChart, OwnCharts, root_figure, split_axes
from .layout import Page
from .page_size import current_page
from .palette import Palette
from .scales import Scale
from .settings import applying_theme, current_settings, current_theme
from .theme import DPI
from .ticks import AxisName, set_axis_label
from .titles import Title, mixed_title, panel_name, what_sets_apart

Part = TypeVar("Part")
DataT = TypeVar("DataT", bound=Dataset[Any])

#: Any box will do for a new Axes, since the layout moves it.
_UNPLACED = (0, 0, 1, 1)
_FEW_WARNINGS = 3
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
        whole: Dataset[Any] | None = None,
        is_mixed: bool = False,
    ) -> None:
        self.theme: Final = current_theme()
        self.page: Final = current_page()
        self.palette: Final = _state_of(figure).palette
        #: Whether the panels are different charts, which then share only the legend and the text.
        self.is_mixed: Final = is_mixed
        #: In small multiples, the data that each panel has a part of.
        self._whole = whole
        self._panel_dims = panel_dims
        self.shares_scales: Final = shares_scales
        self._figure = figure
        self._panels = panels
        #: False on the user's own Axes, where arranging the figure is left to the user.
        self._owns_figure = owns_figure

        self._title: Title | None = None
        self._placed_dims = set(panel_dims)
        self._chart_titles: dict[Panel, Title] = {}
        self._legend: dict[str, Artist] = {}
        self._series_labels: list[str] = []
        self._explanations: list[str] = []
        self._colour_bar: Axes | None = None
        self._cells = 0
        #: False where so many values have a warning that a mark on each would say nothing.
        self.marks_warnings = True
        #: Whether a grid's cells are too small for their numbers, and so need a colour bar.
        self.has_bare_cells = False
        self._marks: list[Mark] = []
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
        self._chart_titles[panel] = title
        self.weigh_warnings(data)
        plotted = Plotted(data, baseline, "" if self.is_mixed else panel.title)
        panel.plotted.append(plotted)
        _state_of(self._figure).plotted.append(plotted)
        self._placed_dims.update(filter(None, dims))

        # Where panels disagree, "Runtime of torch" becomes "Runtime", which is true of them all.
        if self._title is None:
            self._title = title
        elif title != self._title:
            self._title = self._title._replace(subject="")

    def weigh_warnings(self, data: Dataset[Any]) -> None:
        rows = self.scope(data).rows
        warned = sum(bool(getattr(row, "warning", "")) for row in rows)
        if warned > max(len(rows) / 2, _FEW_WARNINGS):
            self.marks_warnings = False
            self.explain(f"{'All' if warned == len(rows) else 'Most'} values have a warning.")

    def retitle(self, ax: Axes, title: Title) -> None:
        self._chart_titles[self._panel(ax)] = title
        if not self.is_mixed:
            self._title = title

    def scope(self, data: DataT) -> DataT:
        """The data that decides how a panel's chart is set up, so that all panels agree."""
        if not self.shares_scales or not isinstance(self._whole, type(data)):
            return data
        if isinstance(data, Results) and isinstance(self._whole, Results):
            # The chart has chosen its metric, which the user's own function may have derived.
            rows = [row for row in self._whole.rows if row.metric in data.metrics]
            return self._whole.with_rows(rows) if rows else data  # type: ignore[return-value]
        return self._whole

    def axis(self, data: Dataset[Any], dim: str, elsewhere: Iterable[str] = ()) -> DimAxis:
        """Panels get the same values and so line up, unless that would leave one half empty."""
        own = data.dimension(dim)
        scope = self.scope(data)
        shared = scope.dimension(dim) if dim == "impl" or dim in scope.dims else own
        is_sparse = len(own.values) < (0.5 if own.is_numeric else 0.7) * len(shared.values)
        if is_sparse or not set(own.values) <= set(shared.values):
            scope, shared = data, own

        elsewhere = [*elsewhere, *self._panel_dims]
        axis = dim_axis(shared, scope.rows, elsewhere)
        # What moves with the dimension may do so in another way in each panel.
        if scope is not data and len((local := dim_axis(own, data.rows, elsewhere)).dims) > len(
            axis.dims
        ):
            return local
        return axis

    def count_cells(self, cells: int) -> None:
        """Count heatmap cells, points or bars towards the figure's limit."""
        self._cells += cells
        if self._cells > MAX_CELLS:
            raise TooLarge(
                f"The figure has more than {MAX_CELLS:,} cells. "
                "Select fewer with where(), or use speedups()."
            )

    # What the marks mean

    def series(self, results: Results, baseline: str | None = None) -> list[str]:
        """The implementations in the author's order, each with its look by now."""
        in_all_panels = self._whole.impls if isinstance(self._whole, Results) else ()
        if not set(results.impls) <= set(in_all_panels):
            # The chart has made its series from a dimension.
            in_all_panels = ()
        everyone = in_asked_order(unique([*in_all_panels, *results.impls]))
        self.palette.introduce(everyone, baseline)
        self._series_labels = list(unique([*self._series_labels, *map(label, everyone)]))
        return [impl for impl in everyone if impl in results.impls]

    def add_to_legend(self, text: str, artist: Artist) -> None:
        self._legend.setdefault(text, artist)

    def lead_legend_with(self, entries: Mapping[str, Artist]) -> None:
        self._legend = {**entries, **self._legend}

    def explain(self, sentence: str) -> None:
        """Say in the footer what a kind of mark means."""
        if sentence not in self._explanations:
            self._explanations.append(sentence)

    def hint(
        self,
        ax: Axes,
        x: float,
        y: float,
        subject: Subject,
        shape: Shape | None = None,
        *,
        is_cell: bool = False,
    ) -> None:
        """Say what the mark at this place stands for, for the author's notes and a page's hints."""
        self._marks.append(Mark(ax, x, y, subject, is_cell, shape or shape_of(subject)))

    # Room and axes

    @property
    def panel_axes(self) -> list[Axes]:
        return [panel.axes[0] for panel in self._panels]

    @property
    def likely_width(self) -> float:
        """Of a panel, in inches, for what must be decided before the layout is."""
        count = len(self._panels)
        columns = 1 if self.page.is_narrow else 2 if count == 4 else min(count, 3)
        return (self.page.width - 1) / columns - 0.4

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
        if len(self._panels) < 3 or self.is_mixed:
            panel = self._panel(ax)
            panel.height = max(panel.height or 0, min_height)

        if not self._owns_figure:
            return ax.inset_axes(_BESIDE_AXES)
        bar = self._figure.add_axes(_UNPLACED)
        if self.is_mixed:
            self._panel(ax).colour_bar = bar
        else:
            self._colour_bar = bar
        return bar

    # What waits for every panel

    def defer(self, group: object, finish: Callable[[list[Part]], None], part: Part) -> None:
        """Collect each panel's part of a group. At the end, the first `finish` gets them all."""
        if self.is_mixed:
            group = group, len(self._chart_titles)
        _, parts = self._deferred.setdefault(group, (finish, []))
        parts.append(part)

    def scale(
        self,
        ax: Axes,
        axis: AxisName,
        title: str,
        apply_scale: Scale,
        values: Sequence[float],
        *,
        kind: object = None,
    ) -> None:
        """Give an axis its title, and a scale that it shares with others of that title and kind."""

        def finish(parts: list[tuple[Axes, Sequence[float]]]) -> None:
            all_values = list(chain.from_iterable(own_values for _, own_values in parts))
            for sharing_ax, _ in parts:
                apply_scale(sharing_ax, axis, all_values)

        set_axis_label(ax, axis, title)
        group = (axis, title, kind) if self.shares_scales else (axis, title, ax)
        self.defer(group, finish, (ax, values))

    def _panel(self, ax: Axes) -> Panel:
        return next(panel for panel in self._panels if ax in panel.axes)

    def _finish(self) -> None:
        for finish, parts in self._deferred.values():
            finish(parts)

        plotted = list(chain.from_iterable(panel.plotted for panel in self._panels))
        state = _state_of(self._figure)
        state.marks += self._marks
        if current_settings().wants_hints:
            state.hints += write_hints(self._marks, plotted)
        title = self._title or Title("")
        if self.is_mixed and len(self._chart_titles) > 1:
            title = mixed_title(list(self._chart_titles.values()), plotted)
            self._name_mixed_panels(plotted)

        # A panel that lacks an implementation must not move it to the end of the legend.
        series = (text for text in self._series_labels if text in self._legend)
        texts = [next(series) if text in self._series_labels else text for text in self._legend]
        legend = {text: self._legend[text] for text in texts}

        if self._owns_figure:
            captions = write_captions(title, plotted, self._placed_dims, self._explanations)
            page = Page(
                self._figure,
                self._panels,
                captions,
                legend,
                self._colour_bar,
                self.theme,
                self.is_mixed,
            )
            self._figure.set_layout_engine(page)
        else:
            chart = OwnChart(self._panels[0], title, self._placed_dims, self._explanations, legend)
            state.own_charts.add(chart, self.theme)

    def _name_mixed_panels(self, plotted: list[Plotted]) -> None:
        """Each says what it shows, and at which values of what the others vary or fix otherwise."""
        for panel, title in self._chart_titles.items():
            dims, place = what_sets_apart(panel.plotted, plotted)
            self._placed_dims.update(dims)
            text = panel.title or panel_name(title, panel.plotted)
            panel.title = ", ".join(filter(None, [text, place]))


@dataclass
class _FigureState:
    """What outlasts a sheet, since a figure of the user's has a sheet for each chart."""

    palette: Palette
    plotted: list[Plotted] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    hints: list[Hint] = field(default_factory=list)
    #: The charts on the user's own Axes.
    own_charts: OwnCharts = field(default_factory=OwnCharts)
    #: The sheet of the small multiples that are being drawn.
    open_sheet: Sheet | None = None


def _state_of(figure: Figure) -> _FigureState:
    if "_kernelplots_state" not in vars(figure):
        palette = Palette(current_theme())
        palette.introduce(current_settings().impl_order)
        vars(figure)["_kernelplots_state"] = _FigureState(palette)
    return cast(_FigureState, vars(figure)["_kernelplots_state"])


def plotted_on(figure: Figure) -> list[Plotted]:
    """What all the charts on a figure drew."""
    return list(_state_of(figure).plotted)


def marks_on(figure: Figure) -> list[Mark]:
    return list(_state_of(figure).marks)


def palette_of(figure: Figure) -> Palette:
    return _state_of(figure).palette


def spots_on(figure: Figure) -> list[Spot]:
    return locate(_state_of(figure).hints)


@contextmanager
def new_sheet(panel_titles: Sequence[str], **options: Any) -> Iterator[tuple[Sheet, Figure]]:
    """A figure of our own, with a panel for each title. `options` are those of a Sheet."""
    if len(panel_titles) > MAX_PANELS:
        raise too_many_panels(len(panel_titles))
    figure = _new_figure()
    with applying_theme():
        panels = [Panel([figure.add_axes(_UNPLACED)], title) for title in panel_titles]
        sheet = Sheet(figure, panels, owns_figure=True, **options)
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
        "figsize": (current_page().inches, 4),
        "dpi": DPI,
        "facecolor": current_theme().background,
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
