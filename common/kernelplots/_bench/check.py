"""Judge a variant's output, over enough calls to catch a race.

A right answer in a buffer does not show that the kernel put it there. Another variant may have, in
an `out=` buffer that they share or in memory that the allocator hands out again. So a variant that
passes has its output overwritten with poison, and must then pass again.
"""

import time
from typing import Any, NamedTuple

import numpy as np

from .accelerator import wait_for_device
from .arrays import Array, address_of, arrays_in, as_numpy, copy_of, poison_for
from .reference import Reference
from .variant import Variant, restore_inputs

#: A fault that shows in one call of ten escapes this many calls three times in 100,000.
_REPEATS = 100
#: A slow kernel gets fewer once this time is spent, but never fewer than the minimum.
_REPEAT_SECONDS = 2
_MIN_REPEATS = 30

_UNWRITTEN = "wrong: it leaves some or all of its output unwritten"
_UNSTEADY = "wrong: right at first but not later, so it has a race or changes its input"
_SPOILED = "wrong: right at first but not after the timing, so its input was changed"
_IN_PLACE = "warning: it works in place, and has no reset= to restore its input"


class Check(NamedTuple):
    #: None without a reference.
    error: float | None
    #: For the column of that name. Empty where the error says it all.
    status: str = ""
    is_wrong: bool = False


def check_before_timing(variant: Variant, written: set[int]) -> Check:
    """`written` has the addresses of the lasting buffers that some variant was seen to write."""
    try:
        if variant.expected is None:
            _run(variant)
            return Check(None, "unchecked")
        return _Checker(variant, written).check()
    finally:
        restore_inputs(variant)


def check_after_timing(variant: Variant, earlier: Check) -> Check:
    if earlier.error is None or earlier.is_wrong:
        return earlier
    checker = _Checker(variant, set())
    try:
        return earlier if checker.passes(_run(variant)) else checker.wrong(_SPOILED)
    finally:
        restore_inputs(variant)


class _Checker:
    def __init__(self, variant: Variant, written: set[int]) -> None:
        self._variant = variant
        self._written = written
        self._tolerance = variant.tolerance or 0.0
        self._reference = Reference(variant.expected, self._tolerance)
        #: Of the latest call, and of the worst that passed.
        self._error = 0.0
        self._worst_error = 0.0

    def passes(self, output: Any) -> bool:
        decode = self._variant.decode
        with np.errstate(all="ignore"):
            self._error = self._reference.error_of(decode(output) if decode else output, output)
        if not self._error <= self._tolerance:
            return False
        self._worst_error = max(self._worst_error, self._error)
        return True

    def wrong(self, status: str = "") -> Check:
        return Check(self._error, status, is_wrong=True)

    def check(self) -> Check:
        first = _run(self._variant)
        if not self.passes(first):
            return self.wrong()
        second = _run(self._variant)
        if not self.passes(second):
            return self.wrong(_UNSTEADY)

        # While the first output is alive, only a lasting buffer can have its address again.
        lasting, poisons = _poison_new_buffers(first, second)
        del first, second

        right = {place: copy_of(buffer) for place, buffer in lasting.items()}
        try:
            return self._check_buffers(lasting, poisons)
        finally:
            # A lasting buffer may be an input, which the other variants need.
            for place, buffer in lasting.items():
                buffer[...] = right[place]

    def _check_buffers(self, lasting: dict[int, Array], poisons: dict[int, Array]) -> Check:
        status = ""
        is_only_buffer = len(lasting) + len(poisons) == 1
        for place, buffer in lasting.items():
            finding = self._check_lasting_buffer(buffer, is_only_buffer)
            if finding in (_UNWRITTEN, _UNSTEADY):
                return self.wrong(finding)
            if finding:
                status = finding
            elif address_of(buffer) in self._written:
                poisons[place] = poison_for(buffer)
        return self._repeat(poisons) or Check(self._worst_error, status)

    def _check_lasting_buffer(self, buffer: Array, is_only_buffer: bool) -> str:
        """Returns a status, which is empty where all is well."""
        poison = poison_for(buffer)
        left = self._run_on_poison(buffer, poison)
        if left is None:
            self._written.add(address_of(buffer))
            return ""

        is_poison = left == as_numpy(poison)
        if not (is_poison | (left == as_numpy(buffer))).all():
            # A kernel that reads this buffer fails on the poison every time. A race does not.
            error = self._error
            if self._run_on_poison(buffer, poison) is not None:
                return _IN_PLACE
            self._error = error
            return _UNSTEADY

        # Beside what it computes, a kernel may hand back a constant, such as a fixed scale.
        is_output = is_only_buffer or address_of(buffer) in self._written
        return "" if is_poison.all() and not is_output else _UNWRITTEN

    def _run_on_poison(self, buffer: Array, poison: Array) -> Array | None:
        """What a call that fails leaves in the buffer. None if it passes."""
        right = copy_of(buffer)
        buffer[...] = poison
        try:
            with np.errstate(all="ignore"):
                return None if self.passes(_run(self._variant)) else as_numpy(copy_of(buffer))
        finally:
            buffer[...] = right

    def _repeat(self, poisons: dict[int, Array]) -> Check | None:
        """Each output is poisoned for the next call, which is likely to get the same memory."""
        deadline = time.monotonic() + _REPEAT_SECONDS
        for count in range(1, _REPEATS + 1):
            output = _run(self._variant)
            buffers = _with_poisons(output, poisons)
            if not self.passes(output):
                has_poison = any((as_numpy(own) == as_numpy(bad)).any() for own, bad in buffers)
                return self.wrong(_UNWRITTEN if has_poison else _UNSTEADY)
            _apply_poisons(buffers)
            del output, buffers
            if count >= _MIN_REPEATS and time.monotonic() > deadline:
                break
        return None


def _poison_new_buffers(first: object, second: object) -> tuple[dict[int, Array], dict[int, Array]]:
    """Returns the lasting buffers, and the poison of each new one, by their place in the output."""
    lasting = {}
    poisons = {}
    for place, (one, other) in enumerate(zip(arrays_in(first), arrays_in(second), strict=False)):
        if address_of(one) == address_of(other):
            lasting[place] = one
        elif one.shape == other.shape:
            poisons[place] = poison_for(one)
            one[...] = other[...] = poisons[place]
    return lasting, poisons


def _with_poisons(output: object, poisons: dict[int, Array]) -> list[tuple[Array, Array]]:
    return [
        (buffer, poisons[place])
        for place, buffer in enumerate(arrays_in(output))
        if place in poisons and poisons[place].shape == buffer.shape
    ]


def _apply_poisons(buffers: list[tuple[Array, Array]]) -> None:
    for buffer, poison in buffers:
        buffer[...] = poison


def _run(variant: Variant) -> Any:
    restore_inputs(variant)
    # The kernel may use streams of its own, which do not wait for the check's.
    wait_for_device()
    output = variant.run()
    wait_for_device()
    return output
