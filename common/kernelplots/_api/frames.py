"""Results and comparisons as DataFrames. Dimensions come first, renamed if their name is taken."""

import html
import math
from collections.abc import Sequence
from itertools import chain

import pandas as pd

from .._analysis.comparison import Comparison
from .._collections import unique
from .._model.measurement import Measurement
from .._model.names import unique_name
from .._model.results import Results
from .._model.row import origins_of
from .._model.shape import key_of
from .._readers.frames import FRAME_ATTRIBUTE, FrameContext
from .._wording.text import number

_SAMPLE_COLUMNS = (
    *("impl", "run", "trial", "metric", "unit", "better"),
    *("value", "low", "high", "tolerance", "status"),
)
_MEASUREMENT_COLUMNS = ("impl", "metric", "unit", "value", "low", "high", "samples", "status")
_CASE_COLUMNS = ("baseline", "candidate", "unit", "speedup", "low", "high", "verdict", "reason")
_NO_BOUNDS = (math.nan, math.nan)
_MAX_ROWS_SHOWN = 60


def samples_frame(results: Results) -> pd.DataFrame:
    has_exclusions = any(row.excluded for row in results.rows)
    results = results.without_excluded()
    origins = origins_of(results.rows)
    reduced = unique(chain.from_iterable(row.chosen for row in results.rows))
    records = []
    for row in results.rows:
        shape = key_of(row.shape, results.dims)
        metric = row.metric.name, row.metric.unit or row.metric.kind.value, row.metric.better
        outcome = *(row.spread or _NO_BOUNDS), row.tolerance, _status(row)
        for run in row.runs:
            run_name = run.name
            if len(origins) > 1:
                run_name = f"{run.origin.file} {run.name}".strip()
            for trial, value in enumerate(run.samples.tolist() or [math.nan]):
                records.append(
                    (
                        *shape,
                        row.impl,
                        run_name,
                        trial,
                        *metric,
                        value,
                        *outcome,
                        *key_of(row.chosen, reduced),
                    )
                )

    frame = _frame(records, results.dims, (*_SAMPLE_COLUMNS, *(f"chosen_{dim}" for dim in reduced)))
    frame.attrs[FRAME_ATTRIBUTE] = FrameContext(
        dims=list(frame.columns[: len(results.dims)]),
        remarks=[f"chosen_{dim}" for dim in reduced],
        cases=len(set(map(results.case_key, results.rows))),
        has_exclusions=has_exclusions,
        notes=[str(note) for note in results.input_notes],
        device=", ".join(unique(origin.device for origin in origins)),
        timer=", ".join(unique(origin.timer for origin in origins)),
    )
    return frame


def measurements_frame(results: Results) -> pd.DataFrame:
    """A row for each measurement, with its band, which is easier to read than every sample."""
    records = []
    for row in results.rows:
        shape = key_of(row.shape, results.dims)
        figures = row.value, *(row.band or _NO_BOUNDS), len(row.samples)
        records.append((*shape, row.impl, row.metric.name, row.metric.unit, *figures, _status(row)))
    return _frame(records, results.dims, _MEASUREMENT_COLUMNS)


def cases_frame(comparison: Comparison) -> pd.DataFrame:
    records = []
    for case in comparison.rows:
        shape = key_of(case.shape, comparison.dims)
        values = [side.value if side else math.nan for side in case.sides]
        figures = case.speedup, case.low or math.nan, case.high or math.nan
        outcome = case.verdict.value, case.reason
        records.append((*shape, *values, case.metric.unit, *figures, *outcome))
    return _frame(records, comparison.dims, _CASE_COLUMNS)


def as_html(summary: str, frame: pd.DataFrame, notes: Sequence[str]) -> str:
    """For a notebook. The classes keep Jupyter from reading a `$` in a name as mathematics."""
    table = frame.to_html(index=False, max_rows=_MAX_ROWS_SHOWN, na_rep="", float_format=number)
    items = "".join(f"<li>{html.escape(note)}</li>" for note in notes)
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><b>{html.escape(summary)}</b></p>{table}<ul>{items}</ul></div>"
    )


def _frame(
    records: Sequence[tuple[object, ...]], dims: Sequence[str], columns: Sequence[str]
) -> pd.DataFrame:
    dim_columns: list[str] = []
    for dim in dims:
        dim_columns.append(unique_name(dim, [*columns, *dim_columns]))
    return pd.DataFrame.from_records(records, columns=[*dim_columns, *columns])


def _status(row: Measurement) -> str:
    """In words that the readers take back."""
    if row.failure:
        return row.failure_text
    if row.wrong:
        return "wrong"
    return row.warning or "ok"
