from pathlib import Path

import pytest

import kernelplots as kp
from support.building import SCRIPT, git
from support.samples import grid
from support.timings import samples_csv

BEFORE = "dtype,N,time_us,memory_mb\nfp8,128,10.0,8.5\nfp8,256,20.0,16.5\n"


def gate(cli, write, after, rules="", before=BEFORE):
    write(rules, "kernelplots.toml")
    return cli("compare", write(before, "a.csv"), write(after, "b.csv"), "--fail-on-regression")


def rule(allow, extra=""):
    return f'[[gate]]\nallow = {allow}\nreason = "Adds the bounds check"\n{extra}\n'


@pytest.mark.parametrize(
    ("old", "new", "rules", "status"),
    [
        ("10.0", "11.5", rule(20, 'where = { dtype = "FP8", N = 128 }'), 0),
        ("10.0", "12.5", rule(20), 1),
        ("10.0", "11.5", rule(20, "where = { N = 256 }"), 1),
        ("10.0", "11.5", rule(20, 'metric = "memory"'), 1),
        ("8.5", "9.5", rule(20, 'metric = "memory"'), 0),
        ("fp8,256,20.0,16.5\n", "", rule('"missing"', "where = { N = [256, 512] }"), 0),
        ("fp8,256,20.0,16.5\n", "", rule(1000), 1),
        ("10.0", "OOM", rule('"missing"') + rule(1000), 1),
    ],
)
def test_a_rule_accepts_only_what_it_names(cli, write, old, new, rules, status):
    done = gate(cli, write, BEFORE.replace(old, new), rules)

    assert done.status == status
    said = "Accepted by kernelplots.toml, line 1 (Adds" if status == 0 else "matches nothing"
    assert said in " ".join(done.out.split())
    assert kp.compare(kp.read("a.csv"), kp.read("b.csv")).passes() == (status == 0)


@pytest.mark.parametrize(("error", "status"), [("0.002", 0), ("0.1", 1), ("nan", 1)])
def test_an_error_that_grows_is_no_speedup(cli, write, error, status):
    header = "N,time_us,max_abs_error\n"
    assert (
        gate(cli, write, f"{header}1,5.1,{error}\n", before=f"{header}1,9.1,0.001\n").status
        == status
    )


def test_a_failure_in_one_metric_fails_them_all(write):
    results = kp.read(write("N,impl,time_us,memory_mb\n1,base,9.5,4.5\n1,new,2.5,OOM\n"))
    assert [case.verdict for case in kp.compare(results).regressions] == ["failed"]


def test_a_baseline_that_failed_once_excuses_no_loss(cli, write):
    before = samples_csv({(1, "k"): [10.1, 10.2, "nan"], (2, "k"): [5.1, 5.2, 5.3]})
    after = samples_csv({(1, "k"): [90.1, 90.2, 90.3], (2, "k"): [5.1, 5.2, 5.3]})
    assert gate(cli, write, after, before=before).status == 1


def test_one_outlier_does_not_hide_a_large_loss(write):
    text = "N,impl,mean_us,min_us,max_us\n1,base,10.1,10.0,95.0\n1,new,30.3,30.0,90.0\n"
    (case,) = kp.compare(kp.read(write(text))).cases
    assert (case.verdict, case.high < 0.4) == ("slower", True)


@pytest.mark.parametrize("names", [("after", "before"), ("new", "old"), ("pr", "x"), ("v10", "v9")])
def test_files_that_a_shell_has_swapped_do_not_pass(cli, write, names):
    files = (
        write("N,time_us\n1,20.2\n", f"{names[0]}.csv"),
        write("N,time_us\n1,10.1\n", f"{names[1]}.csv"),
    )
    assert cli("compare", *files, "--strict").status == 2
    assert cli("compare", *files[::-1], "--strict").status == 1


def test_a_control_takes_the_machines_drift_off(cli, write):
    before = write("N,torch_us,mine_us\n1,10.0,5.0\n2,20.0,10.0\n", "a.csv")
    after = write("N,torch_us,mine_us\n1,12.0,6.0\n2,16.0,10.0\n", "b.csv")
    found = cli("compare", before, after, "--control", "torch", "--json").json
    assert [case["speedup"] for case in found["cases"]] == pytest.approx([1, 0.8])


