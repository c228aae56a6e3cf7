"""Read a pandas DataFrame as a table."""

from typing import Any, TypedDict

import numpy as np
import pandas as pd

from .._errors import bad_file
from .._model.results import Results
from .._model.row import Origin
from .._roles import Roles
from .._wording.notes.reading import CarriedByFrame
from .read import read_tables
from .text.column import Column, column_of
from .text.table import Table

#: The key in `DataFrame.attrs` under which `Results.to_frame` leaves a FrameContext.
FRAME_ATTRIBUTE = "kernelplots"


class FrameContext(TypedDict, total=False):
    """What Results know that their frame has no column for."""

    dims: list[str]
    notes: list[str]
    device: str
    timer: str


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
        notes=tuple(map(CarriedByFrame, context.get("notes", ()))),
        dims=frozenset(context.get("dims", ())),
    )
    origin = origin._replace(
        device=origin.device or context.get("device", ""),
        timer=origin.timer or context.get("timer", ""),
    )
    return read_tables([table], roles, origin, "DataFrame").results


def _column(name: str, cells: "pd.Series[Any]") -> Column:
    pairs = zip(cells, cells.isna(), strict=True)
    return column_of(name, ["" if is_blank else str(cell) for cell, is_blank in pairs])
