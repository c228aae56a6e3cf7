"""What charts call themselves and their axes."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from ..._analysis.case import is_share
from ..._analysis.comparison import Comparison
from ..._analysis.rivals import baselines_first
from ..._collections import unique
from ..._files import data_stem
from ..._model.dim_kinds import names_kernel
from ..._model.enums import MetricKind
from ..._model.metric import Metric
from ..._model.names import UNNAMED
from ..._model.results import Results
from ..._model.row import Row, fixed_dims, independent_dims, origins_of, values_of
from ..._model.shape import Shape
from ..._style import current_style, in_asked_order
from ..._wording.labels import label
from ..._wording.text import and_list, are_names, shape_label, shorten, value_label
from ..plotted import Plotted, rows_in
from .lettering import BOLD_WIDTH, text_width
from .names import distinct_labels, plain_name
from .page_size import TITLE_SIZE
from .settings import current_settings
from .theme import WIDTH_INCHES

#: Implementations are named in a title if that takes no more characters than this.
_MAX_NAMES_LENGTH = 36
_MAX_CASE_LABEL_LENGTH = 56
_MAX_NAMED_QUANTITIES = 4
#: The words of a file's name that say nothing about the kernel.
_GENERIC_WORD = re.compile(
    r"(?i)\d+|.|results?|data|bench(mark)?s?|out(put)?|timings?|times|perf(ormance)?|readme|log"
    r"|before|after|old|new|base(line)?|main|runs?\d*|test|table|summary|trace|profile|all|stdin"
)


class Title(NamedTuple):
    """`Runtime` of `torch and mine`, then ` against N`."""

    quantity: str
    subject: str = ""
    #: With its leading space or punctuation.
    ending: str = ""
    #: Whether it is the author's own, and so takes no kernel's name.
    is_whole: bool = False
    #: Whether a legend repeats the subject, which may then go to keep the title on one line.
    has_legend: bool = False

    def __str__(self) -> str:
        if not self.subject:
            return self.quantity + self.ending
        return f"{self.quantity} of {self.subject}{self.ending}"

    def about(self, kernel: str) -> str:
        text = str(self)
        if not kernel or self.is_whole or not text:
            return text or kernel
        text = f"{kernel}: {_in_mid_sentence(text) if self.quantity else text}"
        is_long = text_width(text, TITLE_SIZE * BOLD_WIDTH) > WIDTH_INCHES - 0.35
        if is_long and self.subject and self.has_legend:
            return self._replace(subject="").about(kernel)
        return text


def results_title(results: Results, ending: str = "") -> Title:
    """For results of one metric."""
    names = and_list([plain_name(label(impl)) for impl in in_asked_order(results.impls)])
    if names == UNNAMED or len(names) > _MAX_NAMES_LENGTH:
        names = ""
    return Title(results.metrics[0].title, names, ending, has_legend=len(results.impls) > 1)


def speedup_title(comparison: Comparison) -> Title:
    metric = comparison.metric
    if is_share(comparison.rows):
        return Title("", ending="{} as a share of {}'s speed".format(*side_labels(comparison)))
    # `fwd time` must be told from `bwd time`, and a gain in bandwidth from one in time.
    is_plain = metric.name in (metric.kind, metric.unit)
    is_obvious = is_plain and (metric.kind is MetricKind.TIME or not metric.is_speed)
    ending = "" if is_obvious else f", in {metric.label}"
    return Title(metric.words.name, " over ".join(side_labels(comparison)), ending)


def side_labels(comparison: Comparison, limit: int = 44) -> list[str]:
    """The candidate's, then the baseline's."""
    return distinct_labels([label(comparison.candidate), label(comparison.baseline)], limit)


def mixed_title(titles: Sequence[Title], plotted: Sequence[Plotted]) -> Title:
    """For different charts side by side: who is compared, as the panels say in what."""
    impls: list[str] = []
    for data, *_ in plotted:
        if isinstance(data, Comparison):
            impls += [data.baseline, data.candidate]
        elif isinstance(data, Results):
            impls += baselines_first(data)
    names = [plain_name(label(impl)) for impl in unique(impls)]
    if len(names) > 1 and len("".join(names)) <= 1.5 * _MAX_NAMES_LENGTH:
        return Title("", ending=f"{and_list(names[1:])} against {names[0]}")
    first, *others = unique(title.quantity for title in titles) or [""]
    if len(others) >= _MAX_NAMED_QUANTITIES:
        return Title(f"{first} and {len(others)} other metrics")
    return Title(and_list([first, *map(_in_mid_sentence, others)]))


def panel_name(title: Title, plotted: Sequence[Plotted]) -> str:
    """The figure's title and legend say who is shown, but a speedup must name its own baseline."""
    data = plotted[0].data
    if isinstance(data, Comparison) and title.subject == speedup_title(data).subject != "":
        return f"{title.quantity} over {side_labels(data, 24)[1]}{title.ending}"
    return str(title._replace(subject=""))


