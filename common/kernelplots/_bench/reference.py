"""The error of an output, with each part of it judged on its own scale.

An element's error is its distance from the reference, over a scale. With one scale for the whole
output, an outlier would hide any fault among the ordinary values. With each element as its own
scale, honest rounding would fail wherever a sum happens to cancel.

So the scale starts as the reference's largest magnitude, and is lowered for the rows, columns and
elements that are much smaller than that. Evenly sized data keeps the one scale.
"""

import math
from typing import Any

import numpy as np

from .arrays import Array, arrays_in, as_dtype, as_numpy, is_integer, is_tensor, library_of, widened

#: A part's scale is this many times its size, since parts of random data differ about that much.
_SLACK = 4
#: The largest of fewer values than this says little about their scale.
_MIN_LINE = 16
#: A few small rows or columns may be sums that cancelled, as in the first row of attention's
#: gradient. So none counts as smaller than this quantile of them.
_LINE_QUANTILE = 0.1
#: Single elements cancel all the time. They only show whether the largest few are outliers.
_ELEMENT_QUANTILE = 0.9
#: Within a row, an error of this share of its largest value is always rounding. The far tail of
#: a peaked softmax may underflow, for example.
_ROUNDING = 1e-6
#: Masks are filled with this or less, such as -1e9. Such a value must not set the scale.
_MASK_FILL = -1e4
_QUANTILE_SAMPLES = 2**14


class Reference:
    def __init__(self, expected: Any, tolerance: float) -> None:
        # Tensors are compared where the reference is, which spares a copy to the host.
        self._expected = expected.detach() if is_tensor(expected) else as_numpy(expected)
        self._tolerance = tolerance
        self._scale: Array | None = None

    def error_of(self, decoded: Any, output: Any) -> float:
        """`output` is what the kernel returned, and `decoded` the same in the reference's form."""
        expected = self._expected
        with np.errstate(all="ignore"):
            actual = _placed_like(decoded, expected)
            if actual.shape != expected.shape:
                return math.inf
            if 0 in expected.shape:
                return 0.0
            if self._scale is None:
                self._scale = _scale_of(expected, self._tolerance, output)
            return float((_distance(actual, expected) / self._scale).max())


def _placed_like(values: Any, expected: Array) -> Array:
    if not is_tensor(expected):
        return as_numpy(values)
    if not is_tensor(values):
        values = library_of(expected).from_numpy(as_numpy(values).copy())
    return values.detach().to(expected.device)


def _distance(actual: Array, expected: Array) -> Array:
    xp = library_of(expected)
    if is_integer(actual) and is_integer(expected):
        # Floats lose the low bits of large integers, and the exact difference may wrap around.
        exact = as_dtype(actual, "int64") - as_dtype(expected, "int64")
        return xp.maximum(abs(widened(exact)), abs(widened(actual) - widened(expected)))

    actual, expected = _as_floats(actual), _as_floats(expected)
    # An infinity that matches is right, though its difference is NaN.
    return xp.where(actual == expected, 0, abs(actual - expected))


def _as_floats(array: Array) -> Array:
    if is_integer(array) and array.itemsize >= 4:
        return as_dtype(array, "float64")
    return widened(array)


def _scale_of(expected: Array, tolerance: float, output: Any) -> Array:
    xp = library_of(expected)
    values = widened(expected)
    is_fill = _mask_fill_in(values)
    sizes = xp.where(xp.isfinite(values) & ~is_fill, abs(values), 0)
    whole = float(sizes.max()) or 1.0

    row_scale = xp.ones_like(sizes.max()) * whole
    if sizes.ndim and sizes.shape[-1] >= _MIN_LINE:
        row_scale = row_scale * _line_factors(sizes / whole, -1)

    # A quantizer shares its step within a row by design, and is right to lose the small values.
    scale = row_scale
    if tolerance and not _is_quantized(output, expected):
        for axis in range(sizes.ndim - 1):
            if sizes.shape[axis] >= _MIN_LINE:
                scale = scale * _line_factors(sizes / scale, axis)
        scale = scale * _factors(sizes / scale, _ELEMENT_QUANTILE)
        scale = xp.minimum(row_scale, scale + row_scale * (_ROUNDING / tolerance))

    scale = scale.clip(min=min(whole, _smallest_normal(output)))
    # A fill value may be rounded like any other number.
    return xp.where(is_fill, abs(values), scale) if is_fill.any() else scale


def _mask_fill_in(values: Array) -> Array:
    """Where the reference holds one finite, very negative value over and over."""
    lowest = float(values.real.min())
    is_lowest = values.real == lowest
    is_repeated = int(is_lowest.sum()) > max(1, math.prod(values.shape) // 100)
    return is_lowest & (is_repeated and -math.inf < lowest <= _MASK_FILL)


def _line_factors(shares: Array, axis: int) -> Array:
    """For each row, or each line along another axis."""
    largest = library_of(shares).amax(shares, axis=axis, keepdims=True)
    return _factors(largest, _LINE_QUANTILE)


def _factors(shares: Array, quantile: float) -> Array:
    """What to multiply each part's scale by. `shares` are their sizes over their scale so far."""
    flat = shares.reshape(-1)
    if len(flat) > _QUANTILE_SAMPLES:
        flat = flat[np.random.default_rng(0).integers(len(flat), size=_QUANTILE_SAMPLES)]
    sample = as_numpy(flat)
    sample = sample[sample > 0]
    typical = float(np.quantile(sample, quantile, method="lower")) if sample.size else 1.0
    return (_SLACK * shares.clip(min=typical)).clip(max=1)


def _smallest_normal(output: Any) -> float:
    """Below this, the output's own type loses precision."""
    floats = [array for array in arrays_in(output) if not is_integer(array)]
    return max((float(library_of(each).finfo(each.dtype).tiny) for each in floats), default=0.0)


def _is_quantized(output: Any, expected: Array) -> bool:
    has_levels = any(is_integer(array) or array.itemsize == 1 for array in arrays_in(output))
    return has_levels and not is_integer(expected)
