"""What `inspect --save` writes, and that every way of reading follows it."""

import tomllib
from pathlib import Path

import pytest

import kernelplots as kp
from support.building import git

SETTINGS = Path("kernelplots.toml")


def repeats(last=30.1):
    rows = [f"{n},{k},{n * k * 10.1},{n * k * 10.1}" for n in (1, 2) for k in (1, 2, 3)]
    rows[2] = f"1,3,30.3,{last}"
    return "\n".join(["N,repeat,torch_us,mine_us", *rows]) + "\n"


def test_a_doubt_is_said_first_and_stops_the_gate_until_it_is_settled(cli, write):
    path = write(repeats(), "data/r.csv")
    assert "--dim repeat" in cli("compare", path).out.split("\n\n")[1]
    gate = cli("compare", path, "--fail-on-regression")
    assert (gate.status, "--dim repeat" in gate.err) == (2, True)
    assert not kp.compare(kp.read(path)).passes()

    assert cli("inspect", path, "--dim", "repeat", "--save").status == 0

    assert tomllib.loads(SETTINGS.read_text()) == {
        "format_version": 1,
        "read": [{"files": "data/r.csv", "dims": ["repeat"]}],
    }
    assert cli("compare", path, "--fail-on-regression").status == 0
    assert kp.read(path).dims == kp.Source(Path(path).resolve()).read().dims == ("N", "repeat")
    assert kp.read(path, trial="repeat").dims == ("N",)


def test_earlier_versions_are_read_the_same_way_by_compare_and_report(cli, write):
    cli("new", "exp", write(repeats(), "r.csv"))
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Start")
    cli("inspect", "exp/data/r.csv", "--dim", "repeat", "--save")
    write(repeats(last=60.2), "exp/data/r.csv")

    for arguments in (["compare", "exp/data/r.csv"], ["report", "exp"]):
        done = cli(*arguments, "--base", "main", "--strict")
        assert done.status == 1
        assert "N=1, repeat=3" in done.err


@pytest.mark.parametrize("keep", [["inspect", "r.csv", "--save"], ["new", "exp", "r.csv"]])
def test_a_column_that_is_added_later_is_read(cli, write, keep):
    write("N,a_us,b_us,setup_us\n1,4.1,2.1,9.5\n2,8.1,4.1,9.7\n", "r.csv")
    assert cli(*keep, "--value", "a_us", "--value", "b_us").status == 0
    for name in ("r.csv", "exp/data/r.csv"):
        write("N,a_us,b_us,setup_us,v2_us\n1,4.1,2.1,9.5,1.1\n", name)

    if keep[0] == "new":
        from kernelplots._experiments.experiment import Experiment

        results = Experiment(Path("exp")).sources[0].read()
    else:
        results = kp.read("r.csv")
    assert results.impls == ("a", "b", "v2")


def test_saving_again_keeps_comments_and_rules(cli, write):
    path = write(repeats())
    write('# Ours\n[[gate]]\nallow = 5  # agreed\nreason = "x"\n', SETTINGS)
    cli("inspect", path, "--dim", "repeat", "--save")
    cli("inspect", path, "--trial", "repeat", "--save")

    assert "# Ours" in SETTINGS.read_text() and "# agreed" in SETTINGS.read_text()
    assert tomllib.loads(SETTINGS.read_text())["read"] == [{"files": path, "trial": "repeat"}]


def test_a_saved_role_makes_figures_stale(cli, built):
    cli("inspect", "exp/data/a.csv", "--run", "trial", "--save")
    assert cli("build", "--check").status == 1


def test_settings_above_the_repository_are_not_used(write):
    write('[[read]]\nfiles = "*"\ndims = ["repeat"]\n', SETTINGS)
    path = write(repeats(), "repo/r.csv")
    assert "repeat" in kp.read(path).dims
    git("init", "repo")
    assert "repeat" not in kp.read(path).dims


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[read]]\nfiles = "*"\ndims = [N]\n', "line 3: it is not valid TOML"),
        ('[[read]]\nfiles = "*"\ndim = ["N"]\n', "line 3: 'dim' is not known"),
        ('[[read]]\nfiles = "*"\nimpl = 3\n', "line 3: impl is not text"),
        ('[[read]]\nfiles = "*"\n\ndims = ["M"]\n', "line 4: results.csv has no column 'M'"),
        ('\n[read]\nfiles = "*"\n', "line 2: 'read' is not understood"),
        ("format_version = 2\n", "line 1: its format_version is 2"),
        ("[[gate]]\nallow = 5\n", "line 1: the rule gives no reason"),
        ('[[gate]]\nreason = "x"\nallow = "20%"\n', "line 3: allow is not a percentage"),
    ],
)
def test_a_bad_file_gets_its_line_and_cause(cli, write, text, message):
    write(text, SETTINGS)
    done = cli("compare", write(repeats()))
    assert (done.status, message in done.err) == (2, True), done.err


def test_inspect_gives_each_column_a_role_and_a_reason(cli, write):
    found = cli("inspect", write("N,a_ms,b_us,speedup\n1,4.0,2000,2.0\n"), "--json").json

    columns = [(each["role"], each["impl"], each["scale"]) for each in found["columns"]]
    assert columns == [
        ("dimension", None, None),
        ("measurement", "a", 1000),
        ("measurement", "b", 1),
        ("ignored", None, None),
    ]
    assert all(each["reason"] for each in found["columns"]) and found["doubts"] == []


def test_new_keeps_a_correction_for_its_copy_and_a_script_that_overrides_it_says_so(cli, write):
    write("N,impl,latency\n1,old,4.5\n1,new,2.5\n2,old,9.5\n2,new,4.5\n", "t.csv")
    cli("inspect", "t.csv", "--unit", "ms", "--save")
    assert cli("new", "exp", "t.csv").status == 0
    assert kp.read("exp/data/t.csv").rows[0].value == 4500

    assert "unit" not in Path("exp/plot.py").read_text()

    cli("new", "flagged", "t.csv", "--unit", "ns")
    assert kp.read("flagged/data/t.csv").rows[0].value == pytest.approx(0.0045)
    cli("inspect", "flagged/data/t.csv", "--unit", "us", "--save")
    cli("build", "flagged")
    assert "overrides what kernelplots.toml says of unit" in Path("flagged/README.md").read_text()


def test_new_names_a_doubt_and_compare_says_where_flags_are_saved(cli, write):
    rows = [f"{n},{k},{impl},{n * k**3}.5\n" for n in (1, 2) for k in (1, 2, 3) for impl in "ab"]
    write("N,repeat,impl,time_us\n" + "".join(rows), "t.csv")
    assert "--dim repeat" in cli("new", "exp", "t.csv").err
    assert "inspect --save" in cli("compare", "t.csv", "--dim", "repeat", "--save").err
