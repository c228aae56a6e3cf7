"""Results: the validated, immutable table that every reader produces."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self, Unpack

from .._errors import InputError
from .._wording.text import listing, plural, shape_label
from .measurement import Measurement, combine
from .metric import Metric, choose_metric
from .names import find_name
from .shaped import Dataset, Value, dims_of, group_by, key_of, varying_dims

if TYPE_CHECKING:
    import pandas as pd

    from .._roles import Roles

_KINDS_BY_PREFERENCE = ("time", "cycles", "compute", "bandwidth", "rate", "other", "memory")
_SYNONYMS = {
    "latency": "time",
    "duration": "time",
    "runtime": "time",
    "speed": "time",
    "bw": "bandwidth",
}


@dataclass(frozen=True, eq=False)
class Results(Dataset[Measurement]):
    """Measurements by implementation, shape and metric. Get them from `read`, a `Source` or `from_frame`."""

    #: The implementation that the file's format, or the order of its columns, suggests as the baseline.
    suggested_baseline: str | None = field(default=None, repr=False, kw_only=True)
    #: What to call these results when they are one side of a before-and-after comparison.
    label: str = field(default="", repr=False, kw_only=True)

    @cached_property
    def impls(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(row.impl for row in self.rows))

    @cached_property
    def metrics(self) -> tuple[Metric, ...]:
        return tuple({row.metric.name: row.metric for row in self.rows}.values())

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.recorded_notes, *row_notes(self.rows))

    def reduce(
        self, *dims: str, keep: Literal["best", "worst"] = "best", metric: str | None = None
    ) -> Self:
        """Remove dimensions by keeping each implementation's best (or worst) value of them, and say so."""
        if keep not in ("best", "worst"):
            raise InputError(f"keep={keep!r} is not a way to reduce. Use 'best' or 'worst'.")
        gone = [self.resolve_dim(dim) for dim in dims]
        rest = tuple(dim for dim in self.dims if dim not in gone)
        chosen = self.choose_metric(metric)
        sign = -1 if chosen.higher_is_better == (keep == "best") else 1
        groups = group_by(self.rows_of(chosen), lambda row: (row.impl, key_of(row.shape, rest)))
        winners = [
            min(rows, key=lambda row: (not row.ok, sign * row.value)) for rows in groups.values()
        ]
        kept = {self.case_key(row) for row in winners}
        rows = tuple(
            row._replace(shape={dim: row.shape[dim] for dim in rest if dim in row.shape})
            for row in self.rows
            if self.case_key(row) in kept
        )
        note = f"Each case shows its {keep} {' and '.join(gone)}, picked after measuring."
        return replace(self, rows=rows, dims=rest, recorded_notes=(*self.recorded_notes, note))

    # The two methods below import against the flow of data, so that pandas has one door and is loaded only there.

    def to_frame(self) -> "pd.DataFrame":
        """A long table with a row for each sample, summary or failure, which `from_frame` reads back."""
        from .._readers.frames import to_frame

        return to_frame(self)

    @classmethod
    def from_frame(cls, frame: "pd.DataFrame", **roles: Unpack["Roles"]) -> "Results":
        """Read a wide or long DataFrame by the same rules as a CSV."""
        from .._readers.frames import from_frame

        return from_frame(frame, **roles)

    def values(self, dim: str) -> list[Value]:
        return [*self.impls] if dim == "impl" else super().values(dim)

    def value_of(self, row: Measurement, dim: str) -> Value | None:
        return row.impl if dim == "impl" else row.shape.get(dim)

    def resolve_dim(self, name: str) -> str:
        return "impl" if name.casefold() == "impl" else super().resolve_dim(name)

    def narrow(self, dim: str, values: Collection[Value | None]) -> Self:
        # An implementation without this setting, such as torch beside a tuned kernel, belongs to every value of it.
        concerned = {row.impl for row in self.rows if self.value_of(row, dim) is not None}
        rows = tuple(
            row
            for row in self.rows
            if row.impl not in concerned or self.value_of(row, dim) in values
        )
        return replace(self, rows=rows)

    def case_key(self, row: Measurement) -> tuple[str, tuple[Value | None, ...]]:
        """What the metrics of one implementation on one shape have in common."""
        return row.impl, key_of(row.shape, self.dims)

    def rows_of(self, metric: Metric) -> list[Measurement]:
        return [row for row in self.rows if row.metric.name == metric.name]

    def choose_metric(self, name: str | None) -> Metric:
        return choose_metric(self.metrics, name, self.source)


