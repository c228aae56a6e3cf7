"""How near each measurement comes to what its device can do."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from .._collections import group_by, unique
from .._errors import InputError, bad_file
from .._model.dataset import Dataset, Record
from .._model.enums import MetricKind
from .._model.measurement import Measurement, flag_measurements
from .._model.metric import Metric, Unit, metric_for
from .._model.names import find_name
from .._model.results import Results
from .._model.row import Dimension, Origin, details_of, devices_of
from .._model.shape import Shape, Value
from .._wording import refusals
from .._wording.labels import label
from .._wording.notes import GraveNote, Note
from .._wording.text import listing, plural, quote, shape_label
from .formulas import dtype_named, formula_of
from .ranking import ready_to_judge

#: A measured peak is itself a little uncertain.
_ABOVE_THE_ROOF = 1.02
COMPUTE = metric_for(Unit(MetricKind.COMPUTE, "TFLOP/s", 1.0, higher_is_better=True), "", "tflops")
BANDWIDTH = metric_for(Unit(MetricKind.BANDWIDTH, "GB/s", 1.0, higher_is_better=True), "", "gbs")
_SHARE = Metric(
    "share of peak",
    "%",
    True,
    MetricKind.OTHER,
    frozenset({"share of peak", "share", "share_of_roof"}),
)

#: A formula as text or as a function, or one number for every shape.
Count = str | float | Callable[..., float]
#: One for all the data, or one for each device or dtype by its name.
Peak = float | Mapping[str, float]


class Roof(NamedTuple):
    device: str
    #: None where it is not known.
    tflops: float | None
    gbs: float | None
    #: The type that `tflops` is for. Empty where the data names none.
    dtype: str = ""

    @property
    def name(self) -> str:
        return " in ".join(filter(None, [self.device, self.dtype]))

    def at(self, intensity: float) -> float:
        """The most TFLOP/s for this many FLOPs a byte."""
        return min(self.tflops or math.inf, (self.gbs or math.inf) * intensity / 1e3)


class Point(NamedTuple):
    #: A valid time.
    timing: Measurement
    flops: float
    bytes: float
    roof: Roof

    @property
    def shape(self) -> Shape:
        return self.timing.shape

    @property
    def impl(self) -> str:
        return self.timing.impl

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.timing.origins

    @property
    def series(self) -> object:
        return self.timing.impl

    @property
    def tflops(self) -> float:
        return self.flops / self.timing.value / 1e6

    @property
    def gbs(self) -> float:
        return self.bytes / self.timing.value / 1e3

    @property
    def intensity(self) -> float:
        return self.flops / self.bytes

    @property
    def share_of_roof(self) -> float | None:
        return max(self._shares.values(), default=None)

    @property
    def bound(self) -> Literal["compute", "memory"] | None:
        """Which peak it would reach first. That takes both to say."""
        shares = self._shares
        if len(shares) < 2:
            return None
        return "compute" if shares["compute"] >= shares["memory"] else "memory"

    @property
    def _shares(self) -> dict[str, float]:
        shares = {}
        if self.roof.tflops:
            shares["compute"] = self.tflops / self.roof.tflops
        if self.roof.gbs:
            shares["memory"] = self.gbs / self.roof.gbs
        return shares


@dataclass(frozen=True, eq=False, kw_only=True)
class Roofline(Dataset[Point]):
    #: How the FLOPs and the bytes were counted.
    flops_formula: str
    bytes_formula: str

    @property
    def cases(self) -> Sequence[Point]:
        return self.rows

    @property
    def measurements(self) -> list[Measurement]:
        return [point.timing for point in self.rows]

    @property
    def formulas(self) -> Note:
        # Without spaces, Markdown sets each as one piece of code, and no line breaks within it.
        flops, moved = (
            re.sub(r"\s*([-+*/%,])\s*", r"\1", text)
            for text in (self.flops_formula, self.bytes_formula)
        )
        text = f"FLOPs = {flops}; bytes = {moved}."
        return Note(text, text)

    @cached_property
    def caveats(self) -> tuple[Note, ...]:
        notes = [*self.input_notes, self.formulas]
        for roof in unique(point.roof for point in self.rows):
            peaks = {"--peak-tflops": roof.tflops, "--peak-gbs": roof.gbs}
            if flags := [flag for flag, peak in peaks.items() if not peak]:
                extent = "no share" if len(flags) > 1 else "only half"
                device, fix = roof.name or "this device", f"Give {' and '.join(flags)}."
                notes.append(Note(f"For {device} {extent} of the roof is known. {fix}"))

        above = [point for point in self.rows if (point.share_of_roof or 0) > _ABOVE_THE_ROOF]
        if above:
            top = max(above, key=lambda point: point.share_of_roof or 0)
            place = f"{label(top.impl)} at {shape_label(top.shape, self.varying_dims)}"
            text = (
                f"Above the roof in {plural(len(above), 'case')}, as far as "
                f"{top.share_of_roof:.0%} ({place.removesuffix(' at ')}): a count or a peak is "
                "wrong, or the data was in cache."
            )
            notes.append(GraveNote(text, "Above the roof: a wrong count, or data in cache."))
        return tuple(notes)

    def as_results(self) -> Results:
        rows = tuple(chain.from_iterable(map(_with_rates, self.rows)))
        return Results(
            rows=rows,
            dims=self.dims,
            recorded_notes=self.caveats[len(self.tally.caveats) :],
            tally=self.tally,
        )

    def dimension(self, name: str) -> Dimension:
        if self.resolve_dim(name) == "impl":
            return Dimension("impl", list(unique(point.impl for point in self.rows)))
        return super().dimension(name)

    def resolve_dim(self, name: str) -> str:
        return "impl" if name.casefold() == "impl" else super().resolve_dim(name)

    def value_of(self, row: Point, dim: str) -> Value | None:
        return row.impl if dim == "impl" else row.shape.get(dim)

    def records(self) -> Iterator[Record]:
        fields = "impl", "tflops", "gbs", "intensity", "share_of_roof", "bound"
        for point in self.rows:
            yield point.shape, {name: getattr(point, name) for name in fields}


def roofline(
    results: Results,
    *,
    flops: Count | None = None,
    bytes: Count | None = None,
    peak_tflops: Peak | None = None,
    peak_gbs: Peak | None = None,
    metric: str | None = None,
) -> Roofline:
    """The work of `kernelplots.roofline`, where the arguments are described."""
    results, time = ready_to_judge(results, "roofline", metric, None, None)
    if time.kind is not MetricKind.TIME:
        raise refusals.needs_time(results.source, "A roofline", time.name)
    timings = results.rows_of(time)
    valid = [row for row in timings if row.ok]
    if not valid:
        raise refusals.no_valid_parts(results.source, results.impls)

    flops_text, flops_of = _counter(results, "FLOPs", flops, MetricKind.COMPUTE, 1e6)
    bytes_text, bytes_of = _counter(results, "bytes", bytes, MetricKind.BANDWIDTH, 1e3)

    by_place = group_by(valid, _device_and_dtype)
    all_tflops = _peaks(peak_tflops, "peak_tflops", by_place, results.source)
    all_gbs = _peaks(peak_gbs, "peak_gbs", by_place, results.source)
    roof_of = {
        id(row): Roof(place.device, all_tflops[place], all_gbs[place], place.dtype)
        for place, rows in by_place.items()
        for row in rows
    }
    return Roofline(
        rows=tuple(Point(row, flops_of(row), bytes_of(row), roof_of[id(row)]) for row in valid),
        dims=results.dims,
        recorded_notes=(*results.recorded_notes, *flag_measurements(timings)),
        tally=results.tally,
        flops_formula=flops_text,
        bytes_formula=bytes_text,
    )


def _counter(
    results: Results, quantity: str, given: Count | None, kind: MetricKind, per_microsecond: float
) -> tuple[str, Callable[[Measurement], float]]:
    """How work is counted, in words and as a function. With no formula, from a recorded rate."""
    columns = [*results.dims, *unique(name for row in results.rows for name, _ in row.unread)]
    rates = {results.case_key(row): row for row in results.rows if row.metric.name == kind}
    if given is None and not rates:
        given = find_name(quantity, columns)
    if given is not None:
        formula = formula_of(quantity, given, columns)
        return formula.text, lambda row: formula.at(Shape({**dict(row.unread), **row.shape}))

    def from_rate(row: Measurement) -> float:
        rate = rates.get(results.case_key(row))
        if rate and rate.ok:
            return rate.value * row.value * per_microsecond
        # A copy has a bandwidth, and zero or nothing for its TFLOP/s.
        if kind is MetricKind.COMPUTE and rates:
            return 0.0
        fix = f"Give a formula with --{quantity.lower()} ({quantity.lower()}= in Python)."
        raise bad_file(results.source, None, f"the {quantity} of a call are not known", fix)

    return f"the recorded {kind} × time", from_rate


class _Place(NamedTuple):
    """What has a peak of its own."""

    device: str
    dtype: str

    def is_called(self, name: str) -> bool:
        """By a dtype, by a part of the device's name such as `H100`, or by `H100:fp32`."""
        for part in name.split(":"):
            dtype = dtype_named(part)
            if (dtype != self.dtype) if dtype else (part.casefold() not in self.device.casefold()):
                return False
        return True


