"""What an output check needs of torch tensors and numpy arrays alike, without importing torch."""

import math
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

#: A torch tensor or a numpy array.
Array = Any

#: Those that torch can do a poison's arithmetic in.
_PLAIN_DTYPE = re.compile(r"torch\.(b?float(16|32|64)|float8_e[45]\w+|int(8|16|32|64)|uint8|bool)")


def is_tensor(values: object) -> bool:
    return hasattr(values, "detach")


def as_numpy(values: Any) -> Any:
    if is_tensor(values):
        values = values.detach().cpu().double()
    return np.asarray(values, dtype=float)


def relative_error(output: Any, expected: Any) -> float:
    # Two tensors are compared where the reference is, which spares a copy to the host.
    if is_tensor(output) and is_tensor(expected):
        output = output.detach().to(expected.device).float()
        expected = expected.detach().float()
    else:
        output, expected = as_numpy(output), as_numpy(expected)
    if output.shape != expected.shape:
        return math.inf
    magnitude = float(abs(expected).max()) or 1.0
    return float(abs(output - expected).max()) / magnitude


def arrays_in(output: object) -> Iterator[Array]:
    """Those that can be written to, also inside tuples, lists and dictionaries."""
    if isinstance(output, Mapping):
        output = list(output.values())
    if isinstance(output, tuple | list):
        for part in output:
            yield from arrays_in(part)
    elif isinstance(output, np.ndarray):
        if output.size and output.flags.writeable and output.dtype.kind in "biuf":
            yield output
    elif hasattr(output, "data_ptr") and _is_writable(output):
        yield output.detach()  # type: ignore[attr-defined]


def _is_writable(tensor: Any) -> bool:
    if not tensor.numel() or tensor.is_sparse or not _PLAIN_DTYPE.fullmatch(str(tensor.dtype)):
        return False
    if tensor.is_inference() and not sys.modules["torch"].is_inference_mode_enabled():
        return False
    # The elements of an expanded tensor share their memory.
    return 0 not in tensor.stride()


def address_of(array: Array) -> int:
    return int(array.data_ptr() if is_tensor(array) else array.ctypes.data)


def copy_of(array: Array) -> Array:
    return array.clone() if is_tensor(array) else array.copy()


def poison_for(array: Array) -> Array:
    """An array like this one, in which every element is far from right.

    NaN would not do. It comes through any arithmetic, so a kernel that works in place would seem
    to have written nothing.
    """
    poison = copy_of(array)
    if "float" not in str(array.dtype):
        poison[...] = ~array
        return poison
    magnitude = abs(array.float() if is_tensor(array) else array).max()
    with np.errstate(over="ignore"):
        poison[...] = -3 * magnitude - 1
    return poison
