import pytest

import kernelplots as kp
from support.nights import noisy


@pytest.mark.parametrize(
    ("column", "names", "expected"),
    [
        ("night", ["10", "9", "11"], [9, 10, 11]),
        (
            "date",
            ["2026-02-01", "2025-12-31", "2026-01-15"],
            ["2025-12-31", "2026-01-15", "2026-02-01"],
        ),
        ("commit", ["f00ba12", "1234567", "12e3456"], ["f00ba12", 1234567, "12e3456"]),
        ("commit", ["7654321", "1234567", "5555555"], [7654321, 1234567, 5555555]),
        ("version", ["1.9", "1.10", "1.11"], ["1.9", "1.10", "1.11"]),
        ("build", ["b-100", "b-95", "b-99"], ["b-95", "b-99", "b-100"]),
        (
            "date",
            ["01/08/2026", "12/31/2025", "01/02/2026"],
            ["12/31/2025", "01/02/2026", "01/08/2026"],
        ),
        (
            "date",
            ["03.02.2026", "02.02.2026", "05.01.2026"],
            ["05.01.2026", "02.02.2026", "03.02.2026"],
        ),
        ("run", ["2", "1", "3"], [1, 2, 3]),
    ],
)
def test_the_order_of_a_columns_runs(cli, write, column, names, expected):
    rows = [f"{name},{n},{n + at / 10:.2f}" for at, name in enumerate(names) for n in (4, 8)]
    done = cli(
        "history", write("\n".join([f"{column},N,time_us", *rows])), "--over", column, "--json"
    )
    assert [str(run["name"]) for run in done.json["runs"]] == list(map(str, expected))


def test_a_run_column_that_was_pooled_is_split_again(write):
    times = noisy([10] * 6 + [13] * 6)
    rows = [
        f"{run},{trial},{time + trial / 100:.3f}"
        for run, time in enumerate(times, 1)
        for trial in range(3)
    ]
    results = kp.read(write("\n".join(["run,trial,time_us", *rows])))
    assert len(results.rows) == 1
    assert [step.at for step in kp.history(results, over="run").steps] == [7]


def test_files_are_called_by_what_differs_and_give_their_commits(write):
    parts = []
    for at, time in enumerate(noisy([10] * 4 + [13] * 4)):
        write(
            f'{{"commit": "{str(at) * 40}", "date": "2026-01-0{at + 1}T02:00:00Z"}}',
            f"r{at}/out.meta.json",
        )
        parts.append(kp.read(write(f"N,time_us\n1,{time:.3f}\n", f"r{at}/out.csv")))
    history = kp.history(*parts)
    assert [(step.at, step.range) for step in history.steps] == [("r4", "3333333..4444444")]
    assert history.runs[4].date.day == 5


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,1,5\n1,2,6", "only one value"),
        ("1,1,5\n2,1,6\n,1,7", "empty in 1"),
        ("1,1,5\n2,2,6\n2,3,6", "no case was measured"),
    ],
)
def test_runs_that_make_no_history(write, rows, message):
    with pytest.raises(kp.InputError, match=message):
        kp.history(kp.read(write(f"night,N,time_us\n{rows}\n"), dims=["night"]), over="night")


def test_a_date_column_orders_commits(cli, write):
    text = (
        "commit,date,N,time_us\nccc,2026-01-03,1,9.5\naaa,2026-01-01,1,5.5\nbbb,2026-01-02,1,5.6\n"
    )
    runs = cli("history", write(text), "--over", "commit", "--json").json["runs"]
    assert [(run["name"], run["date"][:10]) for run in runs] == [
        ("aaa", "2026-01-01"),
        ("bbb", "2026-01-02"),
        ("ccc", "2026-01-03"),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["2026-01-01,a,1", "2026-01-02,b,1", "2026-01-02,c,1"], "it is two runs"),
        (
            [f"2026-01-0{day}T02:0{n}:00,c{day},{n}" for day in (1, 2) for n in (1, 2, 3)],
            "from case to case",
        ),
        (["02/01/2026,a,1", "03/03/2026,b,1", "01/02/2026,c,1"], "day or the month"),
    ],
)
def test_dates_that_do_not_tell_the_runs(cli, write, rows, message):
    lines = [f"{row},5.{at + 1}" for at, row in enumerate(rows)]
    assert (
        message
        in cli("history", write("\n".join(["date,commit,N,time_us", *lines])), "--over", "date").err
    )


def test_a_change_of_driver_is_named_with_its_run(write):
    parts = []
    for run in range(4):
        write(f'{{"device": "H100", "driver": "{570 if run < 2 else 580}"}}', f"r{run}.meta.json")
        parts.append(kp.read(write(f"N,time_us\n1,5.{run}\n", f"r{run}.csv")))
    assert [note for note in kp.history(*parts).notes if "changed" in note] == [
        "The driver changed at r2."
    ]
