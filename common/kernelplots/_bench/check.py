"""Judge each variant's output on its own.

A right answer in a buffer does not show that the kernel put it there. Another variant may have, in
an `out=` buffer that they share or in memory that the allocator hands out again. So a variant that
passes has its output overwritten with poison, and must then pass again.
"""

from typing import Any, NamedTuple

import numpy as np

from .accelerator import wait_for_device
from .arrays import Array, address_of, arrays_in, as_numpy, copy_of, poison_for, relative_error
from .variant import Variant, restore_inputs

_UNWRITTEN = "wrong: it leaves some or all of its output unwritten"
_IN_PLACE = "warning: it works in place, and has no reset= to restore its input"
_UNSTEADY = "warning: it is right at first and not later; if it changes its input, give reset="


class Check(NamedTuple):
    #: None without a reference.
    error: float | None
    #: For the column of that name. Empty where the error says it all.
    status: str = ""


class Checker:
    """For the variants of one shape."""

    def __init__(self) -> None:
        #: The addresses of lasting buffers that some variant was seen to write.
        self._written: set[int] = set()

    def check(self, variant: Variant) -> Check:
        try:
            return self._check(variant)
        finally:
            restore_inputs(variant)

    def _check(self, variant: Variant) -> Check:
        output = _run(variant)
        if variant.expected is None:
            return Check(None, "unchecked")
        error = _error_of(variant, output)
        if not _passes(variant, error):
            return Check(error)

        # While the first output is alive, only a lasting buffer can have its address again.
        lasting, poisons = _poison_new_buffers(output, _run(variant))
        del output
        if poisons and (fault := _check_new_buffers(variant, poisons, error)):
            return fault

        is_only_buffer = len(lasting) + len(poisons) == 1
        for buffer in lasting:
            if fault := self._check_lasting_buffer(variant, buffer, error, is_only_buffer):
                return fault
        return Check(error)

    def _check_lasting_buffer(
        self, variant: Variant, buffer: Array, first_error: float, is_only_buffer: bool
    ) -> Check | None:
        right, poison = copy_of(buffer), poison_for(buffer)
        buffer[...] = poison
        try:
            with np.errstate(all="ignore"):
                error = _error_of(variant, _run(variant))
            if _passes(variant, error):
                self._written.add(address_of(buffer))
                return None
            left = as_numpy(copy_of(buffer))
        finally:
            # It may be an input, which the other variants need.
            buffer[...] = right

        is_poison = left == as_numpy(poison)
        if not (is_poison | (left == as_numpy(right))).all():
            # The kernel computed something from the poison, so it reads this buffer.
            return Check(first_error, _IN_PLACE)

        # Beside what it computes, a kernel may hand back a constant, such as a fixed scale.
        is_output = is_only_buffer or address_of(buffer) in self._written
        if is_poison.all() and not is_output:
            return None
        return Check(error, _UNWRITTEN)


def _poison_new_buffers(first: object, second: object) -> tuple[list[Array], dict[int, Array]]:
    """Returns the lasting buffers, and the poison of each new one by its place in the output."""
    lasting = []
    poisons = {}
    for place, (one, other) in enumerate(zip(arrays_in(first), arrays_in(second), strict=False)):
        if address_of(one) == address_of(other):
            lasting.append(one)
        elif one.shape == other.shape:
            poisons[place] = poison_for(one)
            one[...] = other[...] = poisons[place]
    return lasting, poisons


def _check_new_buffers(
    variant: Variant, poisons: dict[int, Array], first_error: float
) -> Check | None:
    """The allocator now hands the kernel the poisoned memory that has just been freed."""
    output = _run(variant)
    error = _error_of(variant, output)
    if _passes(variant, error):
        return None
    for place, buffer in enumerate(arrays_in(output)):
        poison = poisons.get(place)
        if poison is None or poison.shape != buffer.shape:
            continue
        if (as_numpy(buffer) == as_numpy(poison)).any():
            return Check(error, _UNWRITTEN)
    # With its inputs restored, a kernel has no excuse for a different answer.
    return Check(error) if variant.reset else Check(first_error, _UNSTEADY)


def _run(variant: Variant) -> Any:
    restore_inputs(variant)
    # The kernel may use streams of its own, which do not wait for the check's.
    wait_for_device()
    output = variant.run()
    wait_for_device()
    return output


def _error_of(variant: Variant, output: Any) -> float:
    decoded = variant.decode(output) if variant.decode else output
    return relative_error(decoded, variant.expected)


def _passes(variant: Variant, error: float) -> bool:
    return variant.tolerance is not None and error <= variant.tolerance
