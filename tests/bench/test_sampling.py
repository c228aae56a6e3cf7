import itertools
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import kernelplots as kp
from support.measuring import CountingTimer, csv_rows, measured


class OutOfMemoryError(RuntimeError):
    pass


def raising(error, at_call):
    calls = itertools.count(1)

    def run():
        if next(calls) >= at_call:
            raise error
        return 1.0

    return run


@pytest.mark.parametrize("at_call", [1, 20])
@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (OutOfMemoryError("Tried to allocate 2 GiB"), "out of memory"),
        (MemoryError(), "out of memory"),
        (ValueError("size mismatch\nin detail"), "ValueError: size mismatch"),
        (UserWarning("a warning"), "UserWarning: a warning"),
        (AssertionError(), "AssertionError"),
    ],
)
def test_a_variant_that_raises_is_one_failed_row(error, reason, at_call):
    measured(
        kp.Variant("new", raising(error, at_call), 1.0, 0), kp.Variant("base", lambda: 1.0, 1.0, 0)
    )

    comparison = kp.compare(kp.read("x.csv"))

    assert Counter(row["impl"] for row in csv_rows()) == {"base": 25, "new": 1}
    assert csv_rows()[-1]["status"] == f"failed: {reason}"
    assert [case.verdict for case in comparison.regressions] == ["failed"]


def test_a_broken_device_stops_the_sweep_and_names_the_variant():
    timer = CountingTimer(fail_at=1, error=RuntimeError("illegal address"))
    with pytest.raises(RuntimeError, match="stopped working since 'wild' failed"):
        measured(
            kp.Variant("wild", raising(RuntimeError(), 1)), kp.Variant("tame", list), timer=timer
        )
    assert not Path("x.csv").exists()


def test_an_interruption_in_a_variant_is_no_failure():
    with pytest.raises(KeyboardInterrupt):
        measured(kp.Variant("a", raising(KeyboardInterrupt(), 9)), kp.Variant("b", list))


def test_peak_memory_is_a_metric_that_counts_temporaries():
    x = np.ones(10**5)
    measured(
        kp.Variant("base", lambda: np.concatenate([x, x, x])[: len(x)].copy()),
        kp.Variant("new", x.copy),
        kp.Variant("idle", lambda: None),
        timer=kp.WallTimer(),
        memory=True,
    )

    results = kp.read("x.csv")
    peaks = {row.impl: row.value for row in results.rows_of(results.choose_metric("memory"))}

    assert peaks == pytest.approx({"base": 3.2, "new": 0.8, "idle": 0.000512}, rel=0.01)


def test_the_file_names_the_variants_in_the_order_of_the_script():
    measured(*(kp.Variant(name, list) for name in "fcadeb"))
    assert kp.read("x.csv").impls == tuple("fcadeb")
