"""The phrases that say what a measurement is, or what went wrong with it."""

from collections.abc import Sequence

from .labels import Compound, label
from .text import and_list, exact_number, number


def sampled_statistic(sample_counts: Sequence[int], run_counts: Sequence[int]) -> str:
    statistic = f"median of {_count_range(sample_counts)} samples"
    if max(run_counts) > 1:
        statistic += f" from {_count_range(run_counts)} runs"
    return statistic


def summary_statistic(statistic: str, trial_counts: Sequence[int]) -> str:
    if not trial_counts:
        return statistic
    return f"{statistic} over {_count_range(trial_counts)} trials"


LONE_NUMBER_STATISTIC = "one number a case, noise not measured"


def _count_range(counts: Sequence[int]) -> str:
    if min(counts) == max(counts):
        return f"{min(counts):,}"
    return f"{min(counts):,} to {max(counts):,}"


def error_beyond_tolerance(metric: str, error: float, tolerance: float | None) -> str:
    return f"{metric} {number(error)}, tolerance {exact_number(tolerance)}"


def side_is_wrong(side: str, reason: str) -> str:
    return f"{label(side)} is wrong: {reason}"


def side_failed(side: str, reason: str) -> str:
    return f"{label(side)} failed: {reason}"


def only_side(side: str) -> str:
    return f"only {label(side)} has it"


def best_of(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    return Compound(f"the best of {and_list(['{}'] * len(names))}", *names)


def qualified(name: object, qualifier: object) -> str:
    """`fused (before)`."""
    return Compound("{} ({})", name, qualifier)
