"""The one gate, for comparisons, histories and experiments, and the Policy that it follows."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple

from .._collections import group_by, unique
from .._errors import InputError
from .._model.metric import Metric, metrics_called
from .._model.names import find_name
from .._model.row import Origin
from .._model.shape import Shape, find_value
from .._settings import SETTINGS_FILE, SettingsTable, settings_tables
from .._wording.text import listing, plural, ratio


@dataclass(frozen=True, eq=False)
class Rule:
    """One `[[gate]]` table."""

    #: For each dimension, the values that it is about.
    where: Mapping[str, list[object]]
    metric: str | None
    #: How many percent worse a case may get, or that it may vanish.
    allow: float | Literal["missing"]
    reason: str
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{SETTINGS_FILE}, line {self.line}"

    def is_about(self, shape: Shape, metric: Metric) -> bool:
        if self.metric and not metrics_called(self.metric, [metric]):
            return False
        for name, wanted in self.where.items():
            dim = find_name(name, list(shape))
            if dim is None or all(find_value(each, [shape[dim]]) is None for each in wanted):
                return False
        return True


@dataclass(frozen=True)
class Policy:
    #: The smallest change that counts, as a fraction. None for the default.
    threshold: float | None = None
    #: The largest error that passes. None for the file's own.
    tolerance: float | None = None
    rules: tuple[Rule, ...] = ()

    @classmethod
    def of(
        cls, threshold: float | None, tolerance: float | None, origins: Iterable[Origin] = ()
    ) -> "Policy":
        """`threshold` is in percent. The rules are those over the files of `origins`."""
        if threshold is not None and not 0 <= threshold < math.inf:
            raise InputError(
                f"The threshold is {threshold}. Give a percentage that is zero or more, such as 5."
            )

        paths = [Path(origin.file) for origin in origins]
        folders = unique(path.parent if path.is_file() else Path() for path in paths)
        tables = {
            (each.file, each.line, repr(each.entries)): each
            for folder in folders
            for each in settings_tables(folder, "gate")
        }
        fraction = None if threshold is None else threshold / 100
        return cls(fraction, tolerance, tuple(map(_rule_of, tables.values())))


def _rule_of(table: SettingsTable) -> Rule:
    table.require_known_keys(["where", "metric", "allow", "reason"])
    where, metric = table.entries.get("where", {}), table.entries.get("metric")
    allow, reason = table.entries.get("allow"), table.entries.get("reason")

    if not isinstance(reason, str) or not reason.strip():
        raise table.fault(
            "reason", "the rule gives no reason", 'Add reason = "Why it is accepted".'
        )
    is_percentage = isinstance(allow, int | float) and not isinstance(allow, bool) and allow >= 0
    if not is_percentage and allow != "missing":
        fix = 'Give the percent worse that passes, as in allow = 20, or allow = "missing".'
        raise table.fault("allow", "allow is not a percentage", fix)
    if not isinstance(where, dict):
        raise table.fault("where", "where is not a table", "Write it as where = { N = 128 }.")
    if not isinstance(metric, str | None):
        raise table.fault("metric", "metric is not text", 'Write it as metric = "memory".')

    lists = {dim: value if isinstance(value, list) else [value] for dim, value in where.items()}
    return Rule(lists, metric, table.entries["allow"], reason, table.file, table.line)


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
