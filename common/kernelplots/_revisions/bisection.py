"""Find the commit at which one case changed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from .._analysis.case import Case
from .._analysis.comparison import Comparison
from .._errors import InputError
from .._git.repository import Commit
from .._model.enums import CHANGED
from .._model.shape import Shape
from .._wording.text import ratio, shape_label, shorten
from .duel import Duel
from .harness import SideFailed
from .stopping import are_settled, is_clear_of

Outcome = Literal["good", "bad", "undecided", "skipped"]


class BisectStep(NamedTuple):
    commit: Commit
    outcome: Outcome
    #: Against the good end. None for a commit that does not build or run.
    case: Case | None


@dataclass(frozen=True, kw_only=True)
class Bisection:
    """What `bisect` found.

    Example:
        >>> kp.bisect("bench.py", good="v1.2").commit  # doctest: +SKIP
    """

    #: The full hash of the commit that brought the change. None where that could not be told.
    commit: str | None
    subject: str = ""
    #: The commits among which the change lies, as git writes them.
    range: str
    #: Of the commit over its parent, or else of the bad end over the good one.
    speedup: float | None
    #: One sentence that a reviewer can rely on.
    headline: str
    #: In the order of the commits.
    steps: tuple[BisectStep, ...] = field(repr=False)
    #: The bad end against the good one.
    ends: Comparison = field(repr=False)


def bisect(duel: Duel, good_revision: str, bad_revision: str) -> Bisection:
    repository = duel.repository
    good, bad = map(repository.require_commit, (good_revision, bad_revision))
    commits = repository.commits_between(good, bad)
    if not commits:
        raise InputError(
            f"{bad_revision} does not come after {good_revision}. Give an earlier commit as --good."
        )

    ends, _ = duel.fight(duel.built(good, "base"), duel.built(bad, "head"), _has_a_target)
    target = _target_in(ends, may_be_a_gain=bool(duel.where))
    if target is None:
        step = BisectStep(commits[-1], "undecided", ends.worst)
        headline = f"{bad[:7]} is not measurably worse than {good[:7]}"
        headline += f": the worst case is {ends.describe_case(ends.worst)}."
        if not are_settled(ends.rows):
            headline += " The time ran out before every case was decided, so give more --minutes."
        speedup = ends.worst.speedup if ends.worst else None
        return Bisection(
            commit=None,
            range=f"{good}..{bad}",
            speedup=speedup,
            headline=headline,
            steps=(step,),
            ends=ends,
        )
    return _Search(duel, good, commits, ends, target).run()


def _has_a_target(ends: Comparison) -> bool:
    worst = next(iter(ends.regressions), None)
    return are_settled([worst]) if worst else are_settled(ends.rows)


def _target_in(ends: Comparison, may_be_a_gain: bool) -> Case | None:
    if ends.regressions:
        return ends.regressions[0]
    gains = [case for case in ends.cases if case.verdict in CHANGED and may_be_a_gain]
    return max(gains, key=lambda case: case.speedup, default=None)


class _Search:
    def __init__(
        self, duel: Duel, good: str, commits: Sequence[Commit], ends: Comparison, target: Case
    ) -> None:
        self._duel = duel
        self._good = good
        self._commits = commits
        self._ends = ends
        self._target = target
        #: A commit is bad if it has more than half of the whole change. NaN for a failure.
        self._halfway = math.log(target.speedup) / 2
        self._steps = {len(commits) - 1: BisectStep(commits[-1], "bad", target)}

    def run(self) -> Bisection:
        # Positions among the commits. The good end is just before the first.
        last_good, first_bad = -1, len(self._commits) - 1
        while untried := [at for at in range(last_good + 1, first_bad) if at not in self._steps]:
            middle = min(untried, key=lambda at: abs(at - (last_good + first_bad) / 2))
            step = self._steps[middle] = self._measure(self._commits[middle])
            self._duel.say(f"{step.commit.short_hash} is {step.outcome}")
            if step.outcome == "good":
                last_good = middle
            elif step.outcome == "bad":
                first_bad = middle

        old, new = self._hash_at(last_good), self._commits[first_bad]
        if first_bad - last_good > 1:
            reason = f"{first_bad - last_good - 1} of them could not be built, run or decided"
            return self._unsure(old, new.full_hash, reason)

        confirmed = (
            self._target if len(self._commits) == 1 else self._duel_of(old, new.full_hash, 0)
        )
        if not self._confirms(confirmed):
            reason = f"{new.short_hash} was suspected, but is not clearly changed from its parent"
            return self._unsure(self._good, self._commits[-1].full_hash, reason)

        assert confirmed, "It was confirmed."
        name = f'{new.short_hash} ("{shorten(new.subject, 80)}")'
        headline = f"{name} is the commit: {self._change(confirmed)} against its parent."
        return self._result(new, f"{old}..{new.full_hash}", confirmed, headline)

    def _measure(self, commit: Commit) -> BisectStep:
        try:
            case = self._duel_of(self._good, commit.full_hash, self._halfway)
        except SideFailed as failure:
            if failure.side and failure.side.commit == self._good:
                raise
            return BisectStep(commit, "skipped", None)

        if self._target.is_broken and case:
            return BisectStep(commit, "bad" if case.is_broken else "good", case)
        if case is None or not case.is_compared:
            return BisectStep(commit, "skipped", None)
        if (
            math.log(case.low or case.speedup)
            <= self._halfway
            <= math.log(case.high or case.speedup)
        ):
            return BisectStep(commit, "undecided", case)
        is_past_halfway = math.log(case.speedup) / self._halfway > 1
        return BisectStep(commit, "bad" if is_past_halfway else "good", case)

    def _duel_of(self, old: str, new: str, boundary: float) -> Case | None:
        """Until the case is clearly on one side of `boundary`, a logarithm of a speedup."""

        def is_settled(comparison: Comparison) -> bool:
            case = self._case_in(comparison)
            if case is None or not case.is_compared or self._target.is_broken:
                return True
            return is_clear_of(case, boundary)

        sides = self._duel.built(old, "base"), self._duel.built(new, "head")
        comparison, _ = self._duel.fight(*sides, is_settled)
        return self._case_in(comparison)

    def _case_in(self, comparison: Comparison) -> Case | None:
        """A setting that a tuner chose may be in the shape on only some commits."""
        wanted = self._target.shape
        alike = [
            case
            for case in comparison.rows
            if all(wanted.get(dim, value) == value for dim, value in case.shape.items())
        ]
        return alike[0] if len(alike) == 1 else None

    def _confirms(self, case: Case | None) -> bool:
        if case is None or self._target.is_broken:
            return bool(case and case.is_broken)
        # With few runs, a small change is plain to see and yet under the threshold of a verdict.
        has_changed = case.verdict in CHANGED or is_clear_of(case, 0)
        return has_changed and math.log(case.speedup) / self._halfway > 1

    def _hash_at(self, position: int) -> str:
        return self._commits[position].full_hash if position >= 0 else self._good

    def _change(self, case: Case) -> str:
        place = shape_label(self._target.shape, self._ends.varying_dims) or "the case"
        return f"{place} {'is broken' if case.is_broken else f'is at {ratio(case.speedup)}'}"

    def _unsure(self, old: str, new: str, reason: str) -> Bisection:
        headline = f"The commit is among {old[:7]}..{new[:7]}: {reason}."
        headline += f" Between the ends, {self._change(self._target)}."
        return self._result(None, f"{old}..{new}", self._target, headline)

    def _result(self, commit: Commit | None, span: str, case: Case, headline: str) -> Bisection:
        return Bisection(
            commit=commit.full_hash if commit else None,
            subject=commit.subject if commit else "",
            range=span,
            speedup=case.speedup if case.is_compared else None,
            headline=headline,
            steps=tuple(self._steps[at] for at in sorted(self._steps)),
            ends=self._ends,
        )


def steps_as_cases(found: Bisection) -> Comparison:
    """Each measured commit against the good end, for a figure."""
    cases = []
    for commit, _, case in found.steps:
        if case:
            cases.append(replace(case, shape=Shape({"commit": commit.short_hash})))
    return replace(
        found.ends, rows=tuple(cases), dims=("commit",), other_cases=(), candidate="each commit"
    )
