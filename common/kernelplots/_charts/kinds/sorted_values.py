"""Too many cases to name: each implementation's values as one curve, from the worst."""

from operator import attrgetter
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..._collections import group_by
from ..._model.results import Results
from ..._wording.labels import label
from ..._wording.text import plural
from ..canvas.scales import amount_scale
from ..canvas.sheet import drawing
from ..canvas.titles import axis_label, results_title


def sorted_values(results: Results, ax: Axes | None) -> Axes:
    """For results of one metric."""
    metric = results.metrics[0]
    valid = group_by((row for row in results.rows if row.ok), attrgetter("impl"))

    with drawing(ax) as (sheet, ax):
        sheet.record(ax, results, results_title(results, " in every case"), results.varying_dims)
        sheet.reserve(ax, min_width=3)
        for impl in filter(valid.__contains__, sheet.series(results)):
            values = sorted((row.value for row in valid[impl]), reverse=not metric.higher_is_better)
            shares = 100 * (np.arange(len(values)) + 0.5) / len(values)
            style: dict[str, Any] = sheet.palette.look(impl).line_style | {"marker": ""}
            (line,) = ax.plot(shares, values, label=label(impl), **style)
            if len(valid) > 1:
                sheet.add_to_legend(label(impl), line)

        cases = plural(max(map(len, valid.values()), default=0), "case")
        shares_scale = amount_scale("%", log=False, from_zero=True, headroom=0.01)
        sheet.scale(ax, "x", f"Share of the {cases}, from worst to best", shares_scale, [100])
        all_values = [row.value for row in results.rows if row.ok]
        sheet.scale(ax, "y", axis_label(metric), amount_scale(metric.unit), all_values)
        if len(valid) > 1:
            sheet.explain("Each line is sorted on its own.")
        ax.grid(True)
    return ax
