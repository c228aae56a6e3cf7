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

    Args:
        name: The implementation.
        run: Takes no arguments, and returns a tensor or an array, or what `decode` makes one of.
        expected: The reference output.
        tolerance: The largest error that passes. The error is the largest difference from
            `expected`, over the largest magnitude in `expected`.
        settings: Dimensions that only this implementation has, such as `{"depth": 4}`.
        decode: Turns the output into a tensor like `expected`. It is not timed.
        bytes_moved: Adds a bandwidth column.
        flops: Adds a TFLOP/s column.

    Example:
        >>> x = np.ones(1024)
        >>> variant = kp.Variant("product", lambda: x * x, expected=x**2, tolerance=1e-6)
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
    """Check and time implementations over shapes, and write the results once all are done.

    Args:
        path: The CSV to write. Its `.meta.json` goes beside it.
        variants: Called as `variants(**shape)`, it gives the implementations to compare.
        shapes: The dimensions of each case.
        samples: Timed rounds, at least 20. Each runs every variant once, in a new order.
        warmup: Rounds before those, which are not recorded.
        timer: The clock. Default: `CudaTimer()`.

    Example:
        >>> def variants(N):
        ...     x = np.ones(N)
        ...     return [kp.Variant("product", lambda: x * x, x**2, tolerance=1e-6)]
        >>> kp.measure("square.csv", variants, [{"N": 256}], timer=kp.WallTimer())
    """
    if samples < MIN_SAMPLES:
        raise InputError(
            f"{samples} samples are too few for a verdict to rely on. "
            f"Ask for {MIN_SAMPLES} or more."
        )
    timer = timer or CudaTimer()
    shuffler = random.Random(0)

    rows: list[dict[str, object]] = []
    for shape in shapes:
        rows += _measure_shape(shape, list(variants(**shape)), samples, warmup, timer, shuffler)
    record(path, rows, timer.describe())


def _measure_shape(
    shape: Mapping[str, object],
    variants: list[Variant],
    samples: int,
    warmup: int,
    timer: Timer,
    shuffler: random.Random,
) -> Iterator[dict[str, object]]:
    identities = {(variant.name, *variant.settings.items()) for variant in variants}
    if len(identities) < len(variants):
        raise InputError(
            f"Two variants of {dict(shape)} have the same name and settings. Rename one."
        )

    # Taking turns in a new order each round spreads any drift over all variants alike.
    turns = list(zip(variants, _errors(variants), strict=True))
    for trial in range(-warmup, samples):
        shuffler.shuffle(turns)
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
    rates = {}
    if variant.bytes_moved and time_us > 0:
        rates["bandwidth_gbs"] = f"{variant.bytes_moved / time_us / 1e3:.5g}"
    if variant.flops and time_us > 0:
        rates["tflops"] = f"{variant.flops / time_us / 1e6:.5g}"
    return rates


def _errors(variants: Sequence[Variant]) -> list[float]:
    # All outputs stay alive, or a kernel that writes nothing could inherit a correct buffer from
    # the allocator.
    outputs = [variant.run() for variant in variants]
    errors = []
    for variant, output in zip(variants, outputs, strict=True):
        decoded = variant.decode(output) if variant.decode else output
        errors.append(_relative_error(decoded, variant.expected))
    return errors


def _relative_error(output: Any, expected: Any) -> float:
    # Two tensors are compared where the reference is, which spares a copy to the host.
    if _is_tensor(output) and _is_tensor(expected):
        output = output.detach().to(expected.device).float()
        expected = expected.detach().float()
    else:
        output, expected = _as_array(output), _as_array(expected)
    if output.shape != expected.shape:
        return math.inf
    magnitude = float(abs(expected).max()) or 1.0
    return float(abs(output - expected).max()) / magnitude


def _is_tensor(values: object) -> bool:
    """Without importing torch."""
    return hasattr(values, "detach")


def _as_array(values: Any) -> Any:
    if _is_tensor(values):
        values = values.detach().float().cpu()
    return np.asarray(values, dtype=float)
