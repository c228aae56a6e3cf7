"""Which of many implementations the others are set against, and those comparisons."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from .._collections import unique
from .._errors import InputError
from .._model.names import customary_baselines
from .._model.results import Results
from .._style import current_style, in_asked_order, key_for
from .compare import compare
from .comparison import Comparison
from .sides import default_baseline


def declared_baselines(impls: Sequence[str]) -> list[str]:
    """Those of the author's baselines that are among `impls`, as the data spells them."""
    found = [key_for(name, impls) for name in current_style().baselines or ()]
    return [impl for impl in found if impl is not None]


def baselines_first(results: Results, baseline: str | None = None) -> list[str]:
    """The implementations, from the surest baseline to the likeliest candidate."""
    impls = results.impls
    leading = [baseline] if baseline else []
    leading += declared_baselines(impls) or [default_baseline(results)]
    return list(unique([*leading, *customary_baselines(impls), *in_asked_order(impls)]))


def compare_each(
    results: Results, baseline: str, candidates: Iterable[str], metric: str | None
) -> list[Comparison]:
    """Where a candidate has no case in common with the baseline, there is nothing to say of it."""
    comparisons = []
    for candidate in candidates:
        with suppress(InputError):
            comparisons.append(
                compare(results, baseline=baseline, candidate=candidate, by="impl", metric=metric)
            )
    return comparisons
