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
_PLAIN_DTYPE = re.compile(
    r"torch\.(b?float(16|32|64)|float8_e[45]\w+|complex(64|128)|int(8|16|32|64)|uint8|bool)"
)


def is_tensor(values: object) -> bool:
    return hasattr(values, "detach")


def library_of(array: Array) -> Any:
    """torch or numpy, for the functions that they spell alike."""
    return sys.modules["torch"] if is_tensor(array) else np


def is_integer(array: Array) -> bool:
    return bool(re.search("int|bool", str(array.dtype)))


def as_dtype(array: Array, name: str) -> Array:
    if is_tensor(array):
        return array.to(getattr(library_of(array), name))
    return array.astype(name, copy=False)


def widened(array: Array) -> Array:
    """As floats that arithmetic is safe in. Not every device has 64-bit ones."""
    if not is_tensor(array):
        return array.astype(np.result_type(array, float), copy=False)
    if array.is_complex():
        return array if array.itemsize >= 8 else as_dtype(array, "complex64")
    return array if "float64" in str(array.dtype) else array.float()


def as_numpy(values: Any) -> Any:
    """Without loss: integers stay integers, and complex numbers keep both parts."""
    if is_tensor(values):
        values = values.detach().cpu()
        return (values if is_integer(values) else widened(values)).numpy(force=True)
    array = np.asarray(values)
    # Python's own objects, and types such as ml_dtypes' bfloat16, have no arithmetic to rely on.
    return array if array.dtype.kind in "biufc" else array.astype(float)


def arrays_in(output: object) -> Iterator[Array]:
    """Those that can be written to, also inside tuples, lists and dictionaries."""
    if isinstance(output, Mapping):
        output = list(output.values())
    if isinstance(output, tuple | list):
        for part in output:
            yield from arrays_in(part)
    elif isinstance(output, np.ndarray):
        if output.size and output.flags.writeable and output.dtype.kind in "biufc":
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
    if is_integer(array):
        poison[...] = ~array
        return poison
    magnitudes = abs(widened(array))
    largest = library_of(array).where(magnitudes < math.inf, magnitudes, 0).max()
    with np.errstate(over="ignore"):
        poison[...] = -3 * largest - 1
    return poison
