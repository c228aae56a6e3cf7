from pathlib import Path

import pytest

from support.nights import nightly, noisy, one_step


def test_json_report_and_terminal_agree(cli, write):
    arguments = ["history", write(one_step()), "--over", "night"]
    answer = cli(*arguments, "--json", "--out", "out").json
    (step,) = answer["steps"]
    assert (step["shape"], step["at"], answer["regressions"]) == ({"impl": "new", "N": 1024}, 13, 0)
    assert step["speedup"] == pytest.approx(0.8, rel=0.01)
    assert answer["headline"] in cli(*arguments).out
    report = Path("out/report.md").read_text()
    assert (
        answer["headline"] in report and "](trends.png)" in report and "](overview.png)" in report
    )


def test_the_gate(cli, write):
    gate = ["history", "results.csv", "--over", "night", "--fail-on-regression"]
    write(nightly({("a", 1): noisy([10] * 9 + [12])}))
    assert (cli(*gate).status, cli(*gate[:-1]).status) == (1, 0)
    write(nightly({("a", 1): noisy([10] * 10)}))
    assert cli(*gate).status == 0
    write(nightly({("a", 1): noisy([10, 10, 30])}))
    done = cli(*gate)
    assert done.status == 2 and "takes 4 runs, and there are 3" in done.err


def test_files_keep_their_order_and_a_label_joins_them(cli, write):
    arguments = []
    for name, time in zip("hgfedcba", noisy([10] * 4 + [13] * 4), strict=True):
        arguments.append(f"v{name}={write(f'N,time_us{chr(10)}1,{time:.3f}', f'{name}1.csv')}")
        arguments.append(f"v{name}={write(f'N,time_us{chr(10)}2,{time:.3f}', f'{name}2.csv')}")
    answer = cli("history", *arguments, "--json").json
    assert [step["at"] for step in answer["steps"]] == ["vd", "vd"]


def test_where_allows_for_old_runs_that_lack_the_case(cli, write):
    files = [write(f"N,time_us\n1,5.{at}\n" + "2,7.5\n" * (at > 1), f"{at}.csv") for at in range(6)]
    assert len(cli("history", *files, "--where", "N=2", "--json").json["runs"]) == 4
    assert "N is never '3'" in cli("history", *files, "--where", "N=3").err
    assert "newest run, 0, has nothing" in cli("history", *files[::-1], "--where", "N=2").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["results.csv"], "--over"),
        (["results.csv", "--over", "day"], "Choose from: night, N"),
        (["a=results.csv", "--over", "night"], "Leave out the labels"),
    ],
)
def test_refusals(cli, write, arguments, message):
    write(one_step())
    done = cli("history", *arguments)
    assert done.status == 2 and message in done.err


@pytest.mark.parametrize(
    ("values", "finding"),
    [
        (noisy([10] * 9), "1 case not compared"),
        ([*noisy([10] * 4), *["nan"] * 6], "still failing"),
        ([*noisy([10] * 9, 0.1), 13], "looks over 10% worse"),
        ([None] * 9 + [10], ""),
    ],
)
def test_the_strict_gate_fails_on_what_it_cannot_clear(cli, write, values, finding):
    write(nightly({("a", 1): noisy([5] * 10), ("a", 2): values}))
    arguments = ["history", "results.csv", "--over", "night"]
    done = cli(*arguments, "--strict")
    assert done.status == cli(*arguments, "--fail-on-regression").status == bool(finding)
    assert finding in done.err


def test_a_shells_order_does_not_let_an_old_run_be_judged(cli, write):
    files = [
        write(f"N,time_us\n1,{time:.3f}\n", f"run{at}.csv")
        for at, time in enumerate(noisy([5] * 11 + [7]))
    ]
    assert cli("history", *files, "--fail-on-regression").status == 1
    done = cli("history", *sorted(files), "--fail-on-regression")
    assert done.status == 2 and "run11 looks newer" in done.err
    assert "run11 looks newer" in cli("history", *sorted(files)).out
