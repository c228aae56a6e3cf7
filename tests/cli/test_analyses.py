from pathlib import Path

import kernelplots as kp


def test_errors_without_times(cli, write):
    done = cli(
        "accuracy",
        write("n,impl,max_err\n1,a,0\n1,b,nan\n"),
        "--tolerance",
        "1",
        "--json",
        "--out",
        "out",
    )
    assert [case["passed"] for case in done.json["cases"]] == [True, False]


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
