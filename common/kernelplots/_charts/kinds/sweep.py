"""A metric against one dimension, as lines with their spread."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..._collections import group_by
from ..._errors import InputError
from ..._model.measurement import Measurement
from ..._model.results import Results
from ..._model.shape import Value, distinct_values
from ..._wording.text import amount
from ..canvas.placing import axis_label, index_by_position, measuring, subject
from ..canvas.scales import amounts, categories, sizes
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import GREY, INK, ordered_colours, style

_DASHES = ("-", (0, (1, 1)), "-.")


def sweep(
    results: Results,
    *,
    x: str,
    metric: str | None = None,
    hue: str | None = None,
    reference: str | float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A line for each implementation, or with `hue` for each value of that dimension.

    `reference` is an implementation to draw dashed, such as a plain copy, or a fixed level in the metric's unit.
    """
    results, chosen = measuring(results, metric, "sweep")
    x, hue = (
        results.resolve_dim(x),
        None if hue is None or hue == "impl" else results.resolve_dim(hue),
    )
    baseline = results.where(impl=reference).impls[0] if isinstance(reference, str) else None
    with drawing(ax) as (sheet, ax):
        sheet.show(ax, results, f"{subject(results)} against {x}", (x, hue), baseline)
        draw_lines(sheet, ax, results.rows, x, hue, baseline, results.source)
        if isinstance(reference, int | float):
            sheet.legend[amount(reference, chosen.unit)] = ax.axhline(
                reference, color=GREY, linestyle="--", linewidth=1
            )
            sheet.scale(ax, "y", axis_label(chosen), amounts(chosen.unit), [reference])
    return ax


def draw_lines(
    sheet: Sheet,
    ax: Axes,
    rows: Sequence[Measurement],
    x: str,
    hue: str | None,
    reference: str | None,
    place: str,
) -> None:
    levels = {row.impl for row in rows} - {row.impl for row in rows if x in row.shape}
    if any(x not in row.shape and row.impl not in levels for row in rows) or len(levels) == len(
        {row.impl for row in rows}
    ):
        raise InputError(f"{place}: some measurements have no {x}. Select the others with where().")
    points = index_by_position(
        rows, lambda row: (row.impl, row.shape.get(hue or ""), row.shape.get(x)), place
    )
    sheet.count(len(points))
    places = x_axis(sheet, ax, x, [row.shape[x] for row in rows if x in row.shape])
    series = group_by(points.items(), lambda item: item[0][:2])
    hued = distinct_values(
        impl for impl, value in series if value is not None and impl != reference
    )
    values = []
    for impl, value in sorted(series, key=lambda key: (key[0] == reference, key[1] is None)):
        by_x = {key[2]: row for key, row in series[impl, value]}
        line = [by_x.get(None if impl in levels else at) for at in places]
        look = style(sheet.slot(impl)) | (
            {"linestyle": "--", "markersize": 0} if impl == reference or impl in levels else {}
        )
        look |= (
            {"markersize": 3} if look.get("markersize") == 0 and sum(map(bool, line)) == 1 else {}
        )
        values += [
            bound for row in line if row and row.ok for bound in (row.value, *(row.band or ()))
        ]
        if hue and value is not None:
            look.setdefault(
                "linestyle", _DASHES[hued.index(impl) % len(_DASHES)] if impl in hued else "--"
            )
            sheet.together(
                "hues",
                lambda items: _draw_hued(sheet, hue, items),
                _HuedLine(ax, places, line, look, impl, value),
            )
        else:
            sheet.legend.setdefault(impl, _draw_line(sheet, ax, places, line, look, impl))
    sheet.scale(ax, "y", axis_label(rows[0].metric), amounts(rows[0].metric.unit), values)
    ax.grid(True)


def x_axis(sheet: Sheet, ax: Axes, x: str, values: Sequence[Value]) -> dict[Value, float]:
    """Where each value of the dimension lies. Names are spaced evenly."""
    distinct = distinct_values(values)
    numbers = {value: float(value) for value in distinct if not isinstance(value, str)}
    if len(numbers) == len(distinct):
        sheet.scale(ax, "x", x, sizes, list(numbers.values()))
        return dict[Value, float](numbers.items())
    categories(ax, "x", distinct, 18)
    sheet.scale(ax, "x", x, lambda *_: None, [])
    return {value: float(index) for index, value in enumerate(distinct)}


class _HuedLine(NamedTuple):
    ax: Axes
    places: Mapping[Value, float]
    points: Sequence[Measurement | None]
    look: dict[str, Any]
    impl: str
    value: Value


def _draw_hued(sheet: Sheet, hue: str, lines: list[_HuedLine]) -> None:
    """Colours run over the values in all panels, so that one legend serves them."""
    values = distinct_values(line.value for line in lines)
    numeric = not any(isinstance(value, str) for value in values)
    palette = (
        ordered_colours(len(values))
        if numeric
        else [style(index)["color"] for index in range(len(values))]
    )
    colours = dict(zip(values, palette, strict=True))
    for line in sorted(lines, key=lambda line: values.index(line.value)):
        look = line.look | {"color": colours[line.value]}
        _draw_line(sheet, line.ax, line.places, line.points, look, f"{hue}={line.value}")
    entries = {
        f"{hue}={value}": Line2D([], [], color=colour, linewidth=3)
        for value, colour in colours.items()
    }
    if sheet.legend or len({line.impl for line in lines}) > 1:
        entries |= {line.impl: Line2D([], [], **{**line.look, "color": GREY}) for line in lines}
    sheet.legend = {**entries, **sheet.legend}


def _draw_line(
    sheet: Sheet,
    ax: Axes,
    places: Mapping[Value, float],
    line: Sequence[Measurement | None],
    look: dict[str, Any],
    label: str,
) -> Line2D:
    xs = list(places.values())
    valid = [row if row and row.ok else None for row in line]
    look = {"markersize": 4 if len(xs) < 20 and len(sheet.panels) < 5 else 2.8} | look
    (drawn,) = ax.plot(
        xs,
        [row.value if row else math.nan for row in valid],
        label=label,
        scalex=False,
        scaley=False,
        **look,
    )
    bands = [(row and row.band) or (math.nan, math.nan) for row in valid]
    if any(row and row.band for row in valid):
        lows, highs = zip(*bands, strict=True)
        ax.fill_between(xs, lows, highs, color=look["color"], alpha=0.2, linewidth=0)
        sampled = any(row and row.has_samples for row in valid)
        sheet.explain(
            "Bands: 10th to 90th percentile." if sampled else "Bands: the recorded spread."
        )
    if failed := [at for at, row in zip(xs, line, strict=True) if row and not row.ok]:
        mark_failures(sheet, ax, failed, look["color"])
    if warned := [
        (at, row.value) for at, row in zip(xs, valid, strict=True) if row and row.warning
    ]:
        ax.plot(
            *zip(*warned, strict=True),
            "o",
            markersize=9,
            markerfacecolor="none",
            color=INK,
            markeredgewidth=0.7,
        )
        sheet.explain("Ringed: measured with a warning.")
    return drawn


def mark_failures(sheet: Sheet, ax: Axes, xs: Sequence[float], colour: Any) -> None:
    ax.plot(
        xs,
        [1] * len(xs),
        "x",
        color=colour,
        markersize=6,
        transform=ax.get_xaxis_transform(),
        clip_on=False,
    )
    sheet.explain("× on the top edge: failed, or gave a wrong output.")