def what_sets_apart(own: Sequence[Plotted], everything: Sequence[Plotted]) -> tuple[list[str], str]:
    """The dimensions that one chart holds fixed and others do not, and the first two in words."""
    common = fixed_dims(rows_in(each.data for each in everything))
    fixed = fixed_dims(rows_in(each.data for each in own))
    dims = [dim for dim in fixed if dim not in common]
    return dims, shape_label(fixed, dims[:2])


def _in_mid_sentence(text: str) -> str:
    """`Runtime` loses its capital, whereas `MMLU` keeps them."""
    return text[0].lower() + text[1:] if text.partition(" ")[0].istitle() else text


def kernel_dim(rows: Sequence[Row]) -> str | None:
    """A dimension that names the one kernel which all the rows are of."""
    for dim, value in fixed_dims(rows).items():
        if names_kernel(dim) and isinstance(value, str) and all(dim in row.shape for row in rows):
            return dim
    return None


def kernel_name(rows: Sequence[Row]) -> str:
    """The author's word for it, or else the data's, the experiment's or the file's."""
    if (declared := current_style().kernel) is not None:
        return declared
    if dim := kernel_dim(rows):
        return shorten(plain_name(label(rows[0].shape[dim])), 48)
    if current_settings().kernel:
        return current_settings().kernel

    # Of `softmax_before.csv` and `softmax_after.csv`, what they share.
    stems = [
        data_stem(PurePath(origin.file))
        for origin in origins_of(rows)
        if PurePath(origin.file).suffix
    ]
    words = [re.split(r"[\s_-]+", stem) for stem in stems]
    shared = [word for word in words[0] if all(word in own for own in words)] if words else []
    return shorten(" ".join(word for word in shared if not _GENERIC_WORD.fullmatch(word)), 40)


def axis_label(metric: Metric) -> str:
    # Times and shares carry their unit on each tick.
    if metric.unit in ("µs", "%", "") or metric.unit in metric.title:
        return metric.title
    return f"{metric.title} ({metric.unit})"


def case_labels(rows: Sequence[Row], dims: Sequence[str]) -> list[str]:
    """Long labels keep only what tells them apart."""
    named = {dim for dim in dims if are_names(values_of(rows, dim))}
    labels = [_case_label(row.shape, dims, named) for row in rows]
    if max(map(len, labels), default=0) <= _MAX_CASE_LABEL_LENGTH:
        return labels
    independent = independent_dims(rows)
    # A shape may tell a case apart, but only its kernel's name says what it is.
    kept = unique([*filter(names_kernel, dims), *independent])
    short = [_case_label(row.shape, kept, named) for row in rows]
    is_everywhere = all(dim in row.shape for dim in independent for row in rows)
    return short if is_everywhere else labels


def _case_label(shape: Shape, dims: Sequence[str], named: set[str]) -> str:
    if dims:
        shape = shape.only(dims)
    parts = [value_label(dim, value, is_name=dim in named) for dim, value in shape.items()]
    return ", ".join(map(plain_name, parts))
