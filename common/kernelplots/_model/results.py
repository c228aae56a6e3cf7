"""Results: the validated, immutable table that every reader produces."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Literal, Self

from .._collections import group_by, unique
from .._errors import InputError
from .._wording.labels import Compound
from .._wording.notes import Note, picked_after_measuring
from .._wording.text import qualified, shape_label, speaks_for_itself
from .dataset import Dataset
from .measurement import Measurement, exclusions, flag_measurements
from .measurement_array import MeasurementArray
from .metric import Metric, choose_metric
from .row import Dimension, dims_of, linked_dims
from .shape import Key, Shape, Value, key_of

#: An implementation and a shape, which the metrics of one run have in common.
CaseKey = tuple[str, Key]


@dataclass(frozen=True, eq=False, kw_only=True)
class Results(Dataset[Measurement]):
    """At most one measurement for each implementation, shape and metric.

    `impl` can be selected like a dimension.
    """

    #: The implementation that the file's format, or the order of its columns, suggests.
    suggested_baseline: str | None = field(default=None, repr=False)
    #: What to call these results as one side of a before-and-after comparison.
    label: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not self.rows:
            raise InputError("There are no measurements. Give at least one.")
        if isinstance(self.rows, MeasurementArray):
            return  # Only the reader makes one, of distinct cases whose values it has checked.
        for dim in dims_of(self.rows):
            if dim not in self.dims:
                raise InputError(
                    f"{self.source}: {dim} is in a shape but not among the dimensions. Add it."
                )

        seen = set()
        for row in self.rows:
            key = row.impl, row.metric.name, *map(row.shape.get, self.dims)
            if key in seen:
                shape = shape_label(row.shape)
                raise InputError(
                    f"{self.source}: {row.impl} has two values of {row.metric.name} at "
                    f"{shape or 'its only shape'}. Add a column that tells them apart."
                )
            seen.add(key)
            if not (0 < row.value < math.inf or row.failure or row.metric.is_error):
                shape = shape_label(row.shape)
                raise InputError(
                    f"{self.source}: {row.impl} has the value {row.value} at "
                    f"{shape or 'its only shape'}, which is not a valid measurement. "
                    "Mark it as failed."
                )

    @cached_property
    def impls(self) -> tuple[str, ...]:
        """The implementations, in the file's order."""
        if isinstance(self.rows, MeasurementArray):
            return unique(self.rows.impls)
        return unique([row.impl for row in self.rows])

    @cached_property
    def metrics(self) -> tuple[Metric, ...]:
        """What was measured, in the file's order."""
        if isinstance(self.rows, MeasurementArray):
            return self.rows.metrics
        return tuple({row.metric.name: row.metric for row in self.rows}.values())

    @cached_property
    def array(self) -> MeasurementArray:
        return MeasurementArray.of(self.rows)

    @property
    def has_errors(self) -> bool:
        return any(metric.is_error for metric in self.metrics)

    @property
    def caveats(self) -> tuple[Note, ...]:
        return (*self.input_notes, *flag_measurements(self.rows), *exclusions(self.rows))

    def reduce(
        self, *dims: str, keep: Literal["best", "worst"] = "best", metric: str | None = None
    ) -> Self:
        """Remove dimensions by keeping each implementation's best value of them, and say so.

        Tables then show the value that won, and `to_frame` has it under `chosen_DIM`.

        Args:
            *dims: The dimensions to remove, such as a tile size. With `"impl"`, one implementation
                is left, which is called after `keep`.
            keep: `"best"` or `"worst"`.
            metric: The metric that decides. Default: time, where there is one.

        Example:
            >>> kp.read("results.csv").reduce("batch").dims
            ('N',)
        """
        if keep not in ("best", "worst"):
            raise InputError(f"keep={keep!r} is not a way to reduce. Use 'best' or 'worst'.")
        removed = tuple(self.resolve_dim(dim) for dim in dims)
        gone = [*removed, *chain.from_iterable(linked_dims(self.rows, dim) for dim in removed)]
        remaining = [dim for dim in self.dims if dim not in gone]
        deciding = self.choose_metric(metric)

        # Pick one row of each group. An invalid one is kept only for want of any other.
        wants_largest = deciding.higher_is_better == (keep == "best")
        sign = -1 if wants_largest else 1

        def new_impl(row: Measurement) -> str:
            return keep if "impl" in removed else row.impl

        def chosen_by(row: Measurement) -> Shape:
            return Shape({**row.chosen, **Shape({"impl": row.impl, **row.shape}).only(removed)})

        groups = group_by(
            self.rows_of(deciding), lambda row: (new_impl(row), key_of(row.shape, remaining))
        )
        winners = set()
        for group in groups.values():
            winner = min(group, key=lambda row: (not row.ok, sign * row.value))
            winners.add(self.case_key(winner))

        # The other metrics of a winning run stay with it.
        rows = [
            row._replace(impl=new_impl(row), shape=row.shape.only(remaining), chosen=chosen_by(row))
            for row in self.rows
            if self.case_key(row) in winners
        ]
        notes = picked_after_measuring(keep, removed), *exclusions(self.rows)
        return self.with_rows(rows, remaining).with_notes(*notes)

    def exclude(self, reason: str, /, **selection: object) -> Self:
        """Leave cases out of every speedup, and say why on each figure and in each report.

        A gate counts them as not compared, unless a rule with `allow = "missing"` accepts that.

        Args:
            reason: Why they are left out.
            **selection: As for `where`.

        Example:
            >>> results = kp.read("results.csv").exclude("Bound by the launch", batch=1, N=128)
            >>> kp.compare(results).unmatched[0].reason
            'excluded: Bound by the launch'
        """
        if not (isinstance(reason, str) and reason.strip() and selection):
            raise InputError('exclude() takes a reason and a case, as in exclude("why", N=128).')

        # `where` keeps an implementation that lacks a dimension, whose other cases still count.
        dims = [self.resolve_dim(name) for name in selection]
        chosen = {
            id(row)
            for row in self.where(**selection).rows
            if all(self.value_of(row, dim) is not None for dim in dims)
        }
        rows = [row._replace(excluded=reason) if id(row) in chosen else row for row in self.rows]
        return self.with_rows(rows)

    def without_excluded(self) -> Self:
        """For an analysis that has no place for them. Their note stays."""
        if not any(row.excluded for row in self.array.take(~self.array.ok)):
            return self
        notes = exclusions(self.rows)
        return self.with_rows(row for row in self.rows if not row.excluded).with_notes(*notes)

    def choose_metric(self, name: str | None) -> Metric:
        return choose_metric(self.metrics, name, self.source)

    def rows_of(self, metric: Metric) -> list[Measurement]:
        return [row for row in self.rows if row.metric.name == metric.name]

    def case_key(self, row: Measurement) -> CaseKey:
        return row.impl, key_of(row.shape, self.dims)

    def with_impls_from(self, dim: str) -> Self:
        """The values of `dim` become implementations. Where there were several, names hold both."""
        gone = [dim, *linked_dims(self.rows, dim)]
        keeps_impl = len(self.impls) > 1
        rows = []
        for row in self.rows:
            value = row.shape.get(dim)
            name = str(value) if speaks_for_itself(value) else Compound("{}={}", dim, value)
            if value is None:
                name = row.impl
            elif keeps_impl:
                name = qualified(row.impl, name)
            rows.append(row._replace(impl=name, shape=row.shape.without(gone)))
        return replace(
            self,
            rows=tuple(rows),
            dims=tuple(own for own in self.dims if own not in gone),
            suggested_baseline=None,
        )

    def with_label(self, label: str) -> Self:
        return self if label == self.label else replace(self, label=label)

    def dimension(self, name: str) -> Dimension:
        if self.resolve_dim(name) == "impl":
            return Dimension("impl", [*self.impls])
        return super().dimension(name)

    def resolve_dim(self, name: str) -> str:
        return "impl" if name.casefold() == "impl" else super().resolve_dim(name)

    def value_of(self, row: Measurement, dim: str) -> Value | None:
        return row.impl if dim == "impl" else row.shape.get(dim)

    def impls_with(self, dim: str) -> set[str]:
        """The implementations that the dimension applies to."""
        return {row.impl for row in self.rows if self.value_of(row, dim) is not None}

    def narrow(self, dim: str, values: Collection[Value | None]) -> Self:
        # An implementation without this setting, such as torch beside a tuned kernel, belongs to
        # every value of it.
        concerned = self.impls_with(dim)
        return self.with_rows(
            row
            for row in self.rows
            if row.impl not in concerned or self.value_of(row, dim) in values
        )
