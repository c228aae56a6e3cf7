"""The refusals that several places make.

`source` names the files that the data came from. Each message ends in a fix, for both the command
line and Python.
"""

from collections.abc import Sequence

from .._errors import InputError
from .text import listing, quote


def unknown_name(source: str, what: str, wanted: object, choices: Sequence[object]) -> InputError:
    fix = f"Choose from: {listing(choices, 30)}." if choices else "It has none."
    return InputError(f"{source}: there is no {what} {quote(wanted)}. {fix}")


def no_valid_parts(source: str, parts: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: no case has a valid time for {listing(parts)}. Run the benchmark again."
    )


def ambiguous_sides(source: str, choices: Sequence[object]) -> InputError:
    return InputError(
        f"{source}: it is not clear which two to compare. Give --baseline and --candidate "
        f"(baseline= and candidate= in Python) two different names from: {listing(choices, 30)}."
    )


def takes_results(function: str) -> InputError:
    return InputError(
        f"{function}() takes Results. Read the file first, as in {function}(read(path))."
    )


def needs_time(source: str, subject: str, metric: str) -> InputError:
    return InputError(
        f"{source}: {subject.lower()} needs times, and the metric is {metric}. "
        "Choose a time with --metric (metric=)."
    )


def ambiguous_workload(file: str, dims: Sequence[str]) -> InputError:
    return InputError(
        f"{file}: a shape of the workload fits several cases, which differ in {listing(dims)}. "
        "Add that column, or select one value with --where (where() in Python)."
    )
