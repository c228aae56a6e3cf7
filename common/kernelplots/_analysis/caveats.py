"""What a reviewer should know before trusting a comparison."""

import math
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter

import numpy as np

from .._collections import group_by, unique
from .._model.dim_kinds import is_resource, is_setting
from .._model.enums import CHANGED, MetricKind, Verdict
from .._model.measurement import Measurement, exclusions, flag_measurements
from .._model.metric import Metric
from .._model.names import is_processor
from .._model.row import (
    details_of,
    devices_of,
    group_by_dims,
    independent_dims,
    naming_dims,
    origins_of,
    timers_of,
)
from .._model.tally import LeftOut, Tally
from .._wording.labels import label
from .._wording.notes import Doubt, GoodNews, GraveNote, Note, single_run
from .._wording.text import duration, listing, plural, ratio, ratio_at, shape_label
from .case import Case, baselines_of, candidates_of
from .coverage import is_suspect
from .ranking import merit
from .stats import samples_needed

#: A case dominates if leaving it out moves the geomean by more than this factor.
_DOMINANT_FACTOR = 1.10
#: Among a few cases each one does, so it must also lie this far from the others.
_OUTLYING_FACTOR = 2
#: It is not singled out where another case is this near to it.
_ALONE_FACTOR = 1.25
#: Runtime is flat if it stays within one factor while a size grows by at least another.
_FLAT_RUNTIME_FACTOR = 1.25
_FLAT_SIZE_FACTOR = 8
#: No launch takes longer than this, so a flat runtime above it has another cause.
_MAX_LAUNCH_US = 50
#: Flat runtime is worth a note once this share of the cases has it.
_FLAT_SHARE = 0.25
#: Drift is worth a note from this size on, in this share of the cases.
_DRIFT = 0.03
_DRIFT_SHARE = 0.02
_MIN_DRIFT_SAMPLES = 18
#: A speedup this far from the ratio of its medians looks like a mistake.
_VISIBLE = 0.03
#: The entries of a `.meta.json` that move timings, and what a note calls several of each.
SETUP_ENTRIES = {
    "card": "cards",
    "driver": "drivers",
    "power_limit": "power limits",
    "warmup": "warm-up settings",
    "cache": "cache settings",
}


def find_caveats(all_cases: Sequence[Case], baseline: str, candidate: str) -> list[Note]:
    compared = [case for case in all_cases if case.is_compared]
    measurements = baselines_of(all_cases) + candidates_of(all_cases)
    return [
        *_different_setups(compared, baseline, candidate),
        *_unmatched(all_cases),
        *flag_measurements(measurements),
        *exclusions(measurements),
        *_unequal_totals(compared),
        *_weak_evidence(compared),
        *_drift_within_runs(compared),
        *_medians_disagree(compared),
        *_note_on_dominant_case(compared),
        *_flat_runtime(compared),
    ]


def other_metric_caveats(
    cases: Sequence[Case],
    other_cases: Sequence[Case],
    other_findings: Sequence[Case],
    metric: Metric,
) -> Iterator[Note]:
    """`other_findings` are those of the `other_cases` that do not just repeat a main case."""
    stand_ins = [case.metric.name for case in cases if case.metric.name != metric.name]
    if stand_ins:
        count = plural(len(stand_ins), "case")
        text = f"Compared in {listing(unique(stand_ins))}, as they have no {metric.name}: {count}."
        yield GraveNote(text, f"{count} compared in another metric.")

    for name, own in group_by(other_findings, attrgetter("metric.label")).items():
        dims = naming_dims([*cases, *own]) if any(case.verdict in CHANGED for case in own) else []
        for verdict, direction in ((Verdict.SLOWER, "worse"), (Verdict.FASTER, "better")):
            if changed := [case for case in own if case.verdict is verdict]:
                # The count agrees with the table of metrics, which has the repeats too.
                if verdict is Verdict.FASTER:
                    faster = (case for case in other_cases if case.verdict is verdict)
                    changed = [case for case in faster if case.metric.label == name]
                extreme = max(changed, key=lambda case: abs(math.log(case.speedup)))
                at = ratio_at(extreme.speedup, extreme.shape, dims)
                finding = f"{direction} in {plural(len(changed), 'case')}"
                text = f"The candidate's {name} is {finding}, with the largest change {at}."
                kind = Note if verdict is Verdict.SLOWER else GoodNews
                yield kind(text, f"In {name}: {finding}.")
        if free := [row for row in candidates_of(own) if row.uses_no_memory]:
            count = plural(len(free), "case")
            yield Note(f"The candidate's {name} is 0 in {count}, so no ratio is given there.")
        if grown := [case for case in own if is_suspect(case) and not case.is_compared]:
            yield Note(f"The candidate's {name} may be worse in {plural(len(grown), 'case')}.")
        if lost := [case for case in own if case.is_broken or case.candidate is None]:
            text = f"The candidate has no valid {name} in {plural(len(lost), 'case')}."
            yield Note(text, text)


