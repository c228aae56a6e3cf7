"""From `[LABEL=]FILE` arguments to the Results that a command works on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from .._analysis.coverage import shape_of
from .._analysis.history.runs import short_hashes
from .._collections import unique
from .._errors import InputError, bad_file
from .._experiments.versions import WORKING_TREE, file_at_revision
from .._model.merging import merge, with_constant_dims
from .._model.names import find_name, look_swapped
from .._model.results import Results
from .._readers.profiles.files import default_labels
from .._readers.read import StoredFile, read_each
from .._roles import Roles
from .._wording.notes import Doubt
from .._wording.text import listing, quote
from .options import LabelledFile


@dataclass(eq=False)
class FileSide:
    #: Empty where none was given.
    label: str
    #: One for each run.
    paths: list["str | StoredFile"]


class ChosenSides(NamedTuple):
    #: One that holds both implementations, or the baseline's and the candidate's.
    sides: list[FileSide]
    #: What is left of the names to look for in the files, once those that are labels are used.
    baselines: Sequence[str]
    candidate: str | None
    doubts: Sequence[Doubt] = ()


def choose_file_sides(
    files: Sequence[LabelledFile], baselines: Sequence[str], candidate: str | None
) -> ChosenSides:
    # Files with one label are the runs of one side. A file without one is a side of its own.
    sides: dict[object, FileSide] = {}
    for position, (label, path) in enumerate(files):
        side = sides.setdefault(label.casefold() or position, FileSide(label, []))
        side.paths.append(path)
    if len(sides) == 1:
        return ChosenSides(list(sides.values()), baselines, candidate)

    if len(baselines) > 1 and any(name.casefold() in sides for name in baselines):
        raise InputError("Several baselines must be implementations of one side, and not labels.")
    baseline = baselines[0] if baselines else ""
    first = sides.get(baseline.casefold())
    second = sides.get((candidate or "").casefold())
    if first and first is second:
        raise InputError(
            f"--baseline and --candidate both name {baseline}. Name two different sides."
        )
    if len(sides) > 2 and not (first and second):
        names = listing(side.label or str(side.paths[0]) for side in sides.values())
        raise InputError(
            f"There are {len(sides)} sides ({names}), and two can be compared. "
            "Label the runs of each side alike, as in old=a.csv old=b.csv new=c.csv."
        )

    unnamed = [side for side in sides.values() if side not in (first, second)]
    pair = [first or unnamed.pop(0), second or unnamed.pop(0)]
    return ChosenSides(
        sides=pair,
        baselines=() if first else baselines,
        candidate=None if second else candidate,
        doubts=[] if first or second else _order_doubts(*pair),
    )


def _order_doubts(first: FileSide, second: FileSide) -> list[Doubt]:
    """A shell sorts `after.csv` before `before.csv`, and `v10.csv` before `v9.csv`."""
    old, new = (side.label or str(side.paths[0]) for side in (first, second))
    if not look_swapped(old, new):
        return []
    guess = f"{old} was taken as the baseline since it comes first, but {new} looks like it"
    fix = "Swap them, or label them and name it, as in a=FILE b=FILE --baseline a"
    return [Doubt(guess, fix, "the sides")]


def sides_against_revision(files: Sequence[LabelledFile], revision: str) -> list[FileSide]:
    """The files as they were, and as they are. One that is new adds only new cases."""
    if any(file.label or file.path == "-" for file in files):
        raise InputError(
            "With --base, both sides are versions of the same files. Give only their paths."
        )
    paths = unique(file.path for file in files)
    earlier = [stored for path in paths if (stored := file_at_revision(Path(path), revision))]
    if not earlier:
        fix = "Commit it there first, or name another revision."
        raise bad_file(paths[0], None, f"it is not in {quote(revision)}", fix)
    return [FileSide(short_hashes(revision), [*earlier]), FileSide(WORKING_TREE, [*paths])]


def read_sides(
    sides: Sequence[FileSide],
    roles: Roles,
    selection: Mapping[str, list[str]],
    dims: Sequence[str] = (),
) -> list[Results]:
    paths = unique(chain.from_iterable(side.paths for side in sides))
    by_path = dict(zip(paths, read_each(paths, roles, dims), strict=True))

    results = []
    for side in sides:
        # The same file twice is still one run.
        runs = [by_path[path] for path in unique(side.paths)]
        results.append(merge(runs).with_label(side.label))

    # A dimension that only one side has is selected on that side.
    for dim, values in selection.items():
        having = [side for side in results if find_name(dim, ("impl", *side.dims))] or results
        results = [side.where(**{dim: values}) if side in having else side for side in results]
    return results


def read_together(paths: Sequence[str], roles: Roles, dims: Sequence[str] = ()) -> Results:
    """As one table, in which a case that several files have is pooled."""
    return merge(read_each(unique(paths), roles, dims))


def read_contenders(files: Sequence[LabelledFile], roles: Roles) -> Results:
    """As one table, in which files that measure the same implementation on one case stay apart."""
    files = unique(files)
    parts = read_each([file.path for file in files], roles)
    keys = [
        (row.impl.casefold(), row.metric.name, shape_of(row)) for part in parts for row in part.rows
    ]
    are_rivals = len(set(keys)) < len(keys)

    named = []
    for file, stem, part in zip(
        files, default_labels([file.path for file in files]), parts, strict=True
    ):
        name = file.label or (stem if are_rivals else "")
        named.append(with_constant_dims(part, {"impl": name}) if name else part)
    return merge(named)
