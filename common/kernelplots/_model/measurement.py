"""One implementation's result for one metric on one shape."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .metric import Metric
from .shaped import Origin, Shape

Floats = NDArray[np.float64]

#: The run name for samples that each come from a run of their own.
SEPARATE_RUNS = "*"


class Run(NamedTuple):
    origin: Origin
    name: str
    samples: Floats


class Measurement(NamedTuple):
    """Samples, a summary (one value and a `spread`), or a lone number. `value` is NaN after a failure."""

    impl: str
    shape: Shape
    metric: Metric
    value: float
    runs: tuple[Run, ...]
    spread: tuple[float, float] | None = None
    statistic: str = ""
    trials: int = 0
    failure: str = ""
    warning: str = ""
    tolerance: float | None = None
    wrong: str = ""

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (
            (self.runs[0].origin,)
            if len(self.runs) == 1
            else tuple(run.origin for run in self.runs)
        )

    @property
    def series(self) -> object:
        return self.impl

    @property
    def samples(self) -> Floats:
        return (
            self.runs[0].samples
            if len(self.runs) == 1
            else np.concatenate([run.samples for run in self.runs])
        )

    @property
    def ok(self) -> bool:
        return not (self.failure or self.wrong)

    @property
    def has_samples(self) -> bool:
        return self.spread is None and (len(self.runs) > 1 or len(self.runs[0].samples) > 1)

    @property
    def band(self) -> tuple[float, float] | None:
        """The spread to draw: a summary's own, or the samples' 10th to 90th percentile."""
        if not self.has_samples:
            return self.spread
        ranked = np.sort(self.samples)
        cut = round(0.1 * (len(ranked) - 1))
        return float(ranked[cut]), float(ranked[-1 - cut])


def combine(repeats: Sequence[Measurement]) -> Measurement:
    """Pool repeated measurements. None overwrites another, and where half or more failed, so does the whole."""
    valid = [one for one in repeats if not one.failure]
    if len(repeats) == 1 or 2 * len(valid) <= len(repeats):
        return next((one for one in repeats if one.failure), repeats[0])
    if repeats[0].metric.kind == "error":
        return max(valid, key=lambda one: math.inf if math.isnan(one.value) else one.value)
    runs = tuple(run for one in valid for run in one.runs)
    spreads = [one.spread or (float(one.samples.min()), float(one.samples.max())) for one in valid]
    summarised = any(one.spread for one in valid)
    warnings = [
        f"a repeat failed ({one.failure})" if one.failure else one.warning for one in repeats
    ]
    return valid[0]._replace(
        value=float(np.median(np.concatenate([run.samples for run in runs]))),
        runs=runs,
        spread=(min(low for low, _ in spreads), max(high for _, high in spreads))
        if summarised
        else None,
        trials=sum(one.trials for one in valid),
        warning=next(filter(None, warnings), ""),
        wrong=next((one.wrong for one in repeats if one.wrong), ""),
    )


def describe_statistic(measurements: Sequence[Measurement]) -> str:
    """What the numbers are, for a figure's footer and a report's set-up."""
    valid = [one for one in measurements if not one.failure]
    parts = []
    if counts := [len(one.samples) for one in valid if one.has_samples]:
        parts.append(f"median of {_span(counts)} samples")
    for statistic in dict.fromkeys(one.statistic for one in valid if one.spread):
        trials = [one.trials for one in valid if one.spread and one.trials]
        parts.append(statistic + (f" over {_span(trials)} trials" if trials else ""))
    if any(not one.spread and not one.has_samples for one in valid):
        parts.append("one number a case, noise not measured")
    return "; ".join(parts)


def _span(counts: list[int]) -> str:
    return f"{min(counts):,}" + (f" to {max(counts):,}" if max(counts) > min(counts) else "")
