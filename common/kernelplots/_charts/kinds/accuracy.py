"""Error against the reference, with the tolerance drawn and the runtime beside it."""

import math
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..._collections import group_by
from ..._model.accuracy import errors_of, mark_wrong, passes, timings_of
from ..._model.dimension import varying_dims
from ..._model.measurement import Measurement
from ..._model.results import Results
from ..._model.shape import key_of
from ..._wording.text import amount, exact_number, number
from ..canvas.placing import axis_label, require_type
from ..canvas.scales import amounts, categories
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import FAINT, GREY, INK, SLOWER, TICK_SIZE, style
from .speedups import case_labels

_MAX_LABELLED = 64


def accuracy(
    results: Results,
    *,
    tolerance: float | None = None,
    error: str | None = None,
    metric: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each implementation's error by shape, marked pass or fail. `tolerance` defaults to the file's own column."""
    results = mark_wrong(
        require_type(results, Results, "accuracy", "read() or a Source"), error, tolerance
    )
    judged = errors_of(results, error, tolerance)
    errors = sorted(judged, key=lambda row: row.impl.casefold())
    timings = timings_of(results, metric)
    dims = varying_dims(errors)
    cases = group_by(judged, lambda row: key_of(row.shape, results.dims))
    impls = list(dict.fromkeys(row.impl for row in errors))
    labelled = len(cases) * len(impls) <= _MAX_LABELLED
    places = {
        (impl, case): row + (index - (len(impls) - 1) / 2) * 0.84 / len(impls)
        for row, case in enumerate(cases)
        for index, impl in enumerate(impls)
    }
    with drawing(ax) as (sheet, ax):
        sheet.count(len(errors))
        title = "Error against the reference" + (
            f", beside {timings[0].metric.title.lower()}" if timings else ""
        )
        sheet.show(ax, replace(results, rows=(*errors, *timings)), title, dims)
        panel = sheet.panel(ax)
        panel.least_width, panel.overhang = 4, 0.0 if not labelled else 0.55
        panel.height = (
            len(cases) * (0.17 * len(impls) + 0.08) + 0.1
            if labelled
            else min(0.13 * len(cases), 9.0)
        )
        axes = [ax, sheet.beside(ax)] if timings else [ax]
        for each in axes:
            categories(each, "y", case_labels([rows[0] for rows in cases.values()], dims), 44)
            each.tick_params(axis="y", labelleft=each is ax)
            each.grid(True, axis="x")
            for row in range(1, len(cases) if labelled else 0, 2):
                each.axhspan(row - 0.5, row + 0.5, color=FAINT, alpha=0.45, linewidth=0)
        _errors(
            sheet,
            ax,
            [(places[results.case_key(row)], row) for row in errors],
            0.84 / len(impls),
            labelled,
        )
        found = [(places.get(results.case_key(row)), row) for row in timings]
        if timings:
            _timings(
                sheet,
                axes[1],
                [(at, row) for at, row in found if at is not None],
                timings[0],
                labelled,
            )
    return ax


def _errors(
    sheet: Sheet, ax: Axes, rows: list[tuple[float, Measurement]], pitch: float, labelled: bool
) -> None:
    edge = ax.get_yaxis_transform()
    for impl, own in group_by(rows, lambda item: item[1].impl).items():
        look = style(sheet.slot(impl), linestyle="", markersize=5 if labelled else 3)
        sheet.legend.setdefault(impl, Line2D([], [], **look))
        # A log axis has no place for zero or NaN, so they sit on its edges.
        for kind, points in group_by(
            own, lambda item: 0 if item[1].value == 0 else None if item[1].value < math.inf else 1
        ).items():
            xs, ys = (
                [row.value if kind is None else kind for _, row in points],
                [at for at, _ in points],
            )
            transform = ax.transData if kind is None else edge
            ax.plot(xs, ys, transform=transform, clip_on=False, **look)
            if failing := [
                (x, y) for x, y, (_, row) in zip(xs, ys, points, strict=True) if not passes(row)
            ]:
                ax.plot(
                    *zip(*failing, strict=True),
                    "o",
                    transform=transform,
                    color=SLOWER,
                    mfc="none",
                    ms=10,
                    clip_on=False,
                )
                sheet.explain("Ringed: fails.")
            if kind is not None:
                sheet.explain(
                    "On the right edge: NaN or infinite."
                    if kind
                    else "On the left edge: no error at all."
                )
    for at, row in rows if labelled else ():
        verdict, colour, weight = (
            ("pass", GREY, "normal") if passes(row) else ("FAIL", SLOWER, "bold")
        )
        ax.text(
            1.04,
            at,
            verdict,
            transform=edge,
            va="center",
            size=TICK_SIZE,
            color=colour,
            weight=weight,
        )
    limits = {row.tolerance for _, row in rows if row.tolerance}
    if len(limits) == 1 and all(row.tolerance for _, row in rows):
        sheet.legend[f"tolerance {exact_number(min(limits))}"] = ax.axvline(
            min(limits), color=SLOWER, linestyle="--", linewidth=1
        )
    elif limits:
        stated = [
            (row.tolerance, at - pitch / 2, at + pitch / 2) for at, row in rows if row.tolerance
        ]
        sheet.legend["tolerance"] = ax.vlines(
            *zip(*stated, strict=True), color=SLOWER, linewidth=1.2
        )
    values = [*limits, *(row.value for _, row in rows if 0 < row.value < math.inf)]
    sheet.scale(
        ax,
        "x",
        f"{rows[0][1].metric.title} (lower is better)",
        amounts("", log=True),
        [v * k for v in values for k in (0.7, 1.3)],
    )


def _timings(
    sheet: Sheet,
    ax: Axes,
    rows: list[tuple[float, Measurement]],
    first: Measurement,
    labelled: bool,
) -> None:
    unit = first.metric.unit
    for impl, own in group_by(rows, lambda item: item[1].impl).items():
        look = style(sheet.slot(impl), linestyle="", markersize=5 if labelled else 3)
        ax.plot([row.value for _, row in own], [at for at, _ in own], **look)
    for at, row in rows if labelled else ():
        text = (
            "failed"
            if row.failure
            else amount(row.value, unit)
            if unit == "µs"
            else number(row.value)
        )
        ax.text(
            1.04,
            at,
            text,
            transform=ax.get_yaxis_transform(),
            va="center",
            size=TICK_SIZE,
            color=INK if row.ok else SLOWER,
        )
    sheet.scale(ax, "x", axis_label(first.metric), amounts(unit), [row.value for _, row in rows])
