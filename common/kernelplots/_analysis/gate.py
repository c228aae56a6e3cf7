"""The one gate, for a comparison, a history and a repository's experiments."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from .._collections import group_by
from .._model.metric import Metric
from .._model.shape import Shape
from .._wording.text import listing, plural, ratio
from .policy import Rule


class Fault(StrEnum):
    """What keeps a case from passing, as the end of "2 cases ..."."""

    WORSE = "worse (a regression)"
    BROKEN = "newly failing or wrong (a regression)"
    WORSE_ELSEWHERE = "worse in another metric"
    SUSPECT = "inconclusive, and looks over 10% worse"
    MISSING = "not compared, though the baseline has it"
    STILL_FAILING = "still failing"


class Finding(NamedTuple):
    fault: Fault
    #: With `impl`, so that a rule can name it.
    shape: Shape
    #: What tells the case from the others, in words.
    place: str
    metric: Metric
    #: None where there is no ratio.
    speedup: float | None = None

    def __str__(self) -> str:
        text = f"{self.metric.name} {ratio(self.speedup)}" if self.speedup else self.metric.name
        return f"{text} at {self.place}" if self.place else text

    def is_allowed_by(self, rule: Rule) -> bool:
        """No rule accepts a failure or a wrong output."""
        if not rule.is_about(self.shape, self.metric):
            return False
        if rule.allow == "missing":
            return self.fault is Fault.MISSING
        if not self.speedup:
            return False
        worse = 1 - self.speedup if self.metric.higher_is_better else 1 / self.speedup - 1
        return 100 * worse <= rule.allow + 1e-9


class Acceptance(NamedTuple):
    rule: Rule
    findings: list[Finding]

    def __str__(self) -> str:
        return (
            f"Accepted by {self.rule} ({self.rule.reason}): "
            f"{plural(len(self.findings), 'case')}: {listing(self.findings, 3, '; ')}."
        )

    def json(self) -> dict[str, object]:
        cases = [
            {"shape": each.shape, "metric": each.metric.name, "speedup": each.speedup}
            for each in self.findings
        ]
        return {"line": self.rule.line, "reason": self.rule.reason, "cases": cases}


class Gate(NamedTuple):
    #: A sentence for each kind of thing that fails it.
    failures: Sequence[str] = ()
    doubts: Sequence[str] = ()
    accepted: Sequence[Acceptance] = ()
    #: The rules that accepted nothing.
    idle_rules: Sequence[Rule] = ()

    @property
    def passes(self) -> bool:
        return not self.failures and not self.doubts

    @property
    def notes(self) -> list[str]:
        idle = [f"The rule at {rule} ({rule.reason}) matches nothing." for rule in self.idle_rules]
        return [*map(str, self.accepted), *idle]


def apply_rules(
    findings: Iterable[Finding],
    rules: Sequence[Rule],
    failures: Sequence[str],
    doubts: Sequence[str],
) -> Gate:
    """`failures` are those of the whole, which no rule can accept."""

    def accepting_rule(finding: Finding) -> Rule | None:
        return next((rule for rule in rules if finding.is_allowed_by(rule)), None)

    by_rule = group_by(findings, accepting_rule)
    sentences = [
        f"{plural(len(own), 'case')} {fault}: {listing(own, 3, '; ')}."
        for fault, own in group_by(by_rule.get(None, ()), lambda each: each.fault).items()
    ]
    return Gate(
        failures=[*sentences, *failures],
        doubts=doubts,
        accepted=[Acceptance(rule, by_rule[rule]) for rule in rules if rule in by_rule],
        idle_rules=[rule for rule in rules if rule not in by_rule],
    )
