"""A sweep over a kernel's settings: the best for each shape, and what matters among them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from .._collections import group_by, unique
from .._model.enums import Verdict
from .._model.measurement import Floats, Measurement
from .._model.row import dims_of, group_by_dims
from .._model.shape import Shape, Value, key_of
from .._wording.notes import GraveNote, Note
from .._wording.text import listing, plural, shape_label
from .cover import NO_SHARE, best_cover
from .ranking import Contests, merit, mixed_setups
from .stats import geomean_of
from .verdicts import judge


class TunedCase(NamedTuple):
    shape: Shape
    #: The winning configuration, and those within noise of it.
    best: Shape
    tied: tuple[Shape, ...]
    #: The winner's, in the metric's unit.
    value: float
    #: The default's. None where it has no valid one, and the same for what follows.
    default_value: float | None
    speedup: float | None
    verdict: Verdict | None


class KnobEffect(NamedTuple):
    """What is left of the best speed if one knob is held, while the others are still tuned."""

    name: str
    best_value: Value | None
    share_at_best: float
    worst_value: Value | None
    share_at_worst: float


class Cover(NamedTuple):
    #: From the most useful.
    configs: tuple[Shape, ...]
    #: A geomean over the shapes, each running the best of them. 0 if some shape can run none.
    share_of_best: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Tuning(Contests):
    knob_names: tuple[str, ...]
    #: Each contender's values of the knobs.
    configs: Mapping[str, Shape] = field(repr=False)
    #: The contender that the user named as the default, if any.
    given_default: str | None = field(repr=False)
    cover_size: int = field(repr=False)
    #: The measurements of implementations without the knobs, such as torch.
    references: tuple[Measurement, ...] = field(repr=False)
    #: As a fraction. None for the default.
    threshold: float | None = field(repr=False)

    @cached_property
    def default(self) -> Shape:
        """Unless one was given, the best single configuration."""
        return self.configs[self._default_name]

    @cached_property
    def winners(self) -> tuple[TunedCase, ...]:
        pairs = {}
        for index, case in enumerate(self.cases):
            if case.winner and self._default_name in case.shares:
                pairs[index] = case.measurements[self._default_name], case.measurements[case.winner]
        judgements = dict(
            zip(
                pairs, judge(list(pairs.values()), self.threshold, separate_runs=False), strict=True
            )
        )

        winners = []
        for index, case in enumerate(self.cases):
            assert case.winner, "Each of the cases has one."
            judgement = judgements.get(index)
            winners.append(
                TunedCase(
                    shape=case.shape,
                    best=self.configs[case.winner],
                    tied=tuple(self.configs[name] for name in case.tied),
                    value=case.measurements[case.winner].value,
                    default_value=pairs[index][0].value if judgement else None,
                    speedup=judgement.speedup if judgement else None,
                    verdict=judgement.verdict if judgement else None,
                )
            )
        return tuple(winners)

    @cached_property
    def geomean(self) -> float | None:
        """Of the best over the default, in the shapes where that is valid."""
        speedups = [case.speedup for case in self.winners if case.speedup]
        return geomean_of(speedups) if speedups else None

    @cached_property
    def failed(self) -> int:
        """How many measurements of a configuration on a shape failed or gave a wrong output."""
        return sum(not row.ok for row in self.measurements)

    @cached_property
    def cover(self) -> Cover:
        return self.cover_of(self.cover_size)

    def cover_of(self, count: int) -> Cover:
        chosen = best_cover(self._log_shares, count)
        configs = tuple(self.configs[self._names[index]] for index in chosen)
        return Cover(
            configs,
            math.exp(self._log_shares[chosen].max(axis=0).mean()) if self._covers(chosen) else 0.0,
        )

    @cached_property
    def knobs(self) -> tuple[KnobEffect, ...]:
        """From the one whose wrong value costs most."""
        return tuple(
            sorted(map(self._effect_of, self.knob_names), key=attrgetter("share_at_worst"))
        )

    @cached_property
    def over_references(self) -> dict[str, float]:
        """The geomean speedup of the winners over each implementation that has no knobs."""
        speedups = {}
        for impl, rows in group_by(self.references, attrgetter("impl")).items():
            dims = [dim for dim in self.dims if dim in dims_of(rows)]
            own = group_by_dims((row for row in rows if row.ok), dims)
            ratios = [
                merit(case.measurements[case.winner]) / max(map(merit, own[key]))
                for case in self.cases
                if case.winner and (key := key_of(case.shape, dims)) in own
            ]
            if ratios:
                speedups[impl] = geomean_of(ratios)
        return speedups

    @cached_property
    def caveats(self) -> tuple[Note, ...]:
        tied_cases = sum(bool(case.tied) for case in self.cases)
        notes = [
            *self.input_notes,
            GraveNote(
                "The winners were picked after measuring, so their gains may be overstated. "
                f"Others tie with them in {tied_cases:,} of {plural(len(self.cases), 'case')}.",
                "Winners were picked after measuring.",
            ),
        ]
        if self.failed:
            reasons = unique(row.failure or row.wrong for row in self.measurements if not row.ok)
            count = f"{self.failed:,} of {len(self.measurements):,} runs of a configuration failed"
            notes.append(GraveNote(f"{count}: {listing(reasons, 3, '; ')}.", f"{count}."))
        if hopeless := [case for case in self.rows if case.winner is None]:
            shapes = tuple(shape_label(case.shape) for case in hopeless)
            notes.append(Note(f"No configuration works at {listing(shapes, 3, '; ')}."))
        if self.given_default is None:
            notes.append(
                Note(
                    "No default was named, so the best single configuration is the baseline: "
                    f"{shape_label(self.default)}. --default chooses another."
                )
            )
        if lacking := sum(case.speedup is None for case in self.winners):
            text = f"The default has no valid measurement in {plural(lacking, 'case')}"
            notes.append(Note(f"{text}, which the geomean leaves out."))
        return (*notes, *mixed_setups(self.rows), *self.noise_notes)

    @cached_property
    def _default_name(self) -> str:
        return self.given_default or self._names[int(self._log_shares.sum(axis=1).argmax())]

    @cached_property
    def _names(self) -> list[str]:
        """Of the contenders that are valid anywhere, in an order that the rows' does not change."""
        return sorted({name for case in self.cases for name in case.shares})

    @cached_property
    def _log_shares(self) -> Floats:
        row_of = {name: row for row, name in enumerate(self._names)}
        matrix = np.full((len(row_of), len(self.cases)), NO_SHARE)
        for column, case in enumerate(self.cases):
            matrix[[row_of[name] for name in case.shares], column] = np.log(
                list(case.shares.values())
            )
        return matrix

    def _covers(self, chosen: list[int]) -> bool:
        return bool((self._log_shares[chosen].max(axis=0) > NO_SHARE).all())

    def _effect_of(self, knob: str) -> KnobEffect:
        rows_by_value = group_by(
            range(len(self._names)), lambda row: self.configs[self._names[row]].get(knob)
        )
        shares = {}
        for value, rows in rows_by_value.items():
            # Each value is judged on the shapes that it ran on.
            best = self._log_shares[rows].max(axis=0)
            shares[value] = math.exp(best[best > NO_SHARE].mean())
        everywhere = [value for value, rows in rows_by_value.items() if self._covers(rows)]
        best_value = max(everywhere or shares, key=shares.__getitem__)
        worst_value = min(shares, key=shares.__getitem__)
        return KnobEffect(knob, best_value, shares[best_value], worst_value, shares[worst_value])
