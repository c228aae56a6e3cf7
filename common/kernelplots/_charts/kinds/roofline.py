"""Measurements under the roof of their device."""

from collections.abc import Mapping
from itertools import chain, cycle
from operator import attrgetter
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..._analysis.roofline import Point, Roof, Roofline
from ..._collections import group_by, unique
from ..._style import in_asked_order
from ..._wording.labels import label
from ..._wording.text import amount, qualified
from ..canvas.lines import keep_with
from ..canvas.placing import require_type
from ..canvas.scales import amount_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title
from ..limits import TooLarge

_ROOF_DASHES = ("-", "--", ":", "-.")


def roofline_chart(roofline: Roofline | Mapping[str, Roofline], *, ax: Axes | None = None) -> Axes:
    """Draw TFLOP/s against FLOPs a byte, under the roof that the device's peaks make.

    Args:
        roofline: From `roofline`, or one for each of several kernels by its name.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> counts = {"flops": "batch*N", "bytes": "4*batch*N", "peak_tflops": 1, "peak_gbs": 10}
        >>> ax = kp.roofline_chart(kp.roofline(kp.read("results.csv"), **counts))
    """
    kernels = dict(roofline) if isinstance(roofline, Mapping) and roofline else {"": roofline}
    series: dict[str, list[Point]] = {}
    for kernel, each in kernels.items():
        require_type(each, Roofline, "roofline_chart", "roofline()")
        assert isinstance(each, Roofline)
        by_impl = group_by((point for point in each.rows if point.flops), attrgetter("impl"))
        for impl in in_asked_order(by_impl):
            name = qualified(kernel, impl) if len(by_impl) > 1 else kernel
            series[name if kernel else impl] = by_impl[impl]
    points = list(chain.from_iterable(series.values()))
    if not points:
        raise TooLarge(
            "Without any FLOPs there is no place on a roofline. Draw the bandwidth with sweep()."
        )

    with drawing(ax) as (sheet, ax):
        sheet.count_cells(len(points))
        for kernel, each in kernels.items():
            assert isinstance(each, Roofline)
            sheet.record(ax, each, Title("Roofline"), each.dims if kernel else each.varying_dims)
        sheet.palette.introduce(list(series))
        for name, own in series.items():
            _draw_points(sheet, ax, name, own)

        _explain_copies(sheet, [each for each in kernels.values() if isinstance(each, Roofline)])
        roofs = _roofs(points)
        ridges = [1e3 * roof.tflops / roof.gbs for roof in roofs if roof.tflops and roof.gbs]
        intensities = [*(point.intensity for point in points), *ridges]
        ends = min(intensities) / 1.5, max(intensities) * 2
        heights = [point.tflops for point in points]
        for roof, dashes in zip(roofs, cycle(_ROOF_DASHES)):
            _draw_roof(sheet, ax, roof, ends, dashes, is_named=len(roofs) > 1)
            heights.append(roof.at(ends[1]) * 1.2)

        sheet.scale(
            ax, "x", "Arithmetic intensity (FLOPs a byte)", amount_scale("FLOPs", log=True), ends
        )
        sheet.scale(ax, "y", "Throughput (TFLOP/s)", amount_scale("TFLOP/s", log=True), heights)
        ax.grid(True)
    return ax


def _explain_copies(sheet: Sheet, rooflines: list[Roofline]) -> None:
    """A logarithmic axis has no place for zero FLOPs."""
    copies = [point for each in rooflines for point in each.rows if not point.flops]
    for impl, own in group_by(copies, attrgetter("impl")).items():
        best = amount(max(point.gbs for point in own), "GB/s")
        sheet.explain(f"{label(impl)} has no FLOPs, and reaches {best}.")


def _draw_points(sheet: Sheet, ax: Axes, name: str, points: list[Point]) -> None:
    style: dict[str, Any] = sheet.palette.look(name).line_style | {"linestyle": "", "alpha": 0.85}
    xs = [point.intensity for point in points]
    (marks,) = ax.plot(
        xs, [point.tflops for point in points], markersize=4.5, label=label(name), **style
    )
    sheet.add_to_legend(label(name), marks)
    for point in points:
        sheet.hint(ax, point.intensity, point.tflops, point)

    # The longest time is the lowest rate.
    bands = [point.timing.band or (point.timing.value,) * 2 for point in points]
    highs, lows = np.array([point.flops / 1e6 for point in points]) / np.array(bands).T
    keep_with(marks, [ax.vlines(xs, lows, highs, linewidth=0.8)])


def _roofs(points: list[Point]) -> list[Roof]:
    """One for each device and dtype. Of the peaks that its files record, the highest count."""
    roofs = []
    distinct = unique(point.roof for point in points)
    for own in group_by(distinct, attrgetter("name")).values():
        tflops = max(roof.tflops or 0 for roof in own) or None
        gbs = max(roof.gbs or 0 for roof in own) or None
        if tflops or gbs:
            roofs.append(own[0]._replace(tflops=tflops, gbs=gbs))
    return roofs


def _draw_roof(
    sheet: Sheet, ax: Axes, roof: Roof, ends: tuple[float, float], dashes: str, is_named: bool
) -> None:
    xs = [ends[0] / 10, ends[1] * 10]
    if roof.tflops and roof.gbs:
        xs.insert(1, 1e3 * roof.tflops / roof.gbs)
    (line,) = ax.plot(
        xs, list(map(roof.at, xs)), color=sheet.theme.ink, linestyle=dashes, linewidth=1.2
    )

    peaks = [
        f"{peak:g} {unit}" for peak, unit in ((roof.gbs, "GB/s"), (roof.tflops, "TFLOP/s")) if peak
    ]
    sheet.add_to_legend(f"{roof.name if is_named else 'Roof'}: {', '.join(peaks)}", line)
