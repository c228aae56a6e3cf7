"""What the model and the analysis say when they cannot do as they are asked.

`source` names the files that the data came from. Each message ends in a fix, for both the command
line and Python.
"""

from collections.abc import Iterable, Mapping, Sequence

from .._errors import InputError
from .text import listing, quote

# Selecting


def unknown_name(source: str, what: str, wanted: str, choices: Sequence[str]) -> InputError:
    fix = f"Choose from: {listing(choices, 30)}." if choices else "It has none."
    return InputError(f"{source}: there is no {what} {quote(wanted)}. {fix}")


def unknown_metric(source: str, wanted: str, choices: Sequence[str]) -> InputError:
    return InputError(f"{source}: there is no metric {quote(wanted)}. {_metric_fix(choices)}")


def ambiguous_metric(source: str, choices: Sequence[str]) -> InputError:
    return InputError(f"{source}: it is not clear which metric to use. {_metric_fix(choices)}")


def _metric_fix(choices: Sequence[str]) -> str:
    return f"Choose with --metric (metric= in Python) from: {listing(choices)}."


# Building Results


# Accuracy


# Profiles


def no_valid_parts(source: str, parts: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: no case has a valid time for {listing(parts)}. Run the benchmark again."
    )


# Choosing sides


def only_one_side(source: str, name: object) -> InputError:
    return InputError(
        f"{source}: there is only one implementation, {quote(name)}. Give a second file, or name "
        "two values of a column with --baseline and --candidate "
        "(baseline= and candidate= in Python)."
    )


def ambiguous_sides(source: str, choices: Sequence[object]) -> InputError:
    return InputError(
        f"{source}: it is not clear which two to compare. Give --baseline and --candidate "
        f"(baseline= and candidate= in Python) two different names from: {listing(choices, 30)}."
    )


def unknown_side(source: str, dim: str, wanted: object, choices: Sequence[object]) -> InputError:
    what = "implementation" if dim == "impl" else dim
    return InputError(
        f"{source}: there is no {what} {quote(wanted)}. Choose from: {listing(choices, 30)}. "
        "`kernelplots inspect` shows how the file was understood."
    )


# Matching


def no_shared_metric(
    source: str, metrics_by_side: Sequence[tuple[str, Iterable[str]]]
) -> InputError:
    have = " but ".join(f"{side} has {listing(metrics)}" for side, metrics in metrics_by_side)
    return InputError(f"{source}: {have}. Compare sides that measure the same thing.")


def no_shared_case(source: str, shape_by_side: Sequence[tuple[str, str]]) -> InputError:
    examples = " and ".join(f"{side} has {quote(shape)}" for side, shape in shape_by_side)
    return InputError(
        f"{source}: no case has a valid measurement on both sides (for example, {examples}). "
        "Measure the same shapes, or drop a column that differs with --ignore "
        "(ignore= in a Source)."
    )


# Ranking and tuning


def takes_results(function: str) -> InputError:
    return InputError(
        f"{function}() takes Results. Read the file first, as in {function}(read(path))."
    )


# Work and workloads


def needs_time(source: str, subject: str, metric: str) -> InputError:
    return InputError(
        f"{source}: {subject.lower()} needs times, and the metric is {metric}. "
        "Choose a time with --metric (metric=)."
    )


def formula_fails(quantity: str, text: str, shape: Mapping[str, object], cause: str) -> InputError:
    place = listing(f"{dim}={value}" for dim, value in shape.items())
    return InputError(
        f"The formula for {quantity}, {quote(text)}, "
        f"fails at {place or 'the only shape'}: {cause}. "
        "Correct it, or leave that case out with --where (where() in Python)."
    )


def no_formula(source: str, quantity: str) -> InputError:
    name = quantity.lower()
    return InputError(
        f"{source}: the {quantity} of a call are not known. "
        f"Give a formula with --{name} ({name}= in Python)."
    )


def bad_calls(source: str, column: str, calls: object, shape: str) -> InputError:
    found = "blank" if calls is None else quote(calls)
    return InputError(
        f"{source}: {column} is {found} at {shape or 'its only shape'}. "
        "Give a number of calls, zero or more."
    )


def ambiguous_workload(file: str, dims: Sequence[str]) -> InputError:
    return InputError(
        f"{file}: a shape of the workload fits several cases, which differ in {listing(dims)}. "
        "Add that column, or select one value with --where (where() in Python)."
    )


# History


def runs_not_named(source: str, dims: Sequence[str]) -> InputError:
    choices = f" It has: {listing(dims, 20)}." if dims else ""
    return InputError(
        f"{source}: a history needs several runs, and this is one. Give a file for each run, or "
        f"name the column that tells them apart with --over (in Python, over=).{choices}"
    )


def too_few_runs_to_judge(source: str, runs: int, needed: int) -> InputError:
    return InputError(
        f"{source}: judging the newest run takes {needed} runs, and there are {runs}. "
        "Until there are more, use `kernelplots compare`."
    )
