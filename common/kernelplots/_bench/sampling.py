"""Check and time the variants of one shape. One that raises is set aside, and the rest go on."""

import random
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from .._arguments import hide_values
from .._wording.text import printable, quote, shorten
from .check import Check, check_after_timing, check_before_timing
from .timers import Timer
from .variant import Variant, restore_inputs

#: The smallest block that torch's allocator hands out. A peak of zero would have no ratio.
_MIN_PEAK_BYTES = 512


class Method(NamedTuple):
    timer: Timer
    samples: int
    warmup: int
    #: Runs a call and gives its peak memory in bytes. None where that is not wanted.
    peak_bytes: Callable[[Callable[[], object]], int] | None
    shuffler: random.Random


@dataclass(eq=False)
class Sampled:
    """What became of one variant."""

    variant: Variant
    check: Check = field(default_factory=lambda: Check(None))
    #: (turn among all the shape's samples, microseconds) for each trial.
    times: list[tuple[int, float]] = field(default_factory=list)
    #: The host's time in each of those calls. None where the timer does not tell it apart.
    host_times: list[float | None] = field(default_factory=list)
    peak_bytes: int | None = None
    failure: str = ""


class InputsTooLarge(Exception):
    """The inputs of a shape do not fit in memory."""


class _VariantFailed(Exception):
    """Tells what a variant raised from what the timer around it did."""


def sample_variants(prepare: Callable[[], list[Variant]], method: Method) -> list[Sampled]:
    """`prepare` gives the variants on new inputs each time, or raises `InputsTooLarge`."""
    sampled = [Sampled(variant) for variant in prepare()]
    _check_each(sampled, prepare, method.timer)

    # Taking turns in a new order each round spreads any drift over all variants alike.
    for trial in range(-method.warmup, method.samples):
        # The first recorded round keeps the script's order, which figures then take from the file.
        turns = method.shuffler.sample(sampled, len(sampled)) if trial else sampled
        for turn, each in enumerate(turns, trial * len(turns)):
            time_us = _observe(each, method.timer.time_us, method.timer)
            if time_us is not None and trial >= 0:
                each.times.append((turn, time_us))
                each.host_times.append(getattr(method.timer, "host_us", None))

    # Only now, so that what a first call compiles and caches does not count.
    if method.peak_bytes:
        for each in sampled:
            peak = _observe(each, method.peak_bytes, method.timer)
            each.peak_bytes = max(int(peak or 0), _MIN_PEAK_BYTES)

    for each in sampled:
        if not each.failure:
            with _setting_aside(each, method.timer), _blaming_the_variant():
                each.check = check_after_timing(each.variant, each.check)
        _fail_if_partly_timed(each, method.timer)
    return sampled


def _fail_if_partly_timed(each: Sampled, timer: Timer) -> None:
    find_untimed = getattr(timer, "untimed_us", None)
    untimed_us = find_untimed and _observe(each, find_untimed, timer)
    if untimed_us:
        each.failure = (
            f"{untimed_us:.0f} µs of work on another stream is not timed: "
            "make that stream wait for the current one, and the current one for it"
        )


def _check_each(
    sampled: Sequence[Sampled], prepare: Callable[[], list[Variant]], timer: Timer
) -> None:
    """A wrong variant may have spoiled the inputs, so the others get new ones."""
    # All the wrong ones share the first inputs, so that there are never more than two sets.
    on_first_inputs = [each.variant for each in sampled]
    written: set[int] = set()

    # Those without a reference go last, since nothing would show that they spoil an input.
    for each in sorted(sampled, key=lambda each: each.variant.expected is None):
        with _setting_aside(each, timer), _blaming_the_variant():
            each.check = check_before_timing(each.variant, written)
        if not each.check.is_wrong:
            continue

        for other, variant in zip(sampled, on_first_inputs, strict=True):
            other.variant = variant
        written.clear()
        innocent = {other.variant.identity: other for other in sampled if not other.check.is_wrong}
        if innocent:
            with suppress(InputsTooLarge):
                _move_to_new_inputs(innocent, prepare())


def _move_to_new_inputs(by_identity: Mapping[object, Sampled], variants: Sequence[Variant]) -> None:
    for variant in variants:
        if variant.identity in by_identity:
            by_identity[variant.identity].variant = variant


def _observe(
    each: Sampled, instrument: Callable[[Callable[[], object]], float], timer: Timer
) -> float | None:
    """One call under a timer or a memory counter. None once the variant has failed."""
    if each.failure:
        return None
    run = each.variant.run

    # This is timed, so it spells out what `_blaming_the_variant` does.
    def call() -> object:
        try:
            return run()
        except Exception as error:
            raise _VariantFailed(describe_exception(error)) from None

    with _setting_aside(each, timer):
        with _blaming_the_variant():
            restore_inputs(each.variant)
        try:
            return instrument(call)
        finally:
            with _blaming_the_variant():
                restore_inputs(each.variant)
    return None


@contextmanager
def _blaming_the_variant() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _VariantFailed(describe_exception(error)) from None


@contextmanager
def _setting_aside(each: Sampled, timer: Timer) -> Iterator[None]:
    try:
        yield
    except _VariantFailed as failure:
        each.failure = str(failure)
    if each.failure:
        _require_working_device(each, timer)


def _require_working_device(each: Sampled, timer: Timer) -> None:
    """After an illegal access every call fails, and the other variants would get the blame."""
    try:
        timer.time_us(lambda: None)
    except Exception as error:
        raise RuntimeError(
            f"The device has stopped working since {quote(each.variant.name)} failed "
            f"({each.failure}). Fix that variant, or leave it out."
        ) from error


def describe_exception(error: Exception) -> str:
    if is_out_of_memory(error):
        return "out of memory"
    message = hide_values(str(error), sys.argv[1:]).strip().partition("\n")[0]
    return shorten(printable(f"{type(error).__name__}: {message}".removesuffix(": ")), 120)


def is_out_of_memory(error: Exception) -> bool:
    """torch and CuPy each have a class of this name, and some back ends only say so."""
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return True
    return bool(re.search("(?i)out of memory|cannot allocate memory", str(error)))
