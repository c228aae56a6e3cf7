"""One shape of a comparison."""

import math
from dataclasses import dataclass, field

from .._model.measurement import Measurement
from .._model.shaped import Origin, Shape
from .stats import can_decide

VERDICTS = ("faster", "slower", "same", "inconclusive")


@dataclass(frozen=True, eq=False, slots=True)
class Case:
    """A speedup, its interval (None where noise was not measured) and a verdict.

    An unmatched case has a NaN speedup, and `reason` says what happened to which side.
    """

    shape: Shape
    _sides: tuple[Measurement | None, Measurement | None] = field(repr=False)
    speedup: float = math.nan
    low: float | None = None
    high: float | None = None
    verdict: str = "missing"
    _threshold: float = field(default=0.0, repr=False)
    reason: str = ""

    @property
    def origins(self) -> tuple[Origin, ...]:
        baseline, candidate = self._sides
        return (baseline.origins if baseline else ()) + (candidate.origins if candidate else ())

    @property
    def _owner(self) -> object:
        """Cases with the same owner have the same dimensions, unless those vary."""
        return self.shape.get("impl"), self._sides[0] is None, self._sides[1] is None

    @property
    def _broke(self) -> bool:
        """The candidate's output is wrong, or it fails where the baseline works."""
        baseline, candidate = self._sides
        return bool(
            candidate and (candidate.wrong or (candidate.failure and baseline and baseline.ok))
        )

    @property
    def _warning(self) -> str:
        return next((side.warning for side in self._sides if side and side.warning), "")

    @property
    def _sample_counts(self) -> list[int]:
        return [len(side.samples) for side in self._sides if side and side.has_samples]

    @property
    def _too_few_samples(self) -> bool:
        counts = self._sample_counts if self.verdict == "inconclusive" else []
        return len(counts) == 2 and not can_decide(*counts)
