"""The raw samples, to show whether a median can be trusted."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..._errors import InputError
from ..._model.measurement import Floats
from ..._model.results import Results
from ..._readers.any_table import takes_frames
from ..._wording.labels import label
from ..canvas.marks import dodge
from ..canvas.placing import grouping_dim, index_by_position, select_metric
from ..canvas.scales import amount_scale, category_scale
from ..canvas.sheet import drawing
from ..canvas.ticks import set_axis_label
from ..canvas.titles import axis_label, results_title

_MAX_DOTS = 300
#: Its multiples scatter dots evenly, and the same way every time.
_GOLDEN_RATIO = 0.618034


@takes_frames
def distribution(
    results: Results, *, x: str | None = None, metric: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a violin and the samples of each implementation, for one case.

    Args:
        results: Measurements with raw samples.
        x: A dimension along which several cases stand side by side, each as percentages from its
            own median.
        metric: What to draw. Default: time, where there is one.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.distribution(kp.read("results.csv").where(batch=1, N=128))
    """
    results, chosen = select_metric(results, metric, "distribution")
    dim = grouping_dim(results, x)
    by_position = index_by_position(
        results.rows, lambda row: (row.impl, row.shape.get(dim)), results.source
    )
    rows = [row for row in by_position.values() if row.ok and row.has_samples]
    if not rows:
        raise InputError(
            f"{results.source}: there are no raw samples to draw. "
            "Keep a row for each trial, or use sweep()."
        )

    with drawing(ax) as (sheet, ax):
        impls = sheet.series(results)
        axis = sheet.axis(results, dim) if dim else None
        width = 0.8 / len(impls) if dim else 0.7
        sheet.count_cells(len(rows))
        sheet.record(
            ax, results, results_title(results, ", every sample"), axis.dims if axis else []
        )
        sheet.reserve(ax, min_width=max(len(rows) * (0.25 if dim else 0.65), 1.6), height=2.8)

        extremes: list[float] = []
        for row in rows:
            colour = sheet.palette.look(row.impl).colour
            position: float = impls.index(row.impl)
            samples, median = np.sort(row.samples), row.value
            if axis:
                group = axis.values.index(row.shape.get(dim, axis.values[0]))
                position = group + dodge(impls.index(row.impl), len(impls), width)
                samples, median = 100 * (samples / median - 1), 0.0
                sheet.add_to_legend(
                    label(row.impl), Line2D([], [], color=colour, marker="o", linestyle="")
                )

            _draw_samples(ax, position, width, samples, colour)
            ends = position - width * 0.45, position + width * 0.45
            ax.hlines(median, *ends, color=sheet.theme.ink, linewidth=1)
            sheet.hint(ax, position, median, row)
            extremes += [samples[0], samples[-1]]

        sheet.explain("Lines: medians, to be trusted where the dots form one tight cluster.")
        names = axis.labels if axis else list(map(label, impls))
        category_scale(ax, "x", names, 28, sheet.likely_width)
        set_axis_label(ax, "x", axis.title if axis else "", 60)
        title, unit = (
            ("Distance from the median", "%") if dim else (axis_label(chosen), chosen.unit)
        )
        sheet.scale(ax, "y", title, amount_scale(unit, log=False, from_zero=False), extremes)
        ax.grid(True, axis="y")
    return ax


def _draw_samples(ax: Axes, position: float, width: float, ranked: Floats, colour: str) -> None:
    import seaborn as sns  # It takes longer to import than any other chart takes to draw.

    sns.violinplot(
        x=np.full(len(ranked), position),
        y=ranked,
        color=colour,
        width=width * 0.95,
        inner=None,
        cut=0,
        linewidth=0,
        alpha=0.3,
        saturation=1,
        native_scale=True,
        ax=ax,
    )

    # Of very many samples, evenly spaced ranks keep the shape.
    ranks = np.linspace(0, len(ranked) - 1, min(len(ranked), _MAX_DOTS)).round().astype(int)
    jitter = (np.arange(len(ranks)) * _GOLDEN_RATIO % 1 - 0.5) * width * 0.55
    ax.plot(position + jitter, ranked[ranks], "o", color=colour, markersize=2.4, markeredgewidth=0)
