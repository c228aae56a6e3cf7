"""What a reviewer should know before trusting a comparison."""

import math
from collections.abc import Iterator, Sequence

from .._collections import group_by
from .._model.dimension import independent_dims, varying_dims
from .._model.measurement import Measurement, flag_measurements
from .._model.names import is_setting
from .._model.row import devices_of, origins_of
from .._model.shape import Value, key_of
from .._wording.text import amount, listing, plural, ratio, shape_label
from .case import VERDICTS, Case
from .stats import can_decide, samples_needed

_LEVERAGE = 1.10
_FLAT_OVER_SIZES, _FLAT_WITHIN, _FLAT_SHARE = 8, 1.25, 0.25


def find_caveats(rows: Sequence[Case], baseline: str, candidate: str) -> Iterator[str]:
    cases = [case for case in rows if case.verdict in VERDICTS]
    yield from _different_setups(cases, (baseline, candidate))
    if missing := [case for case in rows if case.verdict == "missing"]:
        dims = varying_dims(rows)
        examples = listing(
            (f"{shape_label(case.shape, dims)} ({case.reason})" for case in missing), 3, "; "
        )
        yield f"Left out as unmatched: {plural(len(missing), 'case')} that only one side has: {examples}."
    yield from flag_measurements([row for side in _sides(rows) for row in side])
    yield from _unequal_totals(cases)
    yield from _weak_evidence(cases)
    yield from _dominant_case(cases)
    yield from _flat_runtime(cases)


def _sides(cases: Sequence[Case]) -> list[list[Measurement]]:
    return [[side for case in cases if (side := case.sides[index])] for index in (0, 1)]


def _different_setups(cases: list[Case], names: tuple[str, str]) -> Iterator[str]:
    sides = _sides(cases)
    devices = [devices_of(side) for side in sides]
    timers = [
        list(dict.fromkeys(origin.timer for origin in origins_of(side) if origin.timer))
        for side in sides
    ]
    for what, (first, second) in (("devices", devices), ("timers", timers)):
        if first and second and set(first) != set(second):
            both = f"{listing(first)} ({names[0]}) and {listing(second)} ({names[1]})"
            yield f"The sides come from different {what}: {both}."


def _unequal_totals(cases: list[Case]) -> Iterator[str]:
    first = cases[0].sides[0] if cases else None
    totals = first and any("total" in alias for alias in first.metric.aliases)
    if totals and any(a and b and a.trials != b.trials for a, b in (case.sides for case in cases)):
        yield "The times are totals over different numbers of iterations, so these ratios are not speedups."


def _weak_evidence(cases: list[Case]) -> Iterator[str]:
    if lone := [case for case in cases if case.low is None]:
        which = "" if len(lone) == len(cases) else f" in {plural(len(lone), 'case')}"
        yield f"Noise was not measured{which}, so verdicts rest on the {lone[0].threshold * 100:g}% threshold alone."
    counts = [case.sample_counts for case in cases if case.verdict == "inconclusive"]
    if few := [
        pair for pair in counts if len(pair) == 2 and not can_decide(pair[0], pair[1], len(cases))
    ]:
        needed = samples_needed(len(cases))
        yield f"Too few samples for a verdict in {plural(len(few), 'case')}: {needed} a side would do."


def _dominant_case(cases: list[Case]) -> Iterator[str]:
    if len(cases) < 2:
        return
    total = math.fsum(math.log(case.speedup) for case in cases)
    mean = total / len(cases)
    furthest = max(cases, key=lambda case: abs(math.log(case.speedup) - mean))
    without = (total - math.log(furthest.speedup)) / (len(cases) - 1)
    if abs(without - mean) > math.log(_LEVERAGE):
        yield (
            f"One case moves the geomean by more than 10%: without {shape_label(furthest.shape, varying_dims(cases))} "
            f"({ratio(furthest.speedup)}) it is {ratio(math.exp(without))}."
        )


def _flat_runtime(cases: list[Case]) -> Iterator[str]:
    if not cases or not (first := cases[0].sides[0]) or first.metric.kind != "time":
        return
    dims = independent_dims(cases)
    flat = {
        dim: found
        for dim in dims
        if not is_setting(dim) and (found := _flat_along(dim, dims, cases))
    }
    affected = {case for found in flat.values() for case in found}
    if len(affected) >= _FLAT_SHARE * len(cases):
        fastest = min(side.value for case in affected for side in case.sides if side)
        yield (
            f"Runtime is flat across {' and '.join(flat)} in {len(affected):,} of {plural(len(cases), 'case')} "
            f"(from {amount(fastest, 'µs')}), so launch overhead is probably what was measured there."
        )


def _flat_along(dim: str, dims: list[str], cases: list[Case]) -> list[Case]:
    others = [other for other in dims if other != dim]
    lines = group_by(cases, lambda case: key_of(case.shape, others)).values()
    return [
        case
        for line in lines
        if _is_flat(line) and _spans_sizes([c.shape.get(dim) for c in line])
        for case in line
    ]


def _spans_sizes(values: list[Value | None]) -> bool:
    sizes = [value for value in values if isinstance(value, int) and value > 0]
    return len(sizes) == len(values) > 2 and max(sizes) >= _FLAT_OVER_SIZES * min(sizes)


def _is_flat(line: list[Case]) -> bool:
    def narrow(cases: list[Case]) -> bool:
        times = ([row.value for row in side] for side in _sides(cases))
        return all(max(side) <= _FLAT_WITHIN * min(side) for side in times)

    return narrow([line[0], line[-1]]) and narrow(line)
