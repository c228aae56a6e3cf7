"""The subtitle and footer, which let a figure that is pasted alone explain itself."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..._analysis.comparison import Comparison
from ..._collections import unique
from ..._model.breakdown import Breakdown
from ..._model.dimension import fixed_dims, varying_dims
from ..._model.measurement import Measurement, describe_statistic
from ..._model.names import is_device
from ..._model.results import Results
from ..._model.row import Row, devices_of, timers_of, values_of
from ..._wording.text import listing, plural, shorten
from ..plotted import Data, Plotted, merge_panels, rows_in
from .lettering import literal_text
from .titles import Title

_MAX_NOTES = 4
_SEPARATOR = "  ·  "


class Captions(NamedTuple):
    """All escaped for matplotlib."""

    title: str
    subtitle: str
    #: Paragraphs.
    footer: list[str]


def write_captions(
    title: Title, plotted: Sequence[Plotted], placed_dims: set[str], key: Sequence[str]
) -> Captions:
    """`placed_dims` have an axis, colours or panels. `key` has a sentence for each kind of mark."""
    datasets = [whole.data for whole in merge_panels(plotted)]
    rows = rows_in(panel.data for panel in plotted)

    facts = [*_fixed_dim_facts(rows, placed_dims), *_following_dim_facts(rows, placed_dims)]
    match datasets:
        case [Comparison() as comparison] if len(comparison.cases) > 1:
            worst = comparison.describe_case(comparison.worst)
            facts.insert(0, f"geomean {comparison.describe_geomean()}, worst {worst}")
        case [Results(metrics=[metric])]:
            facts.append(f"{metric.better} is better")

    footer = [" ".join(key), _setup(datasets), _caveats(datasets)]
    return Captions(
        title=literal_text(title),
        subtitle=literal_text(_SEPARATOR.join(facts), 420),
        footer=[literal_text(paragraph, 1200) for paragraph in footer if paragraph],
    )


def _fixed_dim_facts(rows: Sequence[Row], placed_dims: set[str]) -> Iterator[str]:
    for dim, value in fixed_dims(rows).items():
        is_in_footer = is_device(dim) and value in devices_of(rows)
        if dim in placed_dims or is_in_footer:
            continue
        fact = f"{dim}={shorten(str(value), 60)}"

        # A setting that only some implementations have says whose it is.
        having = [row for row in rows if dim in row.shape]
        owners = unique(row.impl for row in having if isinstance(row, Measurement))
        if owners and len(having) < len(rows):
            fact += f" ({listing(owners, 2)})"
        yield fact


def _following_dim_facts(rows: Sequence[Row], placed_dims: set[str]) -> Iterator[str]:
    """A dimension that varies without a place of its own follows from those that have one."""
    for dim in varying_dims(rows):
        if dim in placed_dims:
            continue
        equal_dims = [other for other in sorted(placed_dims) if _always_equal(rows, dim, other)]
        if equal_dims:
            yield f"{dim} = {equal_dims[0]}"
        else:
            yield f"{dim} varies ({listing(values_of(rows, dim), 4)})"


def _always_equal(rows: Sequence[Row], first: str, second: str) -> bool:
    return all(row.shape.get(first) == row.shape.get(second) for row in rows)


def _setup(datasets: list[Data]) -> str:
    """The device, the timer and the statistic."""
    timings: list[Measurement] = []
    statistics = []
    for data in datasets:
        if isinstance(data, Results):
            timings += [row for row in data.rows if not row.metric.is_error]
        elif isinstance(data, Comparison):
            timings += data.measurements
        elif isinstance(data, Breakdown):
            statistics.append(data.statistic)

    rows = rows_in(datasets)
    facts = [
        listing(devices_of(timings or rows), 3) or "Device not recorded",
        listing(timers_of(rows)),
        describe_statistic(timings),
        *unique(statistics),
    ]
    return _SEPARATOR.join(filter(None, facts))


def _caveats(datasets: list[Data]) -> str:
    notes = unique(chain.from_iterable(data.notes for data in datasets))
    sentences = [shorten(note, 240) for note in notes[:_MAX_NOTES]]
    if len(notes) > _MAX_NOTES:
        more = plural(len(notes) - _MAX_NOTES, "more note")
        sentences.append(f"The text with this figure has {more}.")
    return " ".join(sentences)
