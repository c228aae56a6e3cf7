"""Read a pandas DataFrame as a table."""

from typing import Any, TypedDict

import numpy as np
import pandas as pd

from .._errors import InputError, bad_file
from .._model.results import Results
from .._model.row import Origin
from .._roles import Roles
from .._wording.notes import Doubt, GraveNote, Note
from .._wording.text import plural, quote
from .formats.detect import adapt_to_format
from .read import read_tables, refuse_overruled_roles
from .schema import Layout, SeriesSchema
from .text.column import Column, column_of
from .text.table import Table

#: The key in `DataFrame.attrs` under which `Results.to_frame` leaves a FrameContext.
FRAME_ATTRIBUTE = "kernelplots"
#: Bounds may be printed with fewer digits than their value.
_BOUNDS_SLACK = 0.01


class FrameContext(TypedDict, total=False):
    """What Results know that their frame has no column for."""

    dims: list[str]
    notes: list[str]
    device: str
    timer: str
    #: The columns that only say which values `reduce` chose.
    remarks: list[str]
    #: How many pairs of an implementation and a shape it had.
    cases: int
    #: Whether `exclude` had left out cases, which the frame has no rows for.
    has_exclusions: bool


def read_frame(frame: pd.DataFrame, roles: Roles, origin: Origin | None = None) -> Results:
    """`origin` is the file that the frame was made from, if there is one."""
    origin = origin or Origin("DataFrame")
    if frame.empty:
        raise bad_file(
            origin.file, None, "it has no rows", "Give one with at least one measurement."
        )

    context: FrameContext = frame.attrs.get(FRAME_ATTRIBUTE, {})
    if any(frame.index.names):
        frame = frame.reset_index()
    table = Table(
        file=origin.file,
        columns=[_column(str(name), cells) for name, cells in frame.items()],
        lines=np.arange(1, len(frame) + 1),
        notes=tuple(map(_carried_note, context.get("notes", ()))),
        dims=frozenset(context.get("dims", ())),
        bookkeeping=frozenset(context.get("remarks", ())),
    )
    origin = origin._replace(
        device=origin.device or context.get("device", ""),
        timer=origin.timer or context.get("timer", ""),
    )
    format_name, table = adapt_to_format(table) or ("DataFrame", table)
    if "pattern" in roles:
        raise InputError("pattern= describes the lines of a file, and a frame has none. Drop it.")
    reading = read_tables([table], roles, origin, format_name)
    refuse_overruled_roles([reading])
    for series in reading.layouts[0].schema.series:
        _check_bounds(series, reading.layouts[0])

    results = reading.results
    dropped = context.get("cases", 0) - len(set(map(results.case_key, results.rows)))
    if dropped > 0:
        note = GraveNote(
            f"The frame lacks {plural(dropped, 'measurement')} of those that were read. To leave "
            "a case out with a reason, use exclude().",
            f"{plural(dropped, 'measurement')} dropped in pandas.",
        )
        results = results.with_notes(note)
    if context.get("has_exclusions"):
        guess = "The frame lacks the excluded cases, so a gate cannot count them"
        fix = "Call exclude() after Results.from_frame"
        results = results.with_notes(Doubt(guess, fix, "the excluded cases"))
    return results


def _check_bounds(series: SeriesSchema, layout: Layout) -> None:
    """A frame that fails this usually had its values rescaled, and its bounds forgotten."""
    ends = [series.spread[end] for end in ("low", "high") if end in series.spread]
    # A mean may well lie outside two percentiles.
    if len(ends) < 2 or ends[0].statistic.startswith("p"):
        return
    if any(end.unit not in (None, series.unit) or layout.numbers(end).units for end in ends):
        return

    values = layout.row_numbers(series.value)
    low, high = np.sort([layout.row_numbers(end) for end in ends], axis=0)
    slack = _BOUNDS_SLACK * values
    is_outside = (low > 0) & (values > 0) & ((values < low - slack) | (values > high + slack))
    if is_outside.any():
        cause = f"{quote(series.value.name)} lies outside its own bounds"
        fix = "Change the bounds along with the values, or drop their columns."
        raise layout.table.bad_row(int(is_outside.argmax()), cause, fix)


def _column(name: str, cells: "pd.Series[Any]") -> Column:
    pairs = zip(cells, cells.isna(), strict=True)
    return column_of(name, ["" if is_blank else str(cell) for cell, is_blank in pairs])


def _carried_note(text: str) -> Note:
    """A note of the Results that the frame was made from."""
    return Note(text, text.partition(". ")[0].removesuffix(".") + ".")
