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


# Ranking and tuning


def takes_results(function: str) -> InputError:
    return InputError(
        f"{function}() takes Results. Read the file first, as in {function}(read(path))."
    )


def nothing_to_rank(source: str, name: object) -> InputError:
    return InputError(
        f"{source}: there is only one implementation, {quote(name)}. Give more files, or name the "
        "column to rank with --impl (by= in Python)."
    )


def no_contest(source: str) -> InputError:
    return InputError(
        f"{source}: no case has two implementations and a valid measurement. Measure the same "
        "shapes, or drop a column that differs with --ignore (ignore= in a Source)."
    )


def bad_cover(cover: object) -> InputError:
    return InputError(f"cover={cover!r} is not a number of configurations. Give 1 or more.")


def no_knobs(source: str, dims: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: no dimension looks like a setting. Name the knobs with --knob "
        f"(knobs= in Python) from: {listing(dims) or 'none that vary'}."
    )


def one_configuration(source: str, knobs: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: there is only one value of {listing(knobs)}. Name a knob that varies."
    )


def no_shared_shape(source: str, dims: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: no shape has a valid measurement and a second configuration. If one of "
        f"{listing(dims) or 'the other columns'} is a setting, "
        "give it with --knob (knobs= in Python)."
    )


def unknown_default(source: str, knob: str, wanted: object, values: Sequence[object]) -> InputError:
    return InputError(
        f"{source}: the default was not measured, as {knob} is never {quote(wanted)} there. "
        f"Choose from: {listing(values, 30)}."
    )


def partial_default(source: str, knobs: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: the default fits several configurations. Give {listing(knobs)} too, with "
        "--default (default= in Python)."
    )


# Work and workloads


def needs_time(source: str, subject: str, metric: str) -> InputError:
    return InputError(
        f"{source}: {subject.lower()} needs times, and the metric is {metric}. "
        "Choose a time with --metric (metric=)."
    )


def bad_formula(
    quantity: str, text: str, cause: str, dims: Sequence[str], functions: Sequence[str]
) -> InputError:
    return InputError(
        f"The formula for {quantity}, {quote(text)}, is not understood: {cause}. Use numbers, "
        f"+ - * / // % **, {listing(functions)} and the dimensions: {listing(dims, 30) or 'none'}."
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


def bad_peak(source: str, entry: str, given: object) -> InputError:
    return InputError(f"{source}: {entry} is {quote(given)}. Give a number above zero.")


def weight_and_workload() -> InputError:
    return InputError(
        "The calls are given twice. Keep --weight or --workload (weight= or workload=)."
    )


def no_weight_column(source: str, column: str, dims: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: there is no dimension {quote(column)} to count calls by. Choose from: "
        f"{listing(dims, 30)}. In Python, dims= makes a column one."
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


def foreign_workload(file: str, column: str, dims: Sequence[str]) -> InputError:
    return InputError(
        f"{file}: the results have no dimension {quote(column)}. "
        f"Remove that column, or call it one of: {listing(dims, 30)}."
    )


def workload_not_measured(source: str) -> InputError:
    return InputError(
        f"{source}: no shape that the workload calls could be compared. Measure those shapes."
    )


# History


def runs_not_named(source: str, dims: Sequence[str]) -> InputError:
    choices = f" It has: {listing(dims, 20)}." if dims else ""
    return InputError(
        f"{source}: a history needs several runs, and this is one. Give a file for each run, or "
        f"name the column that tells them apart with --over (in Python, over=).{choices}"
    )


def one_run_over(source: str, over: str) -> InputError:
    return InputError(
        f"{source}: {over} has only one value, so there is only one run. Name another column."
    )


def rows_without_run(source: str, over: str, count: int) -> InputError:
    return InputError(
        f"{source}: {over} is empty in {count:,} of the measurements, so their run is not known. "
        "Fill it in, or remove those rows."
    )


def no_series(source: str) -> InputError:
    return InputError(
        f"{source}: no case was measured on one device in more than one run. If a column changes "
        "with every run without naming another case, leave it out with --ignore."
    )


def control_alone(source: str, control: str) -> InputError:
    return InputError(
        f"{source}: {quote(control)} is the only implementation, so it cannot be the control. "
        "Leave out --control."
    )


def too_few_runs_to_judge(source: str, runs: int, needed: int) -> InputError:
    return InputError(
        f"{source}: judging the newest run takes {needed} runs, and there are {runs}. "
        "Until there are more, use `kernelplots compare`."
    )


def column_not_read(source: str, over: str) -> InputError:
    return InputError(f"{source}: {over} was taken for bookkeeping. Read it with dims=[{over!r}].")


def ambiguous_dates(source: str, over: str, example: str) -> InputError:
    return InputError(
        f"{source}: the dates under {over}, such as {example}, may have the day or the month "
        "first. Write them as 2026-01-31."
    )


def two_runs_in_one(source: str, run: str, dims: Sequence[str]) -> InputError:
    return InputError(
        f"{source}: {run} holds a case twice, with another {listing(dims)}, so it is two runs. "
        "Name the column that tells all runs apart with --over, or select with --where."
    )


def runs_in_fragments(source: str, over: str) -> InputError:
    return InputError(
        f"{source}: {over} changes from case to case, so it does not tell whole runs apart. "
        "Name another column with --over, such as a date, a commit or a run's number."
    )
