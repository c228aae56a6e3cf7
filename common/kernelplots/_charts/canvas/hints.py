"""What a web page says of the cell or point under the pointer, and where on the picture that is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes

from ..._analysis.case import Case
from ..._analysis.comparison import Comparison
from ..._analysis.history.history import History, Series
from ..._analysis.history.runs import short_hashes
from ..._analysis.ranking import Contest
from ..._analysis.rivals import baselines_first, compare_each
from ..._analysis.roofline import Point
from ..._collections import unique
from ..._model.enums import Verdict
from ..._model.measurement import Measurement
from ..._model.results import Results
from ..._model.shape import Shape, SplitSettings
from ..._wording.labels import label
from ..._wording.text import (
    amount,
    label_listing,
    number,
    percent,
    ratio,
    ratio_range,
    shape_label,
    shorten,
)
from ..plotted import Plotted

_MAX_CONTENDERS = 8


class Visit(NamedTuple):
    """One series in one run."""

    history: History
    series: Series
    position: int


#: Text stands for a mark that has nothing more to say than its label.
Subject = Case | Measurement | Contest | Point | Visit | str
Facts = list[tuple[str, str]]


class Mark(NamedTuple):
    ax: Axes
    #: In the coordinates of its data. A cell is one unit wide and high.
    x: float
    y: float
    subject: Subject
    is_cell: bool
    #: With its `impl`, where it has one. It is what a note finds the mark by.
    shape: Shape


class Hint(NamedTuple):
    mark: Mark
    heading: str
    facts: Facts


class Spot(NamedTuple):
    """A hint on the finished picture."""

    #: Its centre and size, as shares of the picture from the top left. A point has no size.
    x: float
    y: float
    width: float
    height: float
    heading: str
    facts: Facts


def shape_of(subject: Subject) -> Shape:
    if isinstance(subject, Measurement | Point):
        return Shape({"impl": subject.impl, **subject.shape})
    if isinstance(subject, Visit):
        run = subject.history.runs[subject.position]
        return Shape({"impl": subject.series.impl, **subject.series.shape, "run": run.name})
    return Shape() if isinstance(subject, str) else subject.shape


def write_hints(marks: Sequence[Mark], plotted: Sequence[Plotted]) -> list[Hint]:
    cases = _cases_by_samples(plotted) if marks else {}
    hints = []
    for mark in marks:
        subject = mark.subject
        if isinstance(subject, Measurement):
            hints.append(Hint(mark, *_describe_measurement(subject, cases.get(id(subject.runs)))))
        else:
            hints.append(Hint(mark, *_describe(subject)))
    return hints


def locate(hints: Sequence[Hint]) -> list[Spot]:
    """Once the figure is drawn. A mark beyond its axes, as on a cut bar, lies at their edge."""
    spots = []
    for (ax, x, y, _, is_cell, _), heading, facts in hints:
        if math.isnan(x) or math.isnan(y) or not ax.get_visible():
            continue
        page, box = ax.figure.bbox, ax.bbox
        (left, bottom), (right, top) = ax.transData.transform([(x, y), (x + 1, y + 1)]).tolist()
        width, height = (abs(right - left), abs(top - bottom)) if is_cell else (0, 0)
        left, bottom = min(max(left, box.x0), box.x1), min(max(bottom, box.y0), box.y1)
        shares = (
            left / page.width,
            1 - bottom / page.height,
            width / page.width,
            height / page.height,
        )
        x, y, width, height = (round(float(share), 4) for share in shares)
        spots.append(Spot(x, y, width, height, heading, facts))
    return spots


def _cases_by_samples(plotted: Sequence[Plotted]) -> dict[int, Case]:
    """A chart may copy a measurement to rename it, but never copies its samples."""
    cases = {}
    for data, baseline, _ in plotted:
        comparisons = [data] if isinstance(data, Comparison) else []
        if isinstance(data, Results) and not data.metrics[0].is_error:
            first, *others = baselines_first(data, baseline)
            comparisons = compare_each(data, first, others, data.metrics[0].name)
        for comparison in comparisons:
            for case in comparison.rows:
                if case.candidate:
                    cases[id(case.candidate.runs)] = case
                # Of several candidates, none speaks for the baseline's own point.
                if case.baseline and len(comparisons) == 1 and case.baseline.shape == case.shape:
                    cases[id(case.baseline.runs)] = case
    return cases


def _describe(subject: Case | Contest | Point | Visit | str) -> tuple[str, Facts]:
    if isinstance(subject, Case):
        return _heading(subject.shape), _case_facts(subject)
    if isinstance(subject, Contest):
        return _heading(subject.shape), _contest_facts(subject)
    if isinstance(subject, Point):
        return _heading(subject.shape), _point_facts(subject)
    if isinstance(subject, Visit):
        return _heading(subject.series.shape.without(["impl"])), _visit_facts(subject)
    return subject, []


def _describe_measurement(row: Measurement, case: Case | None) -> tuple[str, Facts]:
    facts = _case_facts(case) if case else [(label(row.impl), _value(row))]
    if row.ok and row.band:
        low, high = (amount(end, row.metric.unit) for end in row.band)
        facts.append((f"Spread of {label(row.impl)}" if case else "Spread", f"{low} to {high}"))
    return _heading(row.shape), facts


def _heading(shape: Shape) -> str:
    dims = [dim for dim, value in shape.items() if not isinstance(value, SplitSettings)]
    return shorten(shape_label(shape, dims), 240)


def _value(row: Measurement) -> str:
    if row.failure:
        return shorten(row.failure_text, 128)
    value = amount(row.value, row.metric.unit)
    return f"{value}, wrong: {row.wrong}" if row.wrong else value


def _case_facts(case: Case) -> Facts:
    facts = [(label(side.impl), _value(side)) for side in case.sides if side]
    if not case.is_compared:
        return [*facts, ("Verdict", case.reason or case.verdict)]

    words = case.metric.words
    verdicts = {
        Verdict.FASTER: words.gain,
        Verdict.SLOWER: words.loss,
        Verdict.SAME: "within noise" if case.is_within_noise else "under the threshold",
    }
    interval = ratio_range(case.low, case.high) if case.low and case.high else "not measured"
    facts += [
        (words.name, ratio(case.speedup)),
        ("Interval", interval),
        ("Verdict", verdicts.get(case.verdict, case.verdict)),
    ]
    if case.warning:
        facts.append(("Warning", case.warning))
    return facts


def _contest_facts(contest: Contest) -> Facts:
    names = unique([*contest.shares, *contest.measurements])[:_MAX_CONTENDERS]
    facts = [(label(name), _value(contest.measurements[name])) for name in names]
    facts.append(("Winner", label(contest.winner) if contest.winner else "none"))
    if contest.tied:
        facts.append(("Tied with it", label_listing(contest.tied, 4)))
    return facts


def _point_facts(point: Point) -> Facts:
    facts = [
        (label(point.impl), _value(point.timing)),
        ("Throughput", amount(point.tflops, "TFLOP/s")),
        ("Bandwidth", amount(point.gbs, "GB/s")),
        ("FLOPs a byte", number(point.intensity)),
    ]
    if point.share_of_roof:
        facts.append(("Share of the roof", percent(point.share_of_roof)))
    return facts


def _visit_facts(visit: Visit) -> Facts:
    history, series, position = visit
    run = history.runs[position]
    facts = [("Run", str(run))]
    if run.date:
        facts.append(("Date", f"{run.date:%Y-%m-%d %H:%M}".removesuffix(" 00:00")))
    if run.commit:
        facts.append(("Commit", short_hashes(run.commit)))
    facts.append((label(series.impl), _value(series.measurements[position])))
    if position in series.levels:
        facts.append(("Level", amount(series.levels[position], history.metric.unit)))
    for step in series.steps:
        if step.position == position:
            name = "Step of the machine" if step.is_machine else "Step"
            facts.append((name, f"{ratio(step.speedup)}, in {step.range}"))
    if series.regression and position == len(history.runs) - 1:
        facts.append(("Verdict", "a regression"))
    return facts