def _different_setups(cases: list[Case], baseline: str, candidate: str) -> Iterator[Note]:
    sides = baselines_of(cases), candidates_of(cases)
    # Two sides of one file share their set-up, device column and all.
    if origins_of(sides[0]) == origins_of(sides[1]):
        return

    setups = {"devices": map(devices_of, sides), "timers": map(timers_of, sides)}
    for entry, what in SETUP_ENTRIES.items():
        setups[what] = map(partial(details_of, name=entry), sides)

    differing = {}
    for what, (old, new) in setups.items():
        if old and new and set(old) != set(new):
            finding = f"The sides come from different {what}"
            each = f"{listing(old)} ({label(baseline)}) and {listing(new)} ({label(candidate)})"
            differing[what] = GraveNote(f"{finding}: {each}.", f"{finding}.")
    # That another model is another card goes without saying.
    if "devices" in differing:
        differing.pop("cards", None)
    yield from differing.values()


def _unmatched(cases: Sequence[Case]) -> Iterator[Note]:
    missing = [case for case in cases if case.is_one_sided]
    if missing:
        dims = naming_dims(cases)
        count = plural(len(missing), "case")
        examples = [f"{shape_label(case.shape, dims)} ({case.reason})" for case in missing]
        text = (
            f"Left out as unmatched: {count} that only one side has: {listing(examples, 3, '; ')}."
        )
        yield GraveNote(text, f"{count} unmatched.")


def _medians_disagree(cases: list[Case]) -> Iterator[Note]:
    """A reader who divides the two values in a table's row must be told why that differs."""
    differing = 0
    for case in cases:
        if case.paired_runs and case.baseline and case.candidate:
            of_medians = merit(case.candidate) / merit(case.baseline)
            differing += abs(math.log(case.speedup / of_medians)) > _VISIBLE
    if differing:
        yield Note(
            f"In {plural(differing, 'case')} the speedup is not the ratio of the two medians. "
            "It is the mean of the ratios within each run, and the machine's speed varied."
        )


def _unequal_totals(cases: list[Case]) -> Iterator[Note]:
    baselines = baselines_of(cases)
    if not baselines or not any("total" in alias for alias in baselines[0].metric.aliases):
        return
    pairs = zip(baselines, candidates_of(cases), strict=True)
    if any(baseline.trials != candidate.trials for baseline, candidate in pairs):
        yield GraveNote(
            "The times are totals over different numbers of iterations, so these ratios are not "
            "speedups.",
            "Totals over unequal iterations: not speedups.",
        )


def _weak_evidence(cases: list[Case]) -> Iterator[Note]:
    def extent(count: int) -> str:
        return "" if count == len(cases) else f" in {plural(count, 'case')}"

    if without_noise := [case for case in cases if case.low is None]:
        yield Note(
            f"Noise was not measured{extent(len(without_noise))}, "
            f"so verdicts rest on the {without_noise[0].threshold * 100:g}% threshold alone."
        )

    if coarse := [case for case in cases if case.is_too_coarse]:
        yield Note(
            f"Values are rounded too coarsely for a verdict in {plural(len(coarse), 'case')}: "
            "print them with more digits.",
            "Values are rounded coarsely.",
        )

    undersampled = [case for case in cases if case.has_too_few_samples(len(cases))]
    if undersampled:
        yield Note(
            f"Too few samples for a verdict in {plural(len(undersampled), 'case')}: "
            f"unless a change is obvious, it takes {samples_needed(len(cases))} a side at least.",
            "Too few samples for a verdict.",
        )

    if single := sum(map(_rests_on_one_run, cases)):
        yield single_run(extent(single))


