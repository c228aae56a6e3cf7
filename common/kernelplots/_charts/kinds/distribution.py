"""The raw samples, to show whether a median can be trusted."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..._errors import InputError
from ..._model.results import Results
from ..._model.shape import Value
from ..canvas.lettering import plain
from ..canvas.placing import axis_label, grouping, index_by_position, measuring, subject
from ..canvas.scales import amounts, categories
from ..canvas.sheet import drawing
from ..canvas.theme import INK, style

_MAX_DOTS = 300


def distribution(
    results: Results, *, x: str | None = None, metric: str | None = None, ax: Axes | None = None
) -> Axes:
    """A violin and the samples of each implementation for one case.

    With `x`, several cases stand side by side, each as percentages from its own median.
    """
    import seaborn as sns  # It takes longer to import than any other chart takes to draw.

    results, chosen = measuring(results, metric, "distribution")
    dim = grouping(results, x)
    found = index_by_position(
        results.rows, lambda row: (row.impl, row.shape.get(dim)), results.source
    )
    sampled = {key: row for key, row in found.items() if row.ok and row.has_samples}
    if not sampled:
        raise InputError(
            f"{results.source}: there are no raw samples to draw. Keep a row for each trial, or use sweep()."
        )
    impls = list(results.impls)
    groups: list[Value] = results.values(dim) if dim else [*impls]
    breadth = 0.8 / len(impls) if dim else 0.7
    with drawing(ax) as (sheet, ax):
        sheet.count(len(sampled))
        sheet.show(ax, results, f"{subject(results)}: every sample", (dim,))
        sheet.panel(ax).least_width = max(len(sampled) * (0.25 if dim else 0.65), 1.6)
        sheet.panel(ax).height = 2.8
        values: list[float] = []
        for (impl, group), row in sampled.items():
            dodge = (impls.index(impl) - (len(impls) - 1) / 2) * breadth
            at = (
                groups.index(groups[0] if group is None else group) + dodge
                if dim
                else impls.index(impl)
            )
            samples, median = np.sort(row.samples), row.value
            if dim:
                samples, median = 100 * (samples / median - 1), 0.0
            colour = style(sheet.slot(impl))["color"]
            outline: dict[str, object] = {
                "inner": None,
                "cut": 0,
                "linewidth": 0,
                "alpha": 0.3,
                "saturation": 1,
                "native_scale": True,
            }
            sns.violinplot(
                x=np.full(len(samples), at),
                y=samples,
                color=colour,
                width=breadth * 0.95,
                ax=ax,
                **outline,
            )
            dots = samples[
                np.linspace(0, len(samples) - 1, min(len(samples), _MAX_DOTS)).round().astype(int)
            ]
            # The golden ratio scatters the dots evenly, and the same way every time.
            jitter = (np.arange(len(dots)) * 0.618034 % 1 - 0.5) * breadth * 0.55
            (drawn,) = ax.plot(
                at + jitter, dots, "o", color=colour, markersize=2.4, markeredgewidth=0
            )
            ax.hlines(median, at - breadth * 0.45, at + breadth * 0.45, color=INK, linewidth=1)
            values += [samples[0], samples[-1]]
            if dim:
                sheet.legend.setdefault(
                    impl, Line2D([], [], color=drawn.get_color(), marker="o", linestyle="")
                )
        sheet.explain(
            "Black lines: medians. A median deserves trust where the dots form one tight cluster."
        )
        categories(ax, "x", groups, 22)
        ax.set_xlabel(plain(dim, 60))
        scale = amounts("%" if dim else chosen.unit, log=False, from_zero=False)
        sheet.scale(
            ax, "y", "Distance from the median" if dim else axis_label(chosen), scale, values
        )
        ax.grid(True, axis="y")
    return ax