def row_notes(rows: Sequence[Measurement]) -> list[str]:
    """Count and name the measurements that failed, gave a wrong output or carry a warning."""
    notes = []
    for field_name, what in (
        ("failure", "failed"),
        ("wrong", "gave a wrong output"),
        ("warning", "had a warning"),
    ):
        found = [row for row in rows if getattr(row, field_name)]
        dims = varying_dims(rows) if found else []
        marked = {
            f"{row.impl} at {shape_label(row.shape, dims) or 'its only shape'}": getattr(
                row, field_name
            )
            for row in found
        }
        if marked:
            examples = listing((f"{label} ({reason})" for label, reason in marked.items()), 3, "; ")
            notes.append(f"{plural(len(marked), 'measurement')} {what}: {examples}.")
    return notes


def gather(
    rows: Iterable[Measurement], notes: Iterable[str] = (), baseline: str | None = None
) -> Results:
    """Make Results of loose measurements, pooling those of one implementation, shape and metric."""
    rows = list(rows)
    dims = dims_of(rows)
    spelling: dict[str, str] = {}
    groups = group_by(
        rows,
        lambda row: (
            spelling.setdefault(row.impl.casefold(), row.impl),
            row.metric.name,
            key_of(row.shape, dims),
        ),
    )
    pooled = tuple(
        repeats[0]
        if len(repeats) == 1 and repeats[0].impl == impl
        else combine(repeats)._replace(impl=impl)
        for (impl, _, _), repeats in groups.items()
    )
    return Results(
        pooled, dims, recorded_notes=tuple(dict.fromkeys(notes)), suggested_baseline=baseline
    )


def merge(parts: Sequence[Results]) -> Results:
    """Several tables or files as one."""
    if len(parts) == 1:
        return parts[0]
    aligned = [spelled_like(part, parts[0].dims) for part in parts]
    notes = [note for part in parts for note in part.recorded_notes]
    merged = gather(
        (row for part in aligned for row in part.rows), notes, parts[0].suggested_baseline
    )
    if len(merged.rows) < sum(len(part.rows) for part in parts):
        note = "Cases that occur in several files or tables are pooled as repeats."
        return replace(merged, recorded_notes=tuple(dict.fromkeys((*merged.recorded_notes, note))))
    return merged


def spelled_like(results: Results, dims: Sequence[str]) -> Results:
    """Rename the dimensions that differ from `dims` only in letter case."""
    free = [dim for dim in dims if dim not in results.dims]
    names = {dim: dim if dim in dims else find_name(dim, free) or dim for dim in results.dims}
    if all(old == new for old, new in names.items()):
        return results
    rows = tuple(
        row._replace(shape={names[dim]: value for dim, value in row.shape.items()})
        for row in results.rows
    )
    return replace(results, rows=rows, dims=tuple(names.values()))


def with_dims(results: Results, extra: dict[str, Value]) -> Results:
    """Add dimensions that are the same for the whole of `results`, such as those in a file's name."""
    if not extra:
        return results
    twins = {
        own: dim
        for dim in extra
        for own in results.dims
        if (own.casefold() == dim.casefold() and len(dim) > 1) or own == dim
    }
    for own, dim in twins.items():
        if results.values(own) != [extra[dim]]:
            raise InputError(
                f"{results.source}: {dim} has other values in the file than in its name. Rename the placeholder."
            )
    shape = {dim: value for dim, value in extra.items() if dim != "impl"}

    def impl(own: str) -> str:
        return (
            own
            if "impl" not in extra
            else str(extra["impl"]) + (f" {own}" if len(results.impls) > 1 else "")
        )

    rows = tuple(
        row._replace(
            impl=impl(row.impl),
            shape=shape | {k: v for k, v in row.shape.items() if k not in twins},
        )
        for row in results.rows
    )
    return replace(results, rows=rows, dims=dims_of(rows))
