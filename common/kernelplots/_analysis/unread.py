"""Changes in the columns that were left out."""

import math
import shlex
from collections.abc import Iterable, Iterator

from .._model.dim_kinds import is_resource
from .._model.measurement import Measurement
from .._model.tally import LeftOut, Tally
from .._wording.notes import Doubt, GraveNote, Note

#: A smaller change may be noise.
_CHANGE = math.log(1.1)


def unread_changes(
    pairs: Iterable[tuple[Measurement, Measurement]], tally: Tally
) -> Iterator[Note]:
    """`pairs` are the earlier and the later measurement of each case. One note a column."""
    methods = {each.column for each in tally.omissions if each.reason is LeftOut.METHOD}
    noted = set()
    for before, after in pairs:
        if not (before.unread and before.ok and after.ok) or before.unread == after.unread:
            continue
        earlier = dict(before.unread)
        for name, new in after.unread:
            old = earlier.get(name, math.nan)
            if name in noted or old == new or math.isnan(old + new) or is_resource(name):
                continue
            change = f"{name} went from {old:g} to {new:g}"
            if name in methods:
                noted.add(name)
                text = f"The warm-up or the length of the timing changed: {change}."
                yield GraveNote(text, f"{name} changed.")
            elif _is_unexplained(old, new, after.value / before.value):
                noted.add(name)
                fix = (
                    "Put its unit in its header to compare it, or give "
                    f"--dim {shlex.quote(name)} or --ignore {shlex.quote(name)}"
                )
                yield Doubt(f"A column that was not read has changed: {change}", fix, name)


def _is_unexplained(old: float, new: float, measured_ratio: float) -> bool:
    """A column that moves with the measurement, or inversely, says nothing more than it does."""
    if not 0 < old * new < math.inf:
        return True
    change, measured = abs(math.log(new / old)), abs(math.log(measured_ratio))
    return change > _CHANGE and abs(change - measured) > _CHANGE
