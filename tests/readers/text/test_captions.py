import pytest

import kernelplots as kp

TABLE = (
    "\n\n## Results\n\nOn one card.\n\n| N | torch | mine |\n|---|---|---|\n| 1 | 8.5 | 4.25 |\n"
)


@pytest.mark.parametrize(
    ("prose", "value"),
    [
        ("Times are in nanoseconds. Lower wins.", 0.0085),
        ("The unit is time (ms).", 8500),
        ("It prints results in GFLOPS to the console.", 0.0085),
    ],
)
def test_a_stated_unit_is_used_and_named(write, prose, value):
    results = kp.read(write(prose + TABLE, "r.md"))
    assert results.rows[0].value == pytest.approx(value)
    assert "was taken from the text on line 1" in " ".join(results.notes)


@pytest.mark.parametrize(
    "prose",
    [
        "It builds in seconds.",
        "The results came in 5 ms.",
        "Times are in ms. Throughput is in GB/s.",
    ],
)
def test_anything_less_is_asked_for(write, prose):
    with pytest.raises(kp.InputError, match="has no unit"):
        kp.read(write(prose + TABLE, "r.md"))


@pytest.mark.parametrize(
    ("prose", "unit"),
    [
        ("Performance measured on a Radeon 7900, ROCm 6.4.2 in TFLOPs.", "TFLOP/s"),
        ("Latency values are in microseconds (lower is better).", "µs"),
        ("单位：ms，越小越好", "µs"),
    ],
)
def test_the_sentence_may_say_more(write, prose, unit):
    page = f"{prose}\n\n## Results\n\n| N | a | b |\n|---|---|---|\n| 1 | 2.51 | 1.27 |\n"
    assert [metric.unit for metric in kp.read(write(page)).metrics] == [unit]


def test_a_heading_over_many_blocks_of_a_log_is_a_dimension(write):
    page = ""
    for operator in ("Add", "Linear"):
        page += f"## {operator}\n"
        for size in (1, 8):
            page += f"shape ({size}, 64)\n  Torch time: {size}.51 ms\n  Mine time: {size}.25 ms\n"
        page += "Test passed!\n"
    results = kp.read(write(page, "page.md"))
    assert results.values("section") == ["Add", "Linear"]
    assert results.values("table") == ["shape (1, 64)", "shape (8, 64)"]


def test_a_case_is_not_named_twice_by_its_tables_title(write):
    table = "\n\n| N | base_us | new_us |\n| - | - | - |\n| 1 | 4.5 | {} |\n| 2 | 8.5 | 4.5 |\n\n"
    page = "# T=8, H=96" + table.format(4.1) + "# T=8, H=64" + table.format(2.1)
    assert kp.compare(kp.read(write(page, "page.md"))).headline.endswith("at H=96, N=1.")

    page = "# Add - of 10 runs" + table.format(4.1) + "# Mul - of 10 runs" + table.format(2.1)
    assert kp.compare(kp.read(write(page, "page.md"))).headline.endswith("at Add, N=1.")
