from pathlib import Path

import pytest

import kernelplots as kp
from samples import triton_viz


@pytest.mark.parametrize(
    "table",
    ["true_lanes,total_lanes\n2,4\n6,6\n", "masked,total\n2,4\n0,6\n", "True,False\n2,2\n6,0\n"],
)
def test_usage_is_pooled_over_lanes(write, table):
    assert kp.read_masks(write(table)).usage == 0.8


def test_wasted_and_droppable_masks(cli, write):
    path = write("n,load_true,load_total,store_true,store_total\n1,2,4,4,4\n2,99999,100000,8,8\n")
    found = cli("masks", path, "--json", "--out", "out").json
    assert [case["always_true"] for case in found["cases"]] == [False, False, True, True]
    assert found["ops"]["load"]["true"] == 100_001
    text = Path("out/report.md").read_text()
    assert (
        "| 99.9% | wastes 1 lane |" in text and "| 100% | always true: could be dropped |" in text
    )
    assert [case.total for case in kp.read_masks(path).pool("n").cases] == [100_004, 12]


def test_triton_viz_counters_are_cumulative_for_each_kernel(write):
    text = triton_viz(4096, 1896) + triton_viz(100, 0, "k.py:20") + triton_viz(8192, 1896)
    assert [(case.true, case.total) for case in kp.read_masks(write(text)).cases] == [
        (6296, 8192),
        (100, 100),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("true,total\n5,4\n", "line 2: the counts do not add up"),
        ("true,total\n1.5,4\n", "not a count"),
        ("n,usage_pct\n1,50\n", "--true"),
        (triton_viz(8, 2)[:90], "cut short"),
    ],
    ids=range(4),
)
def test_bad_counts(cli, write, content, message):
    assert message in cli("masks", write(content)).err