def _rests_on_one_run(case: Case) -> bool:
    """Of samples only. A summary does not say how many processes it came from."""
    if case.low is None:
        return False
    return any(side.is_from_one_run and side.has_samples for side in case.sides if side)


def _drift_within_runs(cases: list[Case]) -> Iterator[Note]:
    """Samples are taken as independent, which they are not while a card heats up."""
    sides = [(case, side) for case in cases for side in case.sides if side]
    runs = [(at, run.samples) for at, (_, side) in enumerate(sides) for run in side.runs]
    changes: defaultdict[tuple[int, bool], list[float]] = defaultdict(list)
    for count, batch in group_by(runs, lambda each: len(each[1])).items():
        if count < _MIN_DRIFT_SAMPLES:
            continue
        samples = np.array([own for _, own in batch])
        third = count // 3
        first, last = np.sort(samples[:, :third]), np.sort(samples[:, -third:])
        change = last[:, third // 2] / first[:, third // 2] - 1

        # The first and the last third must hardly overlap.
        tail = third // 10
        are_apart = (last[:, tail] > first[:, -1 - tail]) | (last[:, -1 - tail] < first[:, tail])
        for index in np.flatnonzero(are_apart & (abs(change) > _DRIFT)).tolist():
            changes[batch[index][0], change[index] > 0].append(float(change[index]))

    # Among many runs a few drift by chance, whereas a warm-up that is too short shows in most.
    drifts: dict[Case, float] = {}
    for (at, _), own in changes.items():
        case, side = sides[at]
        if 2 * len(own) >= len(side.runs):
            drifts[case] = float(np.median(own))

    if len(drifts) >= max(_DRIFT_SHARE * len(cases), 1):
        largest = max(drifts.values(), key=abs)
        yield Note(
            f"Samples drift within a run in {plural(len(drifts), 'case')}, by up to "
            f"{largest:+.0%}, as when a device is still warming up. Warm it up for longer, "
            "as with warmup= in kp.measure.",
            "Samples drift within a run.",
        )


def dominant_case(cases: Sequence[Case]) -> tuple[Case, float] | None:
    """The one case that moves the geomean far, if there is one, and the geomean without it."""
    if len(cases) < 3:
        return None
    # The geomean is the mean of the logarithms, and the case furthest from it moves it most.
    logs = np.log([case.speedup for case in cases])
    furthest = int(abs(logs - logs.mean()).argmax())
    others = np.delete(logs, furthest)

    is_outlying = abs(others.mean() - logs[furthest]) > math.log(_OUTLYING_FACTOR)
    is_alone = abs(others - logs[furthest]).min() > math.log(_ALONE_FACTOR)
    if is_outlying and is_alone and abs(others.mean() - logs.mean()) > math.log(_DOMINANT_FACTOR):
        return cases[furthest], math.exp(others.mean())
    return None


def _note_on_dominant_case(cases: list[Case]) -> Iterator[Note]:
    if found := dominant_case(cases):
        case, without = found
        place = shape_label(case.shape, naming_dims(cases))
        yield Note(
            f"One case moves the geomean by more than 10%: without {place} "
            f"({ratio(case.speedup)}) it is {ratio(without)}.",
            f"Without the case at {ratio(case.speedup)}, the geomean is {ratio(without)}.",
        )


def _flat_runtime(cases: list[Case]) -> Iterator[Note]:
    """Where more work takes no more time, the time is probably the launch's."""
    baselines = baselines_of(cases)
    if not baselines or baselines[0].metric.kind is not MetricKind.TIME:
        return
    # Most sweeps are far too slow to be launches, which spares grouping their cases.
    short = sum(row.value <= _FLAT_RUNTIME_FACTOR * _MAX_LAUNCH_US for row in baselines)
    if short < _FLAT_SHARE * len(cases):
        return
    # A processor launches nothing.
    devices = devices_of(baselines)
    if devices and all(map(is_processor, devices)):
        return

    dims = independent_dims(cases)
    flat_dims = []
    flat_cases: set[Case] = set()
    for dim in dims:
        if is_setting(dim):
            continue
        other_dims = [other for other in dims if other != dim]
        lines = list(group_by_dims(cases, other_dims).values())
        if _adds_no_work(lines):
            continue
        for line in lines:
            # Most lines are told from flat ones by their ends alone.
            if _is_flat([line[0], line[-1]]) and _is_flat(line) and _work_grows(line, dim):
                flat_dims.append(dim)
                flat_cases.update(line)

    if len(flat_cases) >= _FLAT_SHARE * len(cases):
        fastest = min(row.value for row in baselines_of(flat_cases) + candidates_of(flat_cases))
        yield Note(
            f"Runtime is flat across {' and '.join(map(label, unique(flat_dims)))} in "
            f"{len(flat_cases):,} of {plural(len(cases), 'case')} (from {duration(fastest)}), "
            "so launch overhead is probably what was measured there.",
            "The time hardly grows with the size, so it may be launch overhead.",
        )


def _adds_no_work(lines: list[list[Case]]) -> bool:
    """Whether even the slowest line is level, though it takes far too long to be a launch."""

    def first_time(line: list[Case]) -> float:
        return baselines_of(line[:1])[0].value

    times = [row.value for row in baselines_of(max(lines, key=first_time))]
    is_level = len(times) > 1 and max(times) < 2 * min(times)
    return is_level and min(times) > _FLAT_SIZE_FACTOR * min(map(first_time, lines))


def _is_flat(line: list[Case]) -> bool:
    for rows in (baselines_of(line), candidates_of(line)):
        times = [row.value for row in rows]
        if max(times) > _FLAT_RUNTIME_FACTOR * min(times) or min(times) > _MAX_LAUNCH_US:
            return False
    return True


def _work_grows(line: list[Case], dim: str) -> bool:
    """Whether a size grows by a large factor, and no other shrinks to keep the work constant."""
    values = [case.shape.get(dim) for case in line]
    sizes = [value for value in values if isinstance(value, int) and value > 0]
    if len(sizes) < len(values) or len(sizes) < 3 or max(sizes) < _FLAT_SIZE_FACTOR * min(sizes):
        return False

    smallest = line[sizes.index(min(sizes))].shape
    largest = line[sizes.index(max(sizes))].shape
    for other, at_smallest in smallest.items():
        at_largest = largest.get(other)
        are_sizes = isinstance(at_smallest, int) and isinstance(at_largest, int)
        if are_sizes and not is_setting(other) and float(at_largest or 0) < float(at_smallest):
            return False
    return True


#: A smaller change may be noise.
_CHANGE = math.log(1.1)


def unread_changes(
    pairs: Iterable[tuple[Measurement, Measurement]], tally: Tally
) -> Iterator[Note]:
    """`pairs` are the earlier and the later measurement of each case. One note a column."""
    methods = {each.column for each in tally.omissions if each.reason is LeftOut.METHOD}
    noted = set()
    for before, after in pairs:
        if not (before.unread and before.ok and after.ok) or before.unread == after.unread:
            continue
        earlier = dict(before.unread)
        for name, new in after.unread:
            old = earlier.get(name, math.nan)
            if name in noted or old == new or math.isnan(old + new) or is_resource(name):
                continue
            change = f"{name} went from {old:g} to {new:g}"
            if name in methods:
                noted.add(name)
                text = f"The warm-up or the length of the timing changed: {change}."
                yield GraveNote(text, f"{name} changed.")
            elif _is_unexplained(old, new, after.value / before.value):
                noted.add(name)
                fix = (
                    "Put its unit in its header to compare it, or give "
                    f"--dim {shlex.quote(name)} or --ignore {shlex.quote(name)}"
                )
                yield Doubt(f"A column that was not read has changed: {change}", fix, name)


def _is_unexplained(old: float, new: float, measured_ratio: float) -> bool:
    """A column that moves with the measurement, or inversely, says nothing more than it does."""
    if not 0 < old * new < math.inf:
        return True
    change, measured = abs(math.log(new / old)), abs(math.log(measured_ratio))
    return change > _CHANGE and abs(change - measured) > _CHANGE
