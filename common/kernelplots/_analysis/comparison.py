"""Comparison: the one object that the heatmap, the text and the exit status all read."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from .._collections import group_by
from .._model.dataset import Dataset
from .._model.enums import COMPARED
from .._model.measurement import Measurement
from .._model.metric import Metric
from .._model.shape import Value
from .._wording.notes import Note
from .._wording.text import plural, ratio, shape_label, shorten
from .case import Case
from .caveats import find_caveats


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison(Dataset[Case]):
    """Speedups of `candidate` over `baseline`, where above 1 is always better. Get one from `compare`."""

    baseline: str
    candidate: str
    metric: Metric

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """The cases with a valid measurement on both sides."""
        return tuple(case for case in self.rows if case.verdict in COMPARED)

    @cached_property
    def unmatched(self) -> tuple[Case, ...]:
        """The rest, whose verdict is `missing`, `failed` or `wrong`."""
        return tuple(case for case in self.rows if case.verdict not in COMPARED)

    @cached_property
    def regressions(self) -> tuple[Case, ...]:
        """What fails the gate: newly failing cases, wrong outputs, then slowdowns from the worst."""
        slower = sorted(
            (case for case in self.cases if case.verdict == "slower"), key=lambda case: case.speedup
        )
        return (*(case for case in self.unmatched if case.is_broken), *slower)

    @cached_property
    def geomean(self) -> float | None:
        return _geomean(case.speedup for case in self.cases)

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """The geomeans of the cases' bounds, as drift moves all cases together. None without noise figures."""
        low, high = (
            _geomean(case.low for case in self.cases),
            _geomean(case.high for case in self.cases),
        )
        return (low, high) if low and high else None

    @cached_property
    def best(self) -> Case | None:
        return max(self.cases, key=lambda case: case.speedup, default=None)

    @cached_property
    def worst(self) -> Case | None:
        return min(self.cases, key=lambda case: case.speedup, default=None)

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(case.verdict for case in self.cases)
        return {verdict: found[verdict] for verdict in COMPARED}

    @cached_property
    def caveats(self) -> tuple[Note, ...]:
        return (*self.recorded_notes, *find_caveats(self.rows, self.baseline, self.candidate))

    @property
    def headline(self) -> str:
        """One sentence that a reviewer can rely on."""
        if 1 < len(each := self.by_impl) <= 4:
            return "; ".join(one.headline.removesuffix(".") for one in each.values()) + "."
        broken = Counter(case.verdict for case in self.unmatched if case.is_broken)
        faults = [
            f"fails in {plural(broken['failed'], 'case')} where {self.baseline} works"
        ] * bool(broken["failed"])
        faults += [f"gives a wrong output in {plural(broken['wrong'], 'case')}"] * bool(
            broken["wrong"]
        )
        finding = self._finding()
        return (
            f"{self.candidate} {' and '.join(faults)}; otherwise {finding}."
            if faults
            else f"{finding}."
        )

    def _finding(self) -> str:
        geomean, worst, counts, total = self.geomean, self.worst, self.counts, len(self.cases)
        if geomean is None or worst is None:
            return f"no case of {self.candidate} could be compared with {self.baseline}"
        figures = f"geomean {self.geomean_text}" + (
            f", worst {self.case_text(worst)}" if total > 1 else ""
        )
        if counts["faster"] or counts["slower"]:
            better, worse = (
                ("lower", "higher") if self.metric.kind == "memory" else ("faster", "slower")
            )
            sides = [(counts["faster"], better), (counts["slower"], worse)]
            (most, mostly), (least, otherwise) = (
                sides if counts["faster"] > counts["slower"] else sides[::-1]
            )
            share = (
                f"all {total:,} cases"
                if most == total > 2
                else f"{most:,} of {plural(total, 'case')}"
            )
            rest = f" and {otherwise} in {least:,}" if least else ""
            return f"{self.candidate} is {mostly} than {self.baseline} in {share}{rest}: {figures}"
        moved = abs(math.log(geomean)) > math.log1p(max(case.threshold for case in self.cases))
        untested = [case for case in self.cases if case.has_too_few_samples()]
        moved |= any(abs(math.log(case.speedup)) > math.log1p(case.threshold) for case in untested)
        if moved or 2 * len(untested) > total:
            return f"{self.candidate} against {self.baseline} is inconclusive over {plural(total, 'case')}: {figures}"
        unclear = (
            f" ({counts['inconclusive']:,} too noisy to tell)" if counts["inconclusive"] else ""
        )
        over = f"over {plural(total, 'case')}{unclear}"
        return f"{self.candidate} shows no measurable change from {self.baseline} {over}: {figures}"

    @property
    def geomean_text(self) -> str:
        interval = (
            f" ({ratio(self.interval[0], '')} to {ratio(self.interval[1], '')})"
            if self.interval
            else ""
        )
        return ratio(self.geomean) + interval if self.geomean else "none"

    def case_text(self, case: Case | None) -> str:
        label = shorten(shape_label(case.shape, self.varying_dims), 130) if case else ""
        return ratio(case.speedup) + (f" at {label}" if label else "") if case else "none"

    @property
    def measurements(self) -> list[Measurement]:
        return [side for case in self.rows for side in case.sides if side]

    @cached_property
    def by_impl(self) -> dict[Value, "Comparison"]:
        """Where two files hold several implementations, each one's own result."""
        parts = self.split("impl") if "impl" in self.varying_dims else {}
        return {
            impl: replace(part, candidate=f"{impl} ({self.candidate})")
            for impl, part in parts.items()
        }

    def split(self, dim: str) -> dict[Value, "Comparison"]:
        """One comparison for each value of `dim`. Verdicts stay as they were judged together."""
        groups = group_by(self.rows, lambda case: case.shape.get(dim))
        return {value: replace(self, rows=tuple(groups[value])) for value in self.values(dim)}


def _geomean(values: Iterable[float | None]) -> float | None:
    logs = [math.log(value) if value else math.nan for value in values]
    mean = math.fsum(logs) / len(logs) if logs else math.nan
    return None if math.isnan(mean) else math.exp(mean)
