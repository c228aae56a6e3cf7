"""The title, one line of subtitle and two of footer, so that a figure pasted alone explains itself.

There is often more to say than fits, so each sentence has a rank. The report has all the caveats.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from ..._analysis.case import owners_of
from ..._analysis.comparison import Comparison
from ..._analysis.history.history import History
from ..._analysis.ranking import Contests, merit
from ..._analysis.rivals import compare_each, declared_baselines
from ..._analysis.roofline import Roofline
from ..._analysis.tuning import Tuning
from ..._collections import group_by, unique
from ..._model.breakdown import Breakdown
from ..._model.dim_kinds import (
    DimKind,
    describes_problem,
    is_computed,
    is_device,
    is_placeholder,
    is_setting,
    is_size,
    kind_of,
)
from ..._model.enums import CHANGED
from ..._model.measurement import Measurement, describe_statistic
from ..._model.names import customary_baselines
from ..._model.results import Results
from ..._model.row import Row, devices_of, fixed_dims, independent_dims, timers_of, varying_dims
from ..._style import current_style
from ..._wording.labels import declared_value_label, label
from ..._wording.text import (
    and_list,
    duration,
    label_listing,
    listing,
    looks_like_a_path,
    plural,
    ratio,
    setting_label,
    shorten,
    speaks_for_itself,
)
from ..plotted import Data, Plotted, merge_panels, rows_in
from .lettering import literal_text, text_width, wrap_text
from .names import plain_name
from .page_size import FOOTER_SIZE, TEXT_SIZE
from .theme import WIDTH_INCHES
from .titles import Title, case_labels, kernel_dim, kernel_name

_SEPARATOR = "  ·  "
_FOOTER_LINES = 2
_MAX_FACT_LENGTH = 100
_MAX_VALUE_LENGTH = 60
_MAX_RECORDED = 2
#: A longer text that only some implementations have is a remark on them, such as a kernel's name.
_MAX_SETTING_LENGTH = 10
_IDENTIFIER = re.compile(r"(?i)version=|=v?\d+\.\d+\.\d|=[/~]|[0-9a-f]{12}")
#: A little less than the page has, in inches.
_WIDTH = WIDTH_INCHES - 0.5


class Captions(NamedTuple):
    """All escaped for matplotlib."""

    title: str
    subtitle: str
    footer: str


def write_captions(
    title: Title, plotted: Sequence[Plotted], placed_dims: set[str], key: Sequence[str]
) -> Captions:
    """`placed_dims` have an axis, colours or panels. `key` has a sentence for each kind of mark."""
    style = current_style()
    datasets = [whole.data for whole in merge_panels(plotted)]
    rows = rows_in(panel.data for panel in plotted)

    heading = title.about(kernel_name(rows)) if style.title is None else style.title
    if style.title is None and style.kernel is None and not title.is_whole:
        placed_dims = placed_dims | {kernel_dim(rows) or ""}
    subtitle, left_over = _subtitle(datasets, list(_fixed_dim_facts(rows, placed_dims)))

    footer = style.footer
    if footer is None:
        unplaced = [
            dim for dim in varying_dims(rows) if dim not in placed_dims and _is_worth_naming(dim)
        ]
        footer = _footer(datasets, left_over, key, unplaced)
    return Captions(
        title=literal_text(heading),
        subtitle=literal_text(subtitle if style.subtitle is None else style.subtitle, 1200),
        footer=literal_text(footer, 1200),
    )


def _is_worth_naming(dim: str) -> bool:
    """A description or a remark says nothing that the names on the figure do not."""
    return (is_size(dim) or is_setting(dim)) and not is_computed(dim)


def _subtitle(datasets: list[Data], fixed: list[str]) -> tuple[str, list[str]]:
    """Also returns the fixed dimensions that it has no room for."""
    findings = [""]
    direction = []
    match [data for data in datasets if isinstance(data, Comparison)], datasets:
        case [comparison], _ if weighted := comparison.weighted:
            times = f"from {duration(weighted.before_us)} to {duration(weighted.after_us)}"
            by_calls = f"by calls {ratio(weighted.speedup)}, {times}"
            findings = [f"{by_calls}; geomean {comparison.describe_geomean()}"]
        case [comparison], _ if comparison.geomean_of_groups:
            group = label(comparison.group)
            equal = f"{ratio(comparison.geomean_of_groups)} with each {group} weighed equally"
            findings = [f"geomean {comparison.describe_geomean()}, and {equal}"]
        case _, [Tuning(geomean=float() as gain)]:
            findings = [f"geomean {ratio(gain)} over the default"]
        case [comparison], _ if len(comparison.cases) > 1:
            geomean = f"geomean {comparison.describe_geomean()}"
            worst = comparison.worst
            assert worst, "There are cases."
            finding = f"{geomean}, worst {ratio(worst.speedup)}"
            for dims in (independent_dims(comparison.rows), comparison.naming_dims):
                findings.insert(0, f"{finding} at {case_labels([worst], dims)[0]}")
            findings[-1] = finding
        case [Comparison(cases=[case]) as comparison], [_] if case.metric.is_speed:
            findings = [f"speedup {comparison.describe_geomean()}"]
        case _, [History() as history]:
            steps = plural(len(history.steps), "step") if history.steps else "no step"
            if history.drifts:
                steps += f" and {plural(len(history.drifts), 'slow drift')}"
            findings = [f"{steps} in {plural(len(history.runs), 'run')}"]
        case _, [Results(metrics=[metric]) as results]:
            direction = [f"{metric.better} is better"]
            findings = [_lead_of_the_best(results), ""]
        case _, [Results(metrics=[metric]) as results, *_] if lead := _lead_of_the_best(results):
            findings = [f"{lead}, in {metric.label}", ""]

    for kept in range(len(fixed), -1, -1):
        for finding in findings:
            text = _SEPARATOR.join(filter(None, [finding, ", ".join(fixed[:kept]), *direction]))
            if text_width(" ".join(text.split()), TEXT_SIZE) <= _WIDTH:
                return text, fixed[kept:]
    return findings[-1], fixed


def _lead_of_the_best(results: Results) -> str:
    """Of one case, as for a model end to end. Empty where a baseline is the best."""
    valid = [row for row in results.rows if row.ok and row.metric.is_speed]
    if len(valid) < 2 or len(results.rows) > len(results.impls):
        return ""
    best = max(valid, key=merit).impl
    impls = results.impls
    baselines = declared_baselines(impls) or customary_baselines(impls)[:2]
    if best in baselines:
        return ""

    gains = []
    for baseline in baselines:
        for comparison in compare_each(results, baseline, [best], None):
            for case in comparison.cases:
                doubt = "" if case.verdict in CHANGED else " (no clear change)"
                gains.append(f"{ratio(case.speedup)} over {label(baseline)}{doubt}")
    return f"{label(best)}: {and_list(gains)}" if gains else ""


def _fixed_dim_facts(rows: Sequence[Row], placed_dims: set[str]) -> Iterator[str]:
    # Where there is no room for all, the problem's sizes matter more than a library's version.
    fixed = sorted(fixed_dims(rows).items(), key=lambda item: not describes_problem(item[0]))
    # A file that records many facts about its run has them in the report's set-up.
    recorded = [dim for dim, _ in fixed if _only_records_the_run(dim)]
    for dim, value in fixed:
        if len(recorded) > _MAX_RECORDED and dim in recorded:
            continue
        is_in_footer = is_device(dim) and value in devices_of(rows)
        if dim in placed_dims or is_in_footer or _is_bookkeeping(dim, value):
            continue
        is_named = is_placeholder(dim) and speaks_for_itself(value)
        needs_no_name = dim == "table" or is_named or str(value).startswith("{")
        if needs_no_name and not declared_value_label(dim, value):
            fact = shorten(plain_name(value), 90)
        else:
            fact = shorten(plain_name(setting_label(dim, value)), 60)

        # A setting that only some implementations have says whose it is.
        if not (owners := owners_of(dim, rows)):
            yield fact
        elif len(str(value)) <= _MAX_SETTING_LENGTH:
            yield f"{fact} ({label_listing(owners, 2)})"


def _only_records_the_run(dim: str) -> bool:
    return DimKind.CONSTANT in kind_of(dim) and not describes_problem(dim) and not is_device(dim)


def _is_bookkeeping(dim: str, value: object) -> bool:
    """A commit, a date, a version, a path or a long identifier belongs in the report's set-up."""
    if declared_value_label(dim, value):
        return False
    if looks_like_a_path(str(value)) or len(str(value)) > _MAX_VALUE_LENGTH:
        return DimKind.CONSTANT in kind_of(dim)
    if describes_problem(dim):
        return False
    is_about_the_run = kind_of(dim) & (DimKind.COMMIT | DimKind.DATE | DimKind.COMPUTED)
    return bool(is_about_the_run or _IDENTIFIER.search(f"{dim}={value}"))