@pytest.mark.parametrize(("rise", "has_caveat"), [(0.2, True), (0, False)])
def test_samples_that_drift_get_a_caveat(write, rise, has_caveat):
    times = [100 + rise * trial + trial % 3 / 10 for trial in range(40)]
    comparison = kp.compare(kp.read(write(samples_csv({(1, "base"): times, (1, "new"): times}))))
    assert any("drift" in note for note in comparison.notes) == has_caveat


def commit():
    git("add", ".")
    git("commit", "-m", "Measure")


def test_a_repositorys_gate_finds_nested_experiments(cli, write, committed):
    write(SCRIPT, "kernels/b/plot.py")
    write("raise SystemExit('not ours')", "tools/x/plot.py")
    for name in "ab":
        write(grid(), f"kernels/b/data/{name}.csv")
    assert cli("build").status == 0
    assert "(kernels/b/" in Path("README.md").read_text(errors="replace")
    commit()
    assert "No data changed" in cli("report", ".", "--base", "main", "--strict").out

    write(grid(lambda *_: 0.5), "kernels/b/data/a.csv")
    assert cli("report", ".", "--base", "main", "--strict").status == 1


def test_a_branch_as_the_base_is_where_this_one_left_it(cli, write, committed):
    git("branch", "work")
    write(grid(lambda *_: 3), "exp/data/a.csv")
    commit()
    git("checkout", "work")

    assert cli("report", ".", "--base", "main", "--strict").status == 0
    assert cli("report", ".", "--base", git("rev-parse", "main"), "--strict").status == 1


def nights(values, header="night,time_us"):
    return "\n".join([header, *(f"{night},{value}" for night, value in enumerate(values))])


NOISE = [1, 1.002, 0.999, 1.001, 0.998] * 6


@pytest.mark.parametrize(
    "text",
    [
        nights(
            f"{10 * each:.3f},{48 if at < 9 else 96}" for at, each in enumerate(NOISE[:10])
        ).replace("_us", "_us,memory_mb"),
        nights(f"{10 * each * 1.004**at:.3f}" for at, each in enumerate(NOISE)),
        nights(
            (
                f"c{min(at, 8)}f00d1,{(10 if at < 8 else 13) * each:.3f}"
                for at, each in enumerate(NOISE[:14])
            ),
            "night,commit,time_us",
        ),
    ],
    ids=["another metric", "drift that adds up", "reruns of a slow commit"],
)
def test_what_the_gate_of_a_history_fails(cli, write, text):
    assert cli("history", write(text), "--over", "night", "--strict").status == 1
    assert not kp.history(kp.read("results.csv"), over="night").passes()
    write(rule(150), "kernelplots.toml")
    assert cli("history", "results.csv", "--over", "night", "--strict").status == 0


def test_a_control_cancels_the_noise_of_each_run(write):
    busy = [1, 1.3, 0.9, 1.2, 1.05, 1.35, 0.95, 1.25, 1.1, 0.92]
    rows = [
        f"{20 * load:.3f},{10 * load * noise * (1.18 if at > 5 else 1):.3f}"
        for at, (load, noise) in enumerate(zip(busy, NOISE, strict=False))
    ]
    results = kp.read(write(nights(rows, "night,torch_us,mine_us")))

    assert kp.history(results, over="night").steps == ()
    (step,) = kp.history(results, over="night", control="torch").steps
    assert (step.at, round(1 / step.speedup, 2)) == (6, 1.18)


def test_the_site_invents_no_steps_from_files_committed_one_at_a_time(cli, write):
    write(SCRIPT.replace('"data/a.csv"', '"data/a*.csv"'), "exp/plot.py")
    write(grid(), "exp/data/b.csv")
    git("init", "-b", "main")
    for seed in range(12):
        write(grid(seed=seed, batches=[1 + seed % 3]), f"exp/data/a{seed % 3}.csv")
        commit()

    assert cli("site", "--out", "site").status == 0
    page = Path("site/exp/history.html").read_text()
    assert page.count("6 series over 4 runs") >= 3 and "Steps at" not in page


def test_a_run_is_called_after_the_commit_that_was_measured(cli, write):
    git("init", "-b", "main")
    for at, each in enumerate(NOISE[:8]):
        git("commit", "--allow-empty", "-m", f"Change {at}")
        write(f'{{"commit": "{git("rev-parse", "HEAD")}"}}', "r.meta.json")
        write(f"N,time_us\n1,{(10 if at < 4 else 15) * each + at / 1000:.3f}\n", "r.csv")
        commit()

    assert (
        'That commit is "Change 4". The loss still stands.'
        in cli("history", "r.csv", "--json").json["headline"]
    )
