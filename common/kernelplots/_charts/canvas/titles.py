"""What charts call themselves and their axes."""

from collections.abc import Sequence
from typing import NamedTuple

from ..._analysis.comparison import Comparison
from ..._model.dimension import independent_dims
from ..._model.enums import MetricKind
from ..._model.metric import Metric
from ..._model.names import UNNAMED
from ..._model.results import Results
from ..._model.row import Row
from ..._model.shape import Shape
from ..._wording.text import value_label

#: Implementations are named in a title if that takes no more characters than this.
_MAX_NAMES_LENGTH = 42
_MAX_CASE_LABEL_LENGTH = 56


class Title(NamedTuple):
    """`Runtime` of `torch and mine`, then ` against N`."""

    quantity: str
    subject: str = ""
    #: With its leading space or punctuation.
    ending: str = ""

    def __str__(self) -> str:
        if not self.subject:
            return self.quantity + self.ending
        return f"{self.quantity} of {self.subject}{self.ending}"


def results_title(results: Results, ending: str = "") -> Title:
    """For results of one metric."""
    *others, last = results.impls
    names = f"{', '.join(others)} and {last}" if others else last
    if len(names) > _MAX_NAMES_LENGTH or names == UNNAMED:
        names = ""
    return Title(results.metrics[0].title, names, ending)


def speedup_title(comparison: Comparison) -> Title:
    quantity = "Memory saving" if comparison.metric.kind is MetricKind.MEMORY else "Speedup"
    return Title(quantity, f"{comparison.candidate} over {comparison.baseline}")


def axis_label(metric: Metric) -> str:
    # Times carry their unit on each tick.
    if metric.unit in ("µs", ""):
        return metric.title
    return f"{metric.title} ({metric.unit})"


def case_labels(rows: Sequence[Row], dims: Sequence[str]) -> list[str]:
    """Long labels keep only what tells them apart."""
    labels = [_case_label(row.shape, dims) for row in rows]
    if max(map(len, labels), default=0) <= _MAX_CASE_LABEL_LENGTH:
        return labels
    independent = independent_dims(rows)
    return [_case_label(row.shape, independent) for row in rows]


def _case_label(shape: Shape, dims: Sequence[str]) -> str:
    if dims:
        shape = shape.only(dims)
    return ", ".join(value_label(dim, value) for dim, value in shape.items())