def _footer(
    datasets: list[Data], fixed: list[str], key: Sequence[str], unplaced_dims: list[str]
) -> str:
    notes = unique(chain.from_iterable(data.caveats for data in datasets))
    # Panels repeat each other's notes with other counts, so the first of a kind speaks for it.
    grave_kinds = group_by((note for note in notes if note.is_grave), attrgetter("kind")).values()
    grave = [alike[0].brief for alike in grave_kinds]
    # Of several comparisons, a lesser note that differs would not say which it is about.
    briefs = group_by(
        (note for note in notes if note.brief and not note.is_grave), attrgetter("kind")
    ).values()
    lesser = [alike[0].brief for alike in briefs if len({note.brief for note in alike}) == 1]

    sentences = [*grave, *key]
    if fixed:
        sentences.insert(0, f"{listing(fixed, max(110 // max(map(len, fixed)), 1))}.")
    if unplaced_dims:
        sentences.append(f"The cases also differ in {label_listing(unplaced_dims, 3)}.")
    sentences += lesser

    def fits(text: str) -> bool:
        return len(wrap_text(text, FOOTER_SIZE, _WIDTH)) <= _FOOTER_LINES

    setup = _setup(datasets)
    footer = f"{setup}." if setup else ""
    if fits(whole := " ".join([footer, *sentences]).strip()):
        return whole
    ending = " More in the report."
    for sentence in sentences:
        if fits(f"{footer} {sentence}{ending}"):
            footer += f" {sentence}"
    return footer + ending


def _setup(datasets: list[Data]) -> str:
    """The device, the timer and the statistic."""
    timings: list[Measurement] = []
    statistics = []
    for data in datasets:
        if isinstance(data, Results):
            timings += [row for row in data.rows if not row.metric.is_error]
        elif isinstance(data, Comparison | Contests | Roofline | History):
            timings += data.measurements
        elif isinstance(data, Breakdown):
            statistics.append(data.statistic)

    rows = rows_in(datasets)
    facts = [
        listing(devices_of(timings or rows), 3),
        listing(timers_of(rows)),
        describe_statistic(timings),
        *unique(statistics),
    ]
    # A fact is given whole or not at all.
    text = _SEPARATOR.join(fact for fact in facts if 0 < len(fact) <= _MAX_FACT_LENGTH)
    return text if facts[0] or facts[1] else text[:1].upper() + text[1:]
