"""Check and time the variants of one shape. One that raises is set aside, and the rest go on."""

import random
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from .._arguments import hide_values
from .._wording.text import printable, quote, shorten
from .check import Check, Checker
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
    peak_bytes: int | None = None
    failure: str = ""


class _VariantFailed(Exception):
    """Tells what a variant raised from what the timer around it did."""


def sample_variants(variants: Sequence[Variant], method: Method) -> list[Sampled]:
    sampled = [Sampled(variant) for variant in variants]

    checker = Checker()
    for each in sampled:
        with _setting_aside(each, method.timer), _blaming_the_variant():
            each.check = checker.check(each.variant)

    # Taking turns in a new order each round spreads any drift over all variants alike.
    for trial in range(-method.warmup, method.samples):
        # The first recorded round keeps the script's order, which figures then take from the file.
        turns = method.shuffler.sample(sampled, len(sampled)) if trial else sampled
        for turn, each in enumerate(turns, trial * len(turns)):
            time_us = _observe(each, method.timer.time_us, method.timer)
            if time_us is not None and trial >= 0:
                each.times.append((turn, time_us))

    # Only now, so that what a first call compiles and caches does not count.
    if method.peak_bytes:
        for each in sampled:
            peak = _observe(each, method.peak_bytes, method.timer)
            each.peak_bytes = max(int(peak or 0), _MIN_PEAK_BYTES)
    return sampled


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
            f"({each.failure}). Mend that variant, or leave it out."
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
