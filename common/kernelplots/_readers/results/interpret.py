"""Turn a table whose columns have their roles into measurements, one for each case and run.

A series is one column of values. In a wide table (`N, torch_us, mine_us`) each series is of one
implementation. In a long table (`N, impl, time_us`) a column names the implementation of each row.
"""

import math
from itertools import chain, product

import numpy as np

from ..._collections import unique
from ..._model import vocabulary
from ..._model.enums import MetricKind
from ..._model.measurement import SEPARATE_RUNS, Floats, Measurement, Run
from ..._model.measurement_array import Arrays, Index, Mask, MeasurementArray, objects
from ..._model.merging import gather
from ..._model.results import Results
from ..._model.row import Origin
from ..._model.tally import WATCHED, LeftOut, Omission, Tally
from ..._wording.notes import GraveNote, Note, unchecked_outputs
from ..._wording.text import listing, plural, quote
from ..schema import ColumnSchema, Layout, Role, SeriesSchema
from ..text.column import Coded, Factors, factorize, take_rows
from .builder import Builder, mean_counters
from .cells import Cells, read_cells
from .keys import RowKeys
from .samples import SampleGroups

_MANY_TRIALS = 10
_POOLED = "Repeated rows became samples."


def interpret(layout: Layout, origin: Origin) -> Results:
    interpreter = _Interpreter(layout, origin)
    # Invalid cells become NaN or infinite on the way, and end as failures.
    with np.errstate(all="ignore"):
        parts = list(filter(None, map(interpreter.read, layout.schema.series)))
    if not parts:
        raise layout.table.bad_header("every measurement is empty", "Run the benchmark again.")
    if interpreter.unchecked_impls:
        interpreter.notes.append(unchecked_outputs(interpreter.unchecked_impls))

    baseline = layout.schema.baseline
    if not _are_independent(parts, layout):
        rows = _with_spreads_of_rates(_with_shared_failures(list(chain.from_iterable(parts))))
        return gather(rows, interpreter.notes, interpreter.tally(), baseline)

    array = MeasurementArray.join(parts)
    return Results(
        rows=array,
        dims=array.dims,
        recorded_notes=unique(interpreter.notes),
        tally=interpreter.tally(),
        suggested_baseline=baseline,
    )


def _are_independent(parts: list[MeasurementArray], layout: Layout) -> bool:
    """Whether no measurement repeats, fails or completes another, so all can stay in arrays."""
    metrics = [metric for part in parts for metric in part.metrics]
    if layout.schema.first(Role.RUN) or any(metric.is_error for metric in metrics):
        return False

    impls = [impl for part in parts for impl in unique(part.impls)]
    series = [
        each
        for part in parts
        for each in product(unique(part.impls), [metric.name for metric in part.metrics])
    ]
    if len(set(series)) < len(series) or len(set(map(str.casefold, impls))) < len(set(impls)):
        return False

    has_spreads = any(
        each.spread or layout.numbers(each.value).spreads is not None
        for each in layout.schema.series
    )
    return len(set(metrics)) == 1 or (all(part.ok.all() for part in parts) and not has_spreads)


def _with_shared_failures(rows: list[Measurement]) -> list[Measurement]:
    """A crash or a wrong output in one metric of a case is one in all its metrics.

    A zero or an `N/A` is not, since it may only say that the metric does not apply.
    """
    faults = {}
    for row in rows:
        if row.failed_check or (row.failure and not row.only_lacks_a_value):
            faults[row.impl, frozenset(row.shape.items())] = row
    if not faults:
        return rows

    shared = []
    for row in rows:
        fault = faults.get((row.impl, frozenset(row.shape.items())))
        if fault and row.ok and not row.metric.is_error:
            row = row._replace(failed_check=fault.failed_check)
            if fault.failure:
                runs = tuple(Run(run.origin, run.name, run.samples[:0]) for run in row.runs)
                row = row._replace(value=math.nan, failure=fault.failure, runs=runs, spread=None)
        shared.append(row)
    return shared


