"""Which implementations of a file a new experiment sets against which."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product, zip_longest
from operator import itemgetter
from typing import Any

from .._analysis.rivals import compare_each
from .._analysis.sides import default_baseline, revision_sides
from .._collections import group_by
from .._model import vocabulary
from .._model.names import customary_baseline, find_name, phase_of, split_words
from .._model.results import Results

_MAX_PAIRS = 4


def pairs_to_compare(
    results: Results, sides: Mapping[str, str], stated: Sequence[str], part_names: Sequence[str]
) -> list[dict[str, Any]]:
    if len(sides) == 2:
        return [dict(sides)]
    # Without the commits, these names also fit the runs that are saved there later.
    if not sides and revision_sides(results):
        return [{"baseline": "base", "candidate": "head"}]

    impls = [impl for impl in results.impls if impl not in part_names]
    # Beside times, a column such as `total_memory_bytes` names no rival.
    with_speed = {row.impl for row in results.rows if row.metric.is_speed}
    impls = [impl for impl in impls if impl in with_speed] or impls
    if len(impls) == 1 and not sides:
        return _pairs_along_a_dimension(results)
    if "baseline" in sides:
        baselines = [sides["baseline"]]
    else:
        baselines = _likely_baselines(impls, stated, part_names) or [default_baseline(results)]
    if "candidate" in sides:
        candidates = [sides["candidate"]]
    else:
        candidates = [impl for impl in impls if not find_name(impl, baselines)]

    pairs = []
    for candidate, baseline in product(candidates, baselines):
        # Unless asked, a forward pass is not set against a backward one.
        is_comparable = sides or work_of(baseline, impls) == work_of(candidate, impls)
        if is_comparable and baseline.casefold() != candidate.casefold():
            pairs.append({"baseline": baseline, "candidate": candidate})
    return pairs


def _pairs_along_a_dimension(results: Results) -> list[dict[str, Any]]:
    """Two values such as `Base` and `This PR` are sides, whatever their column is called."""
    for dim in results.varying_dims:
        values = results.values(dim)
        if len(values) == 2 and (baseline := customary_baseline(map(str, values))):
            (candidate,) = (value for value in values if value != baseline)
            return [{"by": dim, "baseline": baseline, "candidate": candidate}]
    return []


def work_of(impl: str, impls: Sequence[str]) -> object:
    """In `torch_total` and `mine_total` beside `torch_main` and `mine_main`, the name's ending."""
    endings = Counter(split_words(name)[1:] for name in impls)
    if len(endings) > 1 and min(endings.values()) > 1:
        return split_words(impl)[1:]
    return phase_of(impl)


def _likely_baselines(
    impls: list[str], stated: Sequence[str], part_names: Sequence[str]
) -> list[str]:
    by_name = [impl for impl in impls if impl in stated or customary_baseline([impl])]
    if 0 < len(by_name) < len(impls):
        return by_name
    # The implementation that was broken down into parts is the one under study.
    if part_names:
        return [impl for impl in impls if f"{impl}_kernel" not in part_names]

    others = [impl for impl in impls if vocabulary.CANDIDATE_WORDS.isdisjoint(split_words(impl))]
    if len(others) < len(impls):
        return others[:1]
    return []


def best_pairs(results: Results, pairs: list[dict[str, Any]], metric: str) -> list[dict[str, Any]]:
    """Where there are too many for a figure each, those of the best candidates."""
    if len(pairs) <= _MAX_PAIRS:
        return pairs

    def speedup(pair: Mapping[str, Any]) -> float:
        comparisons = compare_each(results, pair["baseline"], [pair["candidate"]], metric)
        return max((comparison.geomean or 0.0 for comparison in comparisons), default=0.0)

    # One list for each baseline, which then take turns.
    ranked = [
        sorted(own, key=speedup, reverse=True)
        for own in group_by(pairs, itemgetter("baseline")).values()
    ]
    return [pair for turn in zip_longest(*ranked) for pair in turn if pair][:_MAX_PAIRS]
