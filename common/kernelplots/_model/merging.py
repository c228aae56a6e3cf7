"""Making one Results of loose measurements, of several tables, or of several files."""

from collections.abc import Iterable, Mapping, Sequence

from .._collections import unique
from .._errors import InputError
from .._wording.notes import Note
from .measurement import Measurement, pool_repeats
from .names import find_name
from .results import Results
from .row import dims_of
from .shape import Shape, Value, key_of
from .tally import Tally, sum_tallies


def gather(
    rows: Sequence[Measurement], notes: Iterable[Note], tally: Tally, suggested_baseline: str | None
) -> Results:
    """Pool the measurements that are of one implementation, shape and metric."""
    dims = dims_of(rows)

    # Names that differ only in letter case are one implementation, spelled as it first was.
    spellings: dict[str, str] = {}
    groups: dict[object, list[Measurement]] = {}
    for row in rows:
        impl = spellings.setdefault(row.impl.casefold(), row.impl)
        if impl != row.impl:
            row = row._replace(impl=impl)
        groups.setdefault((impl, row.metric.name, key_of(row.shape, dims)), []).append(row)

    return Results(
        rows=tuple(map(pool_repeats, groups.values())),
        dims=dims,
        recorded_notes=unique(notes),
        tally=tally,
        suggested_baseline=suggested_baseline,
    )


def merge(parts: Sequence[Results]) -> Results:
    """Several tables or files as one. A case that several have is pooled, with each as one run."""
    if len(parts) == 1:
        return parts[0]

    rows: list[Measurement] = []
    notes: list[Note] = []
    for part in parts:
        rows += respell_dims(part, parts[0].dims).rows
        notes += part.recorded_notes

    tally = sum_tallies([part.tally for part in parts])
    merged = gather(rows, notes, tally, parts[0].suggested_baseline)
    if len(merged.rows) < len(rows):
        return merged.with_notes(
            Note(
                "Cases that occur in several files or tables are pooled as repeats.",
                "Repeated cases are pooled.",
            )
        )
    return merged


def respell_dims(results: Results, spellings: Sequence[str]) -> Results:
    """Rename the dimensions that differ from one of `spellings` only in letter case."""
    available = [name for name in spellings if name not in results.dims]
    renames = {}
    for dim in results.dims:
        if dim not in spellings and (name := find_name(dim, available)):
            renames[dim] = name
    if not renames:
        return results

    rows = []
    for row in results.rows:
        shape = Shape({renames.get(dim, dim): value for dim, value in row.shape.items()})
        rows.append(row._replace(shape=shape))
    return results.with_rows(rows, [renames.get(dim, dim) for dim in results.dims])


def with_constant_dims(results: Results, constants: Mapping[str, Value]) -> Results:
    """Add dimensions that hold for all of `results`, such as those in a file's name.

    One called `impl` names the implementation.
    """
    if not constants:
        return results

    # The file may have a column for the same dimension, which must then agree.
    duplicated = []
    for dim, value in constants.items():
        for own_dim in results.dims:
            if _is_same_dim(dim, own_dim):
                if results.values(own_dim) != [value]:
                    raise InputError(
                        f"{results.source}: {dim} has other values in the file than in its name. "
                        "Rename the placeholder."
                    )
                duplicated.append(own_dim)

    added = Shape(constants).without(["impl"])
    rows = []
    for row in results.rows:
        impl = row.impl
        if "impl" in constants:
            prefix = str(constants["impl"])
            impl = f"{prefix} {impl}" if len(results.impls) > 1 else prefix
        shape = Shape({**added, **row.shape.without(duplicated)})
        rows.append(row._replace(impl=impl, shape=shape))
    return results.with_rows(rows, dims_of(rows))


def _is_same_dim(first: str, second: str) -> bool:
    """Letter case matters only in a single letter, since `n` and `N` are often different sizes."""
    if len(first) == 1:
        return first == second
    return first.casefold() == second.casefold()
