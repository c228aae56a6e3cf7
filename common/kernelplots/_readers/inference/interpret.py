"""Turn a laid-out table into measurements: one for each implementation, shape, metric and run."""

import math
from collections.abc import Iterator

import numpy as np

from ..._errors import bad_file
from ..._model.measurement import SEPARATE_RUNS, Measurement, Run
from ..._model.merging import gather
from ..._model.names import UNNAMED, customary_baseline, unique_name
from ..._model.results import Results
from ..._model.row import Origin, dims_of
from ..._model.shape import Shape, Value
from ..._roles import Roles
from ..._wording.text import listing, plural, quote
from ..text.column import Index, factorize
from ..text.numbers import dimension_values
from .cells import Cells, read_cells
from .field import Field
from .groups import Groups
from .layout import Layout, Series


class _Interpreter:
    def __init__(self, layout: Layout, roles: Roles, origin: Origin) -> None:
        self.layout, self.roles, self.origin = layout, roles, origin
        self.rows = len(layout.table.lines)
        self.notes = list(layout.table.notes)
        self.dims: dict[Field, tuple[str, list[Value | None], Index]] = {}
        for field in layout.having("dims"):
            name = unique_name(
                field.name or "name", ["impl", *(name for name, _, _ in self.dims.values())]
            )
            self.dims[field] = (
                name,
                *_canonical(dimension_values(field.column, field.mark), field),
            )
        self.shapes: dict[tuple[Field, ...], tuple[Index, list[Shape]]] = {}

    def results(self) -> Results:
        with np.errstate(all="ignore"):
            rows = [one for series in self.layout.series for one in self._measurements(series)]
        if not rows:
            table = self.layout.table
            raise bad_file(
                table.file,
                table.header_line,
                "every measurement is empty",
                "Run the benchmark again.",
            )
        in_headers = [one.impl for one in self.layout.series if one.impl and one.impl != UNNAMED]
        baseline = (
            self.layout.table.baseline
            or customary_baseline(in_headers)
            or next(iter(in_headers), None)
        )
        if len(self.layout.series) == 1 and not self.layout.first("run"):
            # Each case is there once already, so the cost of looking for repeats is saved.
            return Results(
                rows=tuple(rows),
                dims=dims_of(rows),
                recorded_notes=tuple(self.notes),
                suggested_baseline=baseline,
            )
        return gather(rows, self.notes, baseline)

    def _shapes(self, dims: tuple[Field, ...]) -> tuple[Index, list[Shape]]:
        if dims not in self.shapes:
            numbers, first = factorize([self.dims[dim][2] for dim in dims], self.rows)
            columns = [
                [(name, values[code]) for code in codes[first].tolist()]
                for name, values, codes in map(self.dims.__getitem__, dims)
            ]
            entries = zip(*columns, strict=True) if columns else [()]
            shapes: list[Shape] = [
                Shape({k: v for k, v in entry if v is not None}) for entry in entries
            ]
            self.shapes[dims] = numbers, shapes
        return self.shapes[dims]

    def _shapes_for(self, series: Series, cells: Cells) -> tuple[Index, list[Shape]]:
        """A baseline copied into each of another kernel's tuning rows does not depend on that kernel's settings."""
        own = tuple(dim for dim in self.dims if self.layout.owner(dim) in (None, series.impl))
        if len(own) < len(self.dims):
            numbers, shapes = self._shapes(own)
            value_of = np.zeros(len(shapes))
            value_of[numbers[cells.present]] = cells.values[cells.present]
            if np.array_equal(
                value_of[numbers][cells.present], cells.values[cells.present], equal_nan=True
            ):
                return numbers, shapes
        return self._shapes(tuple(self.dims))

    def _labels(self, role: str, default: str) -> tuple[list[str], Index]:
        field = self.layout.first(role)
        if field is None:
            return [default], np.zeros(self.rows, dtype=np.intp)
        spelling: dict[str, str] = {}
        values, codes = _canonical(
            [spelling.setdefault(text.casefold(), text) for text in field.column.texts], field
        )
        return [str(value) for value in values], codes

    def _measurements(self, series: Series) -> Iterator[Measurement]:
        cells = read_cells(series, self.layout, self.roles, self.notes)
        shape_of, shapes = self._shapes_for(series, cells)
        (impls, impl_of), (runs, run_of) = (
            self._labels("impl", series.impl or ""),
            self._labels("run", ""),
        )
        rows = self._rows_of(series, cells, impls, impl_of)
        if not len(rows):
            return
        keys = [
            codes if len(rows) == self.rows else codes[rows]
            for codes in (shape_of, impl_of, cells.metric_codes)
        ]
        group, first = factorize(keys, len(rows))
        if len(runs) > 1:
            by_run, first_by_run = factorize([group, run_of[rows]], len(rows))
            if len(first_by_run) == len(rows) > len(first):
                runs = [SEPARATE_RUNS] * len(runs)
            else:
                group, first = by_run, first_by_run
        groups = Groups(cells, rows, group, len(first))
        copies = self._are_copies(series, groups)
        tolerances, trials = (self._numbers(role, rows[first]) for role in ("tolerance", "trials"))
        at = zip(
            *(
                codes[rows[first]].tolist()
                for codes in (shape_of, impl_of, cells.metric_codes, run_of)
            ),
            strict=True,
        )
        for index, (shape, impl, metric_code, run) in enumerate(at):
            metric = cells.metrics[metric_code]
            assert metric
            samples, value, failure, warning = groups.outcome(index)
            if metric.kind == "error":
                value, failure, warning = (
                    float(np.abs(samples).max()) if len(samples) else math.nan,
                    "",
                    "",
                )
                samples = np.array([value])
            yield Measurement(
                impls[impl],
                shapes[shape],
                metric,
                value,
                (Run(self.origin, runs[run], samples[:1] if copies else samples),),
                groups.spreads.get(index),
                cells.statistic,
                int(trials[index]) if 0 < trials[index] < 1e15 else 0,
                failure,
                warning,
                tolerances[index] if 0 <= tolerances[index] < math.inf else None,
                "" if metric.kind == "error" else groups.wrongs.get(index, ""),
            )

    def _rows_of(self, series: Series, cells: Cells, impls: list[str], impl_of: Index) -> Index:
        """The rows that hold this series. In a long table, a row with no value at all is a failed run."""
        named = np.array([bool(name) for name in impls])[impl_of]
        if (nameless := np.flatnonzero(cells.present & ~named)).size:
            table, cause = (
                self.layout.table,
                f"{quote(series.value.name)} has a value but no implementation is named",
            )
            raise bad_file(
                table.file,
                table.line(int(nameless[0])),
                cause,
                "Fill in the name, or delete the row.",
            )
        if series.impl is None and series is self.layout.series[0] and not cells.present.all():
            columns = [one.value.column for one in self.layout.series] + [
                one.column for one in series.statuses
            ]
            empty = named & np.all([~column.filled() for column in columns], axis=0)
            empty &= np.array([metric is not None for metric in cells.metrics])[cells.metric_codes]
            cells.failures.add(
                series.value, ["it has no value"] * len(series.value.column.texts), empty
            )
            return np.flatnonzero(cells.present | empty)
        return np.flatnonzero(cells.present)

    def _are_copies(self, series: Series, groups: Groups) -> bool:
        declared = self.layout.having("trial", "run")
        if not groups.repeats or series.value.role == "error" or (declared and series.impl is None):
            return False
        if not declared and not groups.repeats_are_identical:
            lines = listing(self.layout.table.lines[groups.repeated_rows()].tolist(), 3)
            note = f"{self.layout.table.short_name}: {plural(groups.repeats, 'row')} repeating a case (line {lines})"
            if not any(other.endswith("became samples of it.") for other in self.notes):
                self.notes.append(f"{note} became samples of it.")
        return groups.repeats_are_identical

    def _numbers(self, role: str, rows: Index) -> list[float]:
        field = self.layout.first(role)
        return (
            field.numbers.values[field.column.codes[rows]].tolist()
            if field
            else [math.nan] * len(rows)
        )


def _canonical(
    per_text: list[Value | None] | list[str], field: Field
) -> tuple[list[Value | None], Index]:
    """Texts that mean the same value, such as `64` and `64.0`, get one code."""
    codes = {value: code for code, value in enumerate(dict.fromkeys(per_text))}
    return list(codes), np.array([codes[value] for value in per_text], dtype=np.intp)[
        field.column.codes
    ]


def interpret(layout: Layout, roles: Roles, origin: Origin) -> Results:
    return _Interpreter(layout, roles, origin).results()
