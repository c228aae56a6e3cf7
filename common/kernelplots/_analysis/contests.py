"""Gather the measurements of many contenders by shape, and find each shape's winner.

A contender is an implementation for `rank`, and a configuration for `tune`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .._model.enums import CHANGED
from .._model.measurement import Measurement
from .._model.row import Origin, origins_of
from .._model.shape import Shape
from .verdicts import judge

#: A contender that is further behind than this factor is not tested for a tie.
_HOPELESS = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Contest:
    """One shape."""

    shape: Shape
    #: By contender, valid or not.
    measurements: Mapping[str, Measurement] = field(repr=False)
    #: None where no measurement is valid.
    winner: str | None
    #: The others that the winner is not clearly better than, from the best.
    tied: tuple[str, ...]
    #: Of each valid contender, from the best: its speed over the winner's.
    shares: Mapping[str, float] = field(repr=False)

    @property
    def origins(self) -> tuple[Origin, ...]:
        return origins_of(self.measurements.values())

    @property
    def series(self) -> object:
        return None

    @property
    def is_contested(self) -> bool:
        return self.winner is not None and len(self.measurements) > 1

    @property
    def margin(self) -> float | None:
        """The winner's speedup over the runner-up."""
        shares = list(self.shares.values())
        return 1 / shares[1] if len(shares) > 1 else None


def find_winners(
    entries: Sequence[tuple[Shape, Mapping[str, Measurement]]], threshold: float | None
) -> list[Contest]:
    """`threshold` is a fraction. Ties are judged together, by the same rule as any comparison."""
    all_shares = [_shares(measurements) for _, measurements in entries]

    pairs = {}
    for index, ((_, measurements), shares) in enumerate(zip(entries, all_shares, strict=True)):
        for name in list(shares)[1:]:
            if shares[name] * _HOPELESS > 1:
                pairs[index, name] = measurements[name], measurements[next(iter(shares))]
    judgements = judge(list(pairs.values()), threshold, separate_runs=False)
    ties = {key for key, each in zip(pairs, judgements, strict=True) if each.verdict not in CHANGED}

    return [
        Contest(
            shape=shape,
            measurements=measurements,
            winner=next(iter(shares), None),
            tied=tuple(name for name in shares if (index, name) in ties),
            shares=shares,
        )
        for index, ((shape, measurements), shares) in enumerate(
            zip(entries, all_shares, strict=True)
        )
    ]


def merit(row: Measurement) -> float:
    """Higher is better, whatever the metric."""
    return row.value if row.metric.higher_is_better else 1 / row.value


def _shares(measurements: Mapping[str, Measurement]) -> dict[str, float]:
    merits = {name: merit(row) for name, row in measurements.items() if row.ok}
    # Equals go by name, so that the order of the rows decides nothing.
    ranked = sorted(merits, key=lambda name: (-merits[name], name))
    return {name: merits[name] / merits[ranked[0]] for name in ranked}
