from pathlib import Path

import pytest

from support.samples import grid


def test_the_terminal_gets_the_answer_first_and_no_files(cli, write):
    out = cli("compare", write(grid(lambda *_: 1))).out
    assert out.startswith("new shows no measurable change from base over 9 cases")
    assert "\x1b" not in out
    assert [path.name for path in Path().iterdir()] == ["results.csv"]


def test_each_implementation_gets_its_own_result(cli, write):
    before, after = write(grid(), "a.csv"), write(grid(lambda *_: 3, seed=1), "b.csv")
    found = cli("compare", before, after, "--json").json
    assert {one["value"]: round(one["geomean"], 1) for one in found["groups"]} == {
        "base": 1,
        "new": 2,
    }
    assert "base (after) shows no measurable change" in found["headline"]
    assert cli("compare", before, after, "--where", "IMPL=New", "--json").json[
        "geomean"
    ] == pytest.approx(2, rel=0.01)
    swapped = cli(
        "compare",
        f"pr={after}",
        f"main={before}",
        "--baseline",
        "main",
        "--where",
        "impl=new",
        "--json",
    ).json
    assert (swapped["baseline"], round(swapped["geomean"])) == ("main", 2)


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ("2,10,5", 0),
        ("2,10,10.2", 0),
        ("2,10,", 1),
        ("2,OOM,OOM", 0),
        ("2,OOM,5", 0),
        ("2,10,20", 1),
        ("2,10,OOM", 1),
    ],
)
def test_the_gate(cli, write, row, status):
    path = write(f"n,base_us,new_us\n1,10,5\n{row}\n")
    assert cli("compare", path, "--fail-on-regression").status == status
    assert cli("compare", path).status == 0


def test_the_gate_fails_when_everything_broke(cli, write):
    done = cli(
        "compare",
        write("n,base_us,new_us\n1,10,OOM\n2,9,0\n"),
        "--fail-on-regression",
        "--json",
        "--out",
        "out",
    )
    assert (done.status, done.json["geomean"], done.json["cases"]) == (1, None, [])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--baseline", "nope"], "Choose from: base, new"),
        (["--where", "N=3"], "Choose from: 128, 1024, 8192"),
        (["--where", "N"], "KEY=VALUE"),
        (["--metric", "power"], "from: time"),
        (["--threshold", "nan"], "percentage"),
        (["--tolerance", "1"], "--error"),
        (["absent.csv"], "absent.csv: it cannot be read"),
        (["a.csv", "b.csv"], "3 sides"),
        (["--out", "results.csv/x"], "results.csv"),
    ],
)
def test_bad_arguments(cli, write, flags, message):
    done = cli("compare", write(grid()), *flags)
    assert done.status == 2
    assert message in done.err
