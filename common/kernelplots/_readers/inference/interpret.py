"""Turn a laid-out table into measurements: one for each implementation, shape, metric and run."""

import math
from collections.abc import Iterator

import numpy as np

from ..._model.measurement import SEPARATE_RUNS, Floats, Measurement, Run
from ..._model.merging import gather
from ..._model.names import UNNAMED, customary_baseline
from ..._model.results import Results
from ..._model.row import Origin, dims_of
from ..._roles import Roles
from ..._wording.notes.reading import RowsBecameSamples
from ..._wording.text import quote
from ..text.column import Factors, Index, factorize
from .cells import Cells, read_cells
from .field import Role
from .keys import Coded, Meaning, RowKeys
from .layout import Layout
from .samples import SampleGroups
from .series import Series


def interpret(layout: Layout, roles: Roles, origin: Origin) -> Results:
    interpreter = _Interpreter(layout, roles, origin)
    measurements: list[Measurement] = []
    # Invalid cells become NaN or infinite on the way, and end as failures.
    with np.errstate(all="ignore"):
        for series in layout.series:
            measurements += interpreter.read(series)
    if not measurements:
        raise layout.table.bad_header("every measurement is empty", "Run the benchmark again.")

    baseline = _suggest_baseline(layout)
    if len(layout.series) > 1 or layout.first(Role.RUN):
        return gather(measurements, interpreter.notes, baseline)
    # Each case is there once already, so the cost of looking for repeats is saved.
    return Results(
        rows=tuple(measurements),
        dims=dims_of(measurements),
        recorded_notes=tuple(interpreter.notes),
        suggested_baseline=baseline,
    )


def _suggest_baseline(layout: Layout) -> str | None:
    """The format's, or in a wide table the one with a customary name, or else the first."""
    in_headers = [series.impl for series in layout.series if series.impl and series.impl != UNNAMED]
    return layout.table.baseline or customary_baseline(in_headers) or next(iter(in_headers), None)


class _Interpreter:
    def __init__(self, layout: Layout, roles: Roles, origin: Origin) -> None:
        self.layout = layout
        self.roles = roles
        self.origin = origin
        self.keys = RowKeys(layout)
        self.notes = list(layout.table.notes)

    def read(self, series: Series) -> Iterator[Measurement]:
        cells = read_cells(series, self.layout, self.roles)
        self.notes += cells.metrics.notes
        shapes = self.keys.shapes(series, cells)
        impls = self.keys.impls(series)
        rows = self._rows_of(series, cells, impls)
        if not len(rows):
            return

        # Group the rows by case, and within a case by run.
        case_codes = [shapes.codes[rows], impls.codes[rows], cells.metrics.codes[rows]]
        groups, runs = _split_by_run(factorize(case_codes, len(rows)), self.keys.runs(), rows)
        sample_groups = SampleGroups(cells, rows, groups, self._numbers_in(Role.TRIAL))
        are_copies = self._repeats_are_copies(series, sample_groups)

        # A group's first row says what it is a measurement of.
        firsts = rows[groups.first_row]
        keys = zip(
            _labels_at(firsts, impls),
            _labels_at(firsts, shapes),
            _labels_at(firsts, Coded(cells.metrics.metrics, cells.metrics.codes)),
            _labels_at(firsts, runs),
            self._trial_counts(firsts),
            self._tolerances(firsts),
            strict=True,
        )
        statistic = cells.bounds.statistic if cells.bounds else ""
        for group, (impl, shape, metric, run, trials, tolerance) in enumerate(keys):
            assert metric, "Rows of an unknown unit are not present."
            samples, median, failure, warning = sample_groups[group]
            measurement = Measurement(
                impl=impl,
                shape=shape,
                metric=metric,
                value=median,
                runs=(Run(self.origin, run, samples[:1] if are_copies else samples),),
                spread=sample_groups.spreads.get(group),
                statistic=statistic,
                trials=trials,
                failure=failure,
                warning=warning,
                tolerance=tolerance,
                failed_check=sample_groups.failed_checks.get(group, ""),
            )
            yield _as_error(measurement) if metric.is_error else measurement

    def _rows_of(self, series: Series, cells: Cells, impls: Coded[str]) -> Index:
        """The rows that hold this series."""
        is_named = np.array([bool(name) for name in impls.labels])[impls.codes]
        nameless = np.flatnonzero(cells.present & ~is_named)
        if len(nameless):
            cause = f"{quote(series.value.name)} has a value but no implementation is named"
            fix = "Fill in the name, or delete the row."
            raise self.layout.table.bad_row(int(nameless[0]), cause, fix)

        is_long_table = series.impl is None
        if not is_long_table or series is not self.layout.series[0] or cells.present.all():
            return np.flatnonzero(cells.present)

        # In a long table, a row that names a case and says nothing more is a failed run.
        is_empty = is_named & cells.metrics.known()
        for field in [other.value for other in self.layout.series] + series.statuses:
            is_empty &= ~field.column.filled()
        column = series.value.column
        cells.failures.add(column, ["it has no value" for _ in column.texts], is_empty)
        return np.flatnonzero(cells.present | is_empty)

    def _repeats_are_copies(self, series: Series, groups: SampleGroups) -> bool:
        """Identical repeats count once. Others are samples, with a note unless declared."""
        if not groups.has_repeats or series.value.role is Role.ERROR:
            return False
        are_declared = bool(self.layout.having(Role.TRIAL, Role.RUN))
        # A long table has no other series' rows to be copied into.
        if are_declared and series.impl is None:
            return False
        if groups.repeats_are_identical:
            return True

        is_noted = any(isinstance(note, RowsBecameSamples) for note in self.notes)
        if not are_declared and not is_noted:
            lines = self.layout.table.lines[groups.repeated_rows()].tolist()
            self.notes.append(RowsBecameSamples(self.layout.table.short_name, tuple(lines)))
        return False

    def _numbers_in(self, role: Role) -> Floats | None:
        field = self.layout.first(role)
        return field.row_numbers() if field else None

    def _trial_counts(self, rows: Index) -> list[int]:
        counts = self._numbers_in(Role.TRIAL_COUNT)
        if counts is None:
            return [0] * len(rows)
        return [int(count) if 0 < count < 1e15 else 0 for count in counts[rows].tolist()]

    def _tolerances(self, rows: Index) -> list[float | None]:
        limits = self._numbers_in(Role.TOLERANCE)
        if limits is None:
            return [None] * len(rows)
        return [limit if 0 <= limit < math.inf else None for limit in limits[rows].tolist()]


def _split_by_run(cases: Factors, runs: Coded[str], rows: Index) -> tuple[Factors, Coded[str]]:
    if len(runs.labels) == 1:
        return cases, runs
    by_run = factorize([cases.group, runs.codes[rows]], len(rows))
    # With one row to each run, the runs are the samples.
    if by_run.groups == len(rows) > cases.groups:
        return cases, Coded([SEPARATE_RUNS], np.zeros_like(runs.codes))
    return by_run, runs


def _labels_at(rows: Index, coded: Coded[Meaning]) -> list[Meaning]:
    return [coded.labels[code] for code in coded.codes[rows].tolist()]


def _as_error(measurement: Measurement) -> Measurement:
    """An error is the worst of its samples. That its run failed shows as NaN."""
    (run,) = measurement.runs
    worst = float(np.abs(run.samples).max()) if len(run.samples) else math.nan
    runs = (run._replace(samples=np.array([worst])),)
    return measurement._replace(value=worst, runs=runs, failure="", warning="", failed_check="")