def _with_spreads_of_rates(rows: list[Measurement]) -> list[Measurement]:
    """A bandwidth or a FLOP/s is work over the time, so it has the time's spread."""
    times = {
        (row.impl, id(row.shape), row.runs[0].name): row
        for row in rows
        if row.spread and row.metric.name == MetricKind.TIME
    }
    if not times:
        return rows

    completed = []
    for row in rows:
        time = times.get((row.impl, id(row.shape), row.runs[0].name))
        is_rate = row.metric.name in (MetricKind.BANDWIDTH, MetricKind.COMPUTE)
        if time and time.spread and is_rate and row.ok and not row.band:
            work = row.value * time.value
            spread = work / time.spread[1], work / time.spread[0]
            row = row._replace(spread=spread, statistic=time.statistic)
        completed.append(row)
    return completed


class _Interpreter:
    def __init__(self, layout: Layout, origin: Origin) -> None:
        self.layout = layout
        self.origin = origin
        self.keys = RowKeys(layout)
        self.notes = [*layout.schema.doubts, *layout.table.notes]
        self.is_read = np.zeros(layout.table.row_count, dtype=bool)
        self.unchecked_impls: list[str] = []
        self.unread_columns = [each for each in layout.schema.columns if each.left_out in WATCHED]
        #: The rows whose unit is not known, by the note that says so.
        self.unreadable: dict[Note, Index] = {}

    def tally(self) -> Tally:
        """Every row and column, once all series have been read."""
        table = self.layout.table
        file = table.short_name
        omissions = list(table.omissions)

        is_placed = self.is_read.copy()
        for note, rows in self.unreadable.items():
            omissions.append(Omission(LeftOut.UNKNOWN_UNIT, file, len(rows), note=note))
            is_placed[rows] = True
        if not is_placed.all():
            omissions.append(Omission(LeftOut.NOT_RUN, file, rows=int((~is_placed).sum())))

        for column in self.layout.schema.columns:
            if column.left_out:
                omissions.append(Omission(column.left_out, file, column=column.name))
        return Tally(int(self.is_read.sum()), tuple(omissions))

    def read(self, series: SeriesSchema) -> MeasurementArray | None:
        cells = read_cells(series, self.layout)
        if cells.metrics.note:
            self.unreadable[cells.metrics.note] = cells.metrics.unreadable
        shapes = self.keys.shapes(series, cells)
        impls = self.keys.impls(series)
        rows = self._rows_of(series, cells, impls)  # Indices into the whole table.
        if not len(rows):
            return None
        self.is_read[rows] = True
        self.unchecked_impls += unique(impls.at(rows[cells.unchecked[rows]]))

        # Group the rows by case, and within a case by run.
        case_codes = [take_rows(coded.codes, rows) for coded in (shapes, impls, cells.metrics)]
        groups, runs = _split_by_run(factorize(case_codes, len(rows)), self.keys.runs(), rows)
        trial_numbers = self._numbers_in(Role.TRIAL)
        if runs.labels == [SEPARATE_RUNS]:
            trial_numbers = self.keys.runs().codes.astype(float)
        sample_groups = SampleGroups(cells, rows, groups, trial_numbers)
        run_numbers = None
        if runs.labels == [SEPARATE_RUNS] and trial_numbers is not None:
            run_numbers = sample_groups.in_sample_order(trial_numbers)
        are_copies = self._repeats_are_copies(series, sample_groups)
        if not are_copies:
            self._note_undeclared_samples(series, sample_groups)

        # A group's first row says what it is a measurement of.
        firsts = rows[groups.first_row]
        is_ok = sample_groups.sizes > 0
        is_ok[list(sample_groups.failed_checks)] = False
        arrays = Arrays(
            impl=impls.at(firsts),
            metric=Coded(cells.metrics.metrics, cells.metrics.codes).at(firsts),
            origins=objects([(self.origin,)]).repeat(len(firsts)),
            value=np.where(sample_groups.sizes > 0, sample_groups.medians, np.nan),
            ok=is_ok,
            has_samples=(sample_groups.sizes > 1) & (not are_copies),
        )
        builder = Builder(
            arrays=arrays,
            shapes=shapes,
            first_rows=firsts,
            groups=sample_groups,
            are_copies=are_copies,
            run_names=runs.at(firsts),
            run_numbers=run_numbers,
            statistic=cells.bounds.statistic if cells.bounds else "",
            roundings=series.printed_step / 2 * cells.metrics.scales[firsts],
            trial_counts=self._numbers_in(Role.TRIAL_COUNT),
            tolerances=self._numbers_in(Role.TOLERANCE),
            unread={each.name: self.layout.row_numbers(each) for each in self.unread_columns},
            counters=mean_counters(self.layout, series, rows, groups),
        )
        return MeasurementArray(arrays, shapes.columns(firsts), builder.build)

    def _rows_of(self, series: SeriesSchema, cells: Cells, impls: Coded[str]) -> Index:
        """The rows that hold this series."""
        is_named = np.array([bool(name) for name in impls.labels])[impls.codes]
        nameless = np.flatnonzero(cells.present & ~is_named)
        if len(nameless):
            cause = f"{quote(series.value.name)} has a value but no implementation is named"
            fix = "Fill in the name, or delete the row."
            raise self.layout.table.bad_row(int(nameless[0]), cause, fix)

        # An empty row is one failure, so only the first series of a long table takes it.
        takes_empty_rows = series.impl is None and series is self.layout.schema.series[0]
        if takes_empty_rows and not cells.present.all():
            return np.flatnonzero(cells.present | self._fail_empty_rows(series, cells, is_named))
        return np.flatnonzero(cells.present)

    def _fail_empty_rows(self, series: SeriesSchema, cells: Cells, is_named: Mask) -> Mask:
        """Mark as failed, and return, the rows that name a case and say nothing more."""
        is_empty = is_named & cells.metrics.known()
        for each in [*(other.value for other in self.layout.schema.series), *series.statuses]:
            is_empty &= ~self.layout.cells(each).filled()
        column = self.layout.cells(series.value)
        cells.failures.add(column, ["it has no value" for _ in column.texts], is_empty)
        return is_empty

    def _repeats_are_copies(self, series: SeriesSchema, groups: SampleGroups) -> bool:
        """Whether one measurement was written on several rows, and so must count once.

        Here torch was timed once, and its 10 is no pair of samples that happen to agree:

            N, trial, torch_us, mine_us
            1, 0,     10,       5.1
            1, 1,     10,       5.3
        """
        if not groups.has_repeats or not groups.repeats_are_identical:
            return False
        # In a long table, each numbered row is a measurement of its own.
        is_long_table = series.impl is None
        return not (is_long_table and self.layout.schema.having(Role.TRIAL, Role.RUN))

    def _note_undeclared_samples(self, series: SeriesSchema, groups: SampleGroups) -> None:
        """Say, once a table, that rows were pooled on a guess, and what differs among them."""
        if not groups.has_repeats or series.value.role is Role.ERROR:
            return
        numbering = self.layout.schema.having(Role.TRIAL, Role.RUN)
        if any(map(self._plainly_numbers_samples, numbering)) or any(
            note.short == _POOLED for note in self.notes
        ):
            return

        others = numbering + self.layout.schema.having(Role.IGNORED, Role.COUNTER)
        differing = [each.name for each in others if groups.differ_in(self.layout.cells(each))]
        table = self.layout.table
        if counted := [each.name for each in numbering if each.name in differing]:
            names = listing(map(quote, counted))
            text = f"{table.short_name}: rows that differ in {names} are samples of one case."
            self.notes.append(Note(text))
            return

        lines = table.lines[groups.repeated_rows()].tolist()
        text = (
            f"{table.short_name}: {plural(len(lines), 'row')} repeating a case "
            f"(line {listing(lines, 3)}) became samples of it."
        )
        if differing:
            names = listing(map(quote, differing), 4)
            text += f" They differ only in {names}; give --dim if that is a dimension."
        self.notes.append(GraveNote(text, _POOLED))

    def _plainly_numbers_samples(self, column: ColumnSchema) -> bool:
        is_long = column.role is Role.TRIAL and len(self.layout.cells(column).texts) >= _MANY_TRIALS
        return column.is_declared or column.name in vocabulary.REPEAT_NUMBERS or is_long

    def _numbers_in(self, role: Role) -> Floats | None:
        column = self.layout.schema.first(role)
        return self.layout.row_numbers(column) if column else None


def _split_by_run(cases: Factors, runs: Coded[str], rows: Index) -> tuple[Factors, Coded[str]]:
    if len(runs.labels) == 1:
        return cases, runs
    by_run = factorize([cases.group_of_row, runs.codes[rows]], len(rows))

    # With one row to each run, the runs are the samples.
    has_one_row_a_run = by_run.group_count == len(rows)
    has_repeats = cases.group_count < len(rows)
    if has_one_row_a_run and has_repeats:
        return cases, Coded([SEPARATE_RUNS], np.zeros_like(runs.codes))
    return by_run, runs
