"""What the model and the analysis say when they cannot do as they are asked.

`source` names the files that the data came from. Each message ends in a fix, for both the command
line and Python.
"""

from collections.abc import Iterable, Sequence

from .._errors import InputError
from .text import listing, quote

# Selecting


def unknown_name(source: str, what: str, wanted: str, choices: Sequence[str]) -> InputError:
    fix = f"Choose from: {listing(choices, 30)}." if choices else "It has none."
    return InputError(f"{source}: there is no {what} {quote(wanted)}. {fix}")


def unknown_value(source: str, dim: str, wanted: object, values: Sequence[object]) -> InputError:
    return InputError(
        f"{source}: {dim} is never {quote(wanted)}. Choose from: {listing(values, 30)}."
    )


def empty_selection(source: str, dim: str, values: Sequence[object]) -> InputError:
    return InputError(
        f"{source}: the selection for {dim} is empty. Choose from: {listing(values, 30)}."
    )


def no_value_passes(source: str, dim: str, values: Sequence[object]) -> InputError:
    return InputError(
        f"{source}: no value of {dim} passes the test. It takes: {listing(values, 30)}."
    )


def unknown_metric(source: str, wanted: str, choices: Sequence[str]) -> InputError:
    return InputError(f"{source}: there is no metric {quote(wanted)}. {_metric_fix(choices)}")


def ambiguous_metric(source: str, choices: Sequence[str]) -> InputError:
    return InputError(f"{source}: it is not clear which metric to use. {_metric_fix(choices)}")


def _metric_fix(choices: Sequence[str]) -> str:
    return f"Choose with --metric (metric= in Python) from: {listing(choices)}."


def unknown_reduction(keep: object) -> InputError:
    return InputError(f"keep={keep!r} is not a way to reduce. Use 'best' or 'worst'.")


def placeholder_conflict(source: str, dim: str) -> InputError:
    return InputError(
        f"{source}: {dim} has other values in the file than in its name. Rename the placeholder."
    )


# Building Results


def no_measurements() -> InputError:
    return InputError("There are no measurements. Give at least one.")


def undeclared_dimension(source: str, dim: str) -> InputError:
    return InputError(f"{source}: {dim} is in a shape but not among the dimensions. Add it.")


def repeated_measurement(source: str, impl: str, metric: str, shape: str) -> InputError:
    return InputError(
        f"{source}: {impl} has two values of {metric} at {shape or 'its only shape'}. "
        "Add a column that tells them apart."
    )


def invalid_measurement(source: str, impl: str, value: float, shape: str) -> InputError:
    return InputError(
        f"{source}: {impl} has the value {value} at {shape or 'its only shape'}, which is no "
        "measurement. Mark it as failed."
    )


# Accuracy


def no_error_column(source: str) -> InputError:
    return InputError(
        f"{source}: no column holds an error. Name one with --error (error= in a Source)."
    )


def ambiguous_error(source: str, choices: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: several columns hold errors. "
        f"Choose with --error (error=) from: {listing(choices)}."
    )


def disagreeing_errors(source: str, choices: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: an output is within the tolerance by one error and beyond it by another. "
        f"Say which one the tolerance is for with --error (error=): {listing(choices)}."
    )


def bad_tolerance(tolerance: float) -> InputError:
    return InputError(f"The tolerance is {tolerance}. Give a finite number that is zero or more.")


def no_tolerance(source: str) -> InputError:
    return InputError(f"{source}: no tolerance is stated. Give --tolerance (tolerance= in Python).")


# Profiles


def bad_group_pattern(name: str, pattern: str, problem: object) -> InputError:
    return InputError(
        f"Group {quote(name)}: {quote(pattern)} is no regular expression ({problem}). Correct it."
    )


def no_valid_parts(source: str, parts: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: no case has a valid time for {listing(parts)}. Run the benchmark again."
    )


# Choosing sides


def not_results() -> InputError:
    return InputError(
        "compare() takes Results. Read each file first, as in compare(read(a), read(b))."
    )


def bad_threshold(threshold: float) -> InputError:
    return InputError(
        f"The threshold is {threshold}. Give a percentage that is zero or more, such as 5."
    )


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


def by_without_names(by: str) -> InputError:
    return InputError(
        f"by={by!r} has no effect on two Results without baseline= or candidate=. "
        "Name one of its values, or leave it out."
    )


def ambiguous_side_column(source: str, dims: Sequence[str], names: Sequence[object]) -> InputError:
    return InputError(
        f"{source}: {listing(dims)} all hold {listing(names)}. "
        "Choose one with --impl (by= in Python)."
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


def unpairable(source: str, first_dims: Sequence[str], second_dims: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: one side varies in {listing(first_dims)} and the other in "
        f"{listing(second_dims)}, so their cases cannot be paired. Select one value with --where "
        "(where() in Python), or give the columns one name."
    )


def no_valid_case(source: str, shape: str, reason: str) -> InputError:
    return InputError(
        f"{source}: no case is valid on both sides (at {shape or 'its only shape'}, {reason}). "
        "Measure again."
    )


def no_shared_case(source: str, shape_by_side: Sequence[tuple[str, str]]) -> InputError:
    examples = " and ".join(f"{side} has {quote(shape)}" for side, shape in shape_by_side)
    return InputError(
        f"{source}: no case has a valid measurement on both sides (for example, {examples}). "
        "Measure the same shapes, or drop a column that differs with --ignore "
        "(ignore= in a Source)."
    )
