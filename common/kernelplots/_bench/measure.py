"""Check and time implementations over a list of shapes."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .._errors import InputError
from .record import record
from .timers import CudaTimer, Timer

MIN_SAMPLES = 20


@dataclass(frozen=True)
class Variant:
    """One implementation, ready to run on one shape.

    `run()` returns a tensor or array, or anything that `decode` turns into one. It passes if its largest
    difference from `expected`, over the largest magnitude in `expected`, is within `tolerance`.
    `settings` are dimensions that only this implementation has. `bytes_moved` and `flops` add rates.
    """

    name: str
    run: Callable[[], Any]
    expected: Any
    tolerance: float
    _: KW_ONLY
    settings: Mapping[str, object] = field(default_factory=dict)
    decode: Callable[[Any], Any] | None = None
    bytes_moved: float | None = None
    flops: float | None = None


def measure(
    path: str | Path,
    variants: Callable[..., Iterable[Variant]],
    shapes: Iterable[Mapping[str, object]],
    *,
    samples: int = 25,
    warmup: int = 5,
    timer: Timer | None = None,
) -> None:
    """Measure `variants(**shape)` for each shape, and write `path` and its `.meta.json` at the end."""
    if samples < MIN_SAMPLES:
        raise InputError(
            f"{samples} samples are too few for a verdict to rely on. Ask for {MIN_SAMPLES} or more."
        )
    timer = timer or CudaTimer()
    order = random.Random(0)
    rows = [
        row
        for shape in shapes
        for row in _case(shape, list(variants(**shape)), samples, warmup, timer, order)
    ]
    record(path, rows, timer.describe())


def _case(
    shape: Mapping[str, object],
    variants: list[Variant],
    samples: int,
    warmup: int,
    timer: Timer,
    order: random.Random,
) -> Iterator[dict[str, object]]:
    if len({(variant.name, *variant.settings.items()) for variant in variants}) < len(variants):
        raise InputError(
            f"Two variants of {dict(shape)} have the same name and settings. Rename one."
        )
    turns = list(zip(variants, _errors(variants), strict=True))
    for trial in range(-warmup, samples):
        order.shuffle(turns)
        for variant, error in turns:
            time_us = timer.time_us(variant.run)
            if trial >= 0:
                yield {
                    **shape,
                    **variant.settings,
                    "impl": variant.name,
                    "trial": trial,
                    "time_us": f"{time_us:.3f}",
                    **_rates(variant, time_us),
                    "error": f"{error:.3g}",
                    "tolerance": f"{variant.tolerance:.3g}",
                }


def _rates(variant: Variant, time_us: float) -> dict[str, str]:
    work = {"bandwidth_gbs": (variant.bytes_moved, 1e3), "tflops": (variant.flops, 1e6)}
    return {
        name: f"{amount / time_us / per:.5g}"
        for name, (amount, per) in work.items()
        if amount and time_us > 0
    }


def _errors(variants: Sequence[Variant]) -> list[float]:
    # All outputs stay alive, or a kernel that writes nothing could inherit a correct buffer from the allocator.
    outputs = [variant.run() for variant in variants]
    return [
        _relative_error(variant.decode(output) if variant.decode else output, variant.expected)
        for variant, output in zip(variants, outputs, strict=True)
    ]


def _relative_error(output: Any, expected: Any) -> float:
    if hasattr(output, "detach") and hasattr(expected, "detach"):
        output, expected = output.detach().to(expected.device).float(), expected.detach().float()
    else:
        output, expected = _array(output), _array(expected)
    if output.shape != expected.shape:
        return math.inf
    return float(abs(output - expected).max()) / (float(abs(expected).max()) or 1.0)


def _array(values: Any) -> Any:
    return np.asarray(
        values.detach().float().cpu() if hasattr(values, "detach") else values, dtype=float
    )