def _device_and_dtype(row: Measurement) -> _Place:
    dtypes = (dtype_named(value) for value in row.shape.values() if isinstance(value, str))
    return _Place(next(iter(devices_of([row])), ""), next(filter(None, dtypes), ""))


def _peaks(
    given: Peak | None, entry: str, by_place: Mapping[_Place, list[Measurement]], source: str
) -> dict[_Place, float | None]:
    """The user's, or else the highest that was recorded. No peak of FLOP/s serves two dtypes."""
    is_per_dtype = entry == "peak_tflops"
    flag = f"--{entry.replace('_', '-')}"
    named = given if isinstance(given, Mapping) else {} if given is None else {"": given}

    peaks: dict[_Place, float | None] = {}
    for name, peak in named.items():
        places = [place for place in by_place if place.device == name]
        places = places or [place for place in by_place if place.is_called(name)]
        if not places:
            known = unique(filter(None, chain.from_iterable(by_place)))
            raise refusals.unknown_name(source, "device or dtype", name, known)

        devices, dtypes = (unique(each) for each in zip(*places, strict=True))
        if len(devices) > 1 or (is_per_dtype and len(dtypes) > 1):
            what, values = ("DEVICE", devices) if len(devices) > 1 else ("DTYPE", dtypes)
            raise InputError(
                f"{source}: one peak cannot hold for {listing(values)}. Give each its own, as in "
                f"{flag} {what}=N or DEVICE:DTYPE=N (a dictionary in Python), or select one."
            )
        peaks |= dict.fromkeys(places, _peak(peak, entry, source))

    for place, rows in by_place.items():
        # `measure` records the peak of FP16.
        recorded = (
            () if is_per_dtype and place.dtype not in ("", "fp16") else details_of(rows, entry)
        )
        peaks.setdefault(
            place, max((_peak(text, entry, source) for text in recorded), default=None)
        )
    return peaks


def _peak(given: object, entry: str, source: str) -> float:
    with suppress(ValueError):
        if 0 < (peak := float(str(given))) < math.inf:
            return peak
    raise InputError(f"{source}: {entry} is {quote(given)}. Give a number above zero.")


def _with_rates(point: Point) -> Iterator[Measurement]:
    """Its time, and each rate with the samples and the spread that follow from that time's."""
    timing = point.timing
    yield timing
    share = 100 * (point.share_of_roof or 0)
    for metric, value in ((COMPUTE, point.tflops), (BANDWIDTH, point.gbs), (_SHARE, share)):
        if value:
            yield as_rate(timing, metric, value)


def as_rate(timing: Measurement, metric: Metric, value: float) -> Measurement:
    work = value * timing.value
    return timing._replace(
        metric=metric,
        value=value,
        runs=tuple(run._replace(samples=work / run.samples) for run in timing.runs),
        spread=(work / timing.spread[1], work / timing.spread[0]) if timing.spread else None,
        rounding=timing.rounding * value / timing.value,
        surviving_value=math.nan,
    )
