"""On the user's own Axes the charts get their text, and the user arranges the figure."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._collections import unique
from .arrangement import Panel
from .captions import write_captions
from .legend import make_legend
from .lettering import BOLD_WIDTH, literal_text, wrap_text
from .page_size import FOOTER_SIZE, TEXT_SIZE, TITLE_SIZE, current_page, points
from .theme import Theme
from .ticks import fit_x_labels
from .titles import Title, mixed_title, panel_name, what_sets_apart


def root_figure(ax: Axes) -> Figure:
    """The Axes may be in a subfigure."""
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure


def split_axes(ax: Axes) -> Axes:
    """Shrink `ax` to the left half of its place, and return a new Axes in the right half."""
    figure = root_figure(ax)
    if cell := ax.get_subplotspec():
        # A layout engine makes room for the labels between the halves by itself.
        halves = cell.subgridspec(1, 2, wspace=0.05 if figure.get_layout_engine() else 0.45)
        ax.set_subplotspec(halves[0])
        return ax.figure.add_subplot(halves[1])

    left, bottom, width, height = ax.get_position().bounds
    ax.set_position((left, bottom, width * 0.42, height))
    return figure.add_axes((left + width * 0.58, bottom, width * 0.42, height))


class OwnChart(NamedTuple):
    panel: Panel
    title: Title
    placed_dims: set[str]
    explanations: Sequence[str]
    legend: Mapping[str, Artist]


class OwnCharts:
    """A figure's first chart has its text on its Axes. From the second on, the figure has it."""

    def __init__(self) -> None:
        self._charts: list[OwnChart] = []
        self._removable: list[Artist] = []
        #: The titles that were given here, as against those that the user set.
        self._titles: set[str] = set()

    def add(self, chart: OwnChart, theme: Theme) -> None:
        self._charts.append(chart)
        for artist in self._removable:
            with suppress(ValueError, NotImplementedError):  # The user may have removed it.
                artist.remove()
        fit_x_labels(chart.panel.axes[0], _width_of(chart.panel) / len(chart.panel.axes))
        if len(self._charts) == 1:
            self._removable = self._decorate_axes(chart, theme)
        else:
            self._removable = self._decorate_figure(theme)

    def _decorate_axes(self, chart: OwnChart, theme: Theme) -> list[Artist]:
        panel = chart.panel
        captions = write_captions(chart.title, panel.plotted, chart.placed_dims, chart.explanations)
        first, last = panel.axes[0], panel.axes[-1]
        width = _width_of(panel)
        heading = wrap_text(captions.title, TEXT_SIZE, width)
        self._set_title(first, heading + wrap_text(captions.subtitle, TEXT_SIZE, width))

        # The footer starts at the left edge of the Axes, under the label of the x axis.
        footer = first.annotate(
            "\n".join(wrap_text(captions.footer, FOOTER_SIZE, width / len(panel.axes))),
            xy=(0, 0),
            xycoords=(first.transAxes, first.xaxis.label),
            xytext=(0, -6),
            textcoords="offset points",
            va="top",
            size=points(FOOTER_SIZE),
            color=theme.grey,
        )
        if not chart.legend:
            return [footer]
        past_overhang = 1 + 1.3 * panel.overhang * first.figure.dpi / last.bbox.width
        return [footer, make_legend(last.legend, chart.legend, bbox_to_anchor=(past_overhang, 1))]

    def _decorate_figure(self, theme: Theme) -> list[Artist]:
        charts = self._charts
        figure = root_figure(charts[0].panel.axes[0])
        plotted = [each for chart in charts for each in chart.panel.plotted]
        titles = unique(chart.title for chart in charts)
        placed_dims = {dim for chart in charts for dim in chart.placed_dims}
        for chart in charts:
            dims, place = what_sets_apart(chart.panel.plotted, plotted)
            placed_dims.update(dims)
            name = panel_name(chart.title, chart.panel.plotted) if len(titles) > 1 else ""
            text = literal_text(", ".join(filter(None, [name, place])))
            self._set_title(chart.panel.axes[0], wrap_text(text, TEXT_SIZE, _width_of(chart.panel)))

        title = mixed_title(titles, plotted) if len(titles) > 1 else titles[0]
        explanations = unique(text for chart in charts for text in chart.explanations)
        captions = write_captions(title, plotted, placed_dims, explanations)
        width = figure.get_figwidth() / current_page().zoom - 0.3
        at_left: dict[str, Any] = {"x": 0.01, "ha": "left"}
        if figure.get_suptitle() in ("", *self._titles):
            lines = wrap_text(captions.title, TITLE_SIZE * BOLD_WIDTH, width)
            self._titles.add("\n".join(lines))
            figure.suptitle("\n".join(lines), size=points(TITLE_SIZE), weight="bold", **at_left)
        if figure.get_supxlabel() in ("", *self._titles):
            lines = wrap_text(captions.subtitle, FOOTER_SIZE, width)
            lines += wrap_text(captions.footer, FOOTER_SIZE, width)
            self._titles.add("\n".join(lines))
            figure.supxlabel(
                "\n".join(lines), size=points(FOOTER_SIZE), color=theme.grey, **at_left
            )

        # Only this engine makes room for what belongs to the whole figure.
        if figure.get_layout_engine() is None:
            figure.set_layout_engine("constrained")
        legend = {text: artist for chart in charts for text, artist in chart.legend.items()}
        return [make_legend(figure.legend, legend, loc="outside right center")] if legend else []

    def _set_title(self, ax: Axes, lines: Sequence[str]) -> None:
        if ax.get_title() in ("", *self._titles):
            self._titles.add("\n".join(lines))
            ax.set_title("\n".join(lines), size=points(TEXT_SIZE), x=0, ha="left")


def _width_of(panel: Panel) -> float:
    first, last = panel.axes[0], panel.axes[-1]
    return float(last.bbox.x1 - first.bbox.x0) / float(first.figure.dpi) / current_page().zoom
