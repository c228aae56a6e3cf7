"""One shape of a comparison."""

import math
from dataclasses import dataclass, field

from .._model.measurement import Measurement
from .._model.row import Origin
from .._model.shape import Shape
from .stats import can_decide

VERDICTS = ("faster", "slower", "same", "inconclusive")


@dataclass(frozen=True, eq=False, slots=True)
class Case:
    """A speedup, its interval (None where noise was not measured) and a verdict.

    An unmatched case has a NaN speedup, and `reason` says what happened to which side.
    """

    shape: Shape
    sides: tuple[Measurement | None, Measurement | None] = field(repr=False)
    speedup: float = math.nan
    low: float | None = None
    high: float | None = None
    verdict: str = "missing"
    threshold: float = field(default=0.0, repr=False)
    reason: str = ""

    @property
    def origins(self) -> tuple[Origin, ...]:
        baseline, candidate = self.sides
        return (baseline.origins if baseline else ()) + (candidate.origins if candidate else ())

    @property
    def series(self) -> object:
        """Cases with the same owner have the same dimensions, unless those vary."""
        return self.shape.get("impl"), self.sides[0] is None, self.sides[1] is None

    @property
    def is_broken(self) -> bool:
        """The candidate's output is wrong, or it fails where the baseline works."""
        baseline, candidate = self.sides
        return bool(
            candidate and (candidate.wrong or (candidate.failure and baseline and baseline.ok))
        )

    @property
    def warning(self) -> str:
        return next((side.warning for side in self.sides if side and side.warning), "")

    @property
    def sample_counts(self) -> list[int]:
        return [len(side.samples) for side in self.sides if side and side.has_samples]

    @property
    def has_too_few_samples(self) -> bool:
        counts = self.sample_counts if self.verdict == "inconclusive" else []
        return len(counts) == 2 and not can_decide(*counts)
