"""The subtitle and footer, which let a figure that is pasted alone explain itself."""

from collections.abc import Sequence
from typing import Any

from ..._analysis.comparison import Comparison
from ..._model.breakdown import Breakdown
from ..._model.dimension import fixed_dims, varying_dims
from ..._model.measurement import describe_statistic
from ..._model.names import is_device
from ..._model.results import Results
from ..._model.row import Row, devices_of, origins_of
from ..._model.shape import distinct_values
from ..._wording.text import listing, plural, shorten
from ..plotted import Plotted, merged
from .lettering import plain

_MAX_NOTES = 4


def subtitle(shown: Sequence[Plotted], placed: set[str]) -> str:
    """The dimensions that have no place on the figure: fixed ones, and those that follow from the others."""
    rows: list[Any] = [row for one in shown for row in one.data.rows]
    parts = []
    for dim, value in fixed_dims(rows).items():
        owners = distinct_values(getattr(row, "impl", None) for row in rows if dim in row.shape)
        of_some = owners and any(dim not in row.shape for row in rows)
        if dim not in placed and not (is_device(dim) and value in devices_of(rows)):
            parts.append(
                f"{dim}={shorten(str(value), 60)}" + (f" ({listing(owners, 2)})" if of_some else "")
            )
    parts += [_follower(rows, dim, placed) for dim in varying_dims(rows) if dim not in placed]
    whole = merged(shown)
    if (
        len(whole) == 1
        and isinstance(comparison := whole[0].data, Comparison)
        and len(comparison.cases) > 1
    ):
        parts.insert(
            0,
            f"geomean {comparison.describe_geomean()}, worst {comparison.describe_case(comparison.worst)}",
        )
    elif (
        len(whole) == 1
        and isinstance(results := whole[0].data, Results)
        and len(results.metrics) == 1
    ):
        parts.append(f"{results.metrics[0].better} is better")
    return plain("  ·  ".join(parts), 420)


def _follower(rows: Sequence[Row], dim: str, placed: set[str]) -> str:
    twin = next(
        (
            other
            for other in sorted(placed)
            if all(row.shape.get(other) == row.shape.get(dim) for row in rows)
        ),
        None,
    )
    return (
        f"{dim} = {twin}"
        if twin
        else f"{dim} varies ({listing(distinct_values(row.shape.get(dim) for row in rows), 4)})"
    )


def footer(shown: Sequence[Plotted], key: Sequence[str]) -> list[str]:
    """Paragraphs: the key, then the set-up, then the caveats."""
    whole = [one.data for one in merged(shown)]
    rows: list[Any] = [row for data in whole for row in data.rows]
    measurements = [row for data in whole if isinstance(data, Results) for row in data.rows]
    measurements += [
        row for data in whole if isinstance(data, Comparison) for row in data.measurements
    ]
    timed = [row for row in measurements if row.metric.kind != "error"]
    setup = [
        listing(devices_of(timed or rows), 3) or "Device not recorded",
        listing(dict.fromkeys(origin.timer for origin in origins_of(rows) if origin.timer)),
        describe_statistic(timed),
        *dict.fromkeys(data.statistic for data in whole if isinstance(data, Breakdown)),
    ]
    notes = list(dict.fromkeys(note for data in whole for note in data.notes))
    caveats = [shorten(note, 240) for note in notes[:_MAX_NOTES]]
    caveats += [
        f"The text with this figure has {plural(len(notes) - _MAX_NOTES, 'more note')}."
    ] * (len(notes) > _MAX_NOTES)
    paragraphs = [" ".join(key), "  ·  ".join(filter(None, setup)), " ".join(caveats)]
    return [plain(paragraph, 1200) for paragraph in paragraphs if paragraph]
