"""A table means the same however it is saved, and bad bytes only ever give a clear error."""

import csv
import io
import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelplots as kp
from kernelplots._readers.text import bulk
from samples import PROFILES, RESULTS, grid, triton_viz

forms = st.fixed_dictionaries(
    {
        "dialect": st.sampled_from(
            [(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (",", ",")]
        ),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "unit": st.sampled_from([("us", 1), ("µs", 1), ("ms", 1000)]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        **dict.fromkeys(
            ["wide", "grouped", "spaces", "capitals", "title", "blanks", "cat", "sep"],
            st.booleans(),
        ),
    }
)


def saved(times, form):
    (separator, mark), (unit, scale) = form["dialect"], form["unit"]

    def spell(number, decimals):
        text = f"{number:{',' * form['grouped']}.{decimals}f}"
        return text.translate(str.maketrans(".,", ",.")) if mark == "," else text

    if form["wide"]:
        header = ["size", f"old ({unit})", f"new ({unit})"]
        rows = [
            [spell(n, 0), spell(a / scale, 5), spell(b / scale, 5)] for n, (a, b) in times.items()
        ]
    else:
        header = ["size", "impl", f"time ({unit})"]
        rows = [
            [spell(n, 0), impl, spell(t / scale, 5)]
            for n, pair in times.items()
            for impl, t in zip(("old", "new"), pair, strict=True)
        ]
    header = [name.upper().replace("Μ", "µ") for name in header] if form["capitals"] else header
    top = [["Résultats of run 3", "", ""], []] * form["title"] + [header]
    lines = top + rows[:1] + [[], ["", "", ""]] * form["blanks"] + top * form["cat"] + rows[1:]
    text = io.StringIO()
    text.write(f"sep={separator}{form['newline']}" * form["sep"])
    writer = csv.writer(
        text, delimiter=separator, lineterminator=form["newline"], quoting=form["quoting"]
    )
    writer.writerows([f" {cell} " if form["spaces"] else cell for cell in line] for line in lines)
    return text.getvalue().encode(form["encoding"])


time = st.integers(1, 10**9).map(lambda hundredths: hundredths / 100)


@given(st.dictionaries(st.integers(1, 10**7), st.tuples(time, time), min_size=2, max_size=5), forms)
def test_any_form_reads_back(write, times, form):
    comparison = kp.compare(kp.read(write(saved(times, form))), baseline="old", candidate="new")
    read = {
        next(iter(case.shape.values())): tuple(side.value for side in case.sides)
        for case in comparison.cases
    }
    assert read == {size: pytest.approx(pair) for size, pair in times.items()}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text,
        lambda text: text + "9,9,new,0,OOM\n",
        lambda text: text + "9,9,a_name_far_longer_than_any_before_it,0,1.5\n",
        lambda text: text + "\n9,9,né,0,0.0\n",
        lambda text: text + text,
    ],
)
def test_the_shortcut_for_large_files_changes_nothing(write, monkeypatch, spoil):
    path = write(spoil(grid(samples=60)))
    careful = kp.read(path)
    monkeypatch.setattr(bulk, "_MIN_BYTES", 0)
    assert bulk.regular_columns(b"1,a,2.5\n2,b,3.5\n", "xyz", ",")
    assert kp.read(path).to_frame().equals(careful.to_frame())


PIECES = [
    b",",
    b";",
    b"\n",
    b'"',
    b"|",
    b"\t",
    b"  ",
    b"-",
    b"0",
    b"1e999",
    b"nan",
    b"null",
    b"[",
    b"]",
    b"{",
    b"}",
]
PIECES += [
    b"\xff",
    b"\x00",
    b"#",
    b"us",
    b"true",
    b'""',
    b"[]",
    b"{}",
    b"9" * 400,
    "µ²٣".encode(),
    b"impl",
    b"$",
]
SEEDS = {
    name: ("compare", text, "--baseline", a, "--candidate", b)
    for name, (text, a, b) in RESULTS.items()
}
SEEDS |= {name: ("breakdown", text) for name, text in PROFILES.items()}
SEEDS |= {
    "triton-viz": ("masks", triton_viz(8, 2)),
    "masks": ("masks", "n,op,true,total\n1,load,2,4\n2,store,4,4\n"),
}
SEEDS |= {
    "errors": (
        "accuracy",
        "n,impl,run,time_us,error,tolerance,status\n1,a,0,2,0.1,0.2,ok\n1,b,1,3,0,0.2,ok\n",
    )
}


def mutated(data, dice):
    for _ in range(dice.randint(1, 3)):
        start = dice.randint(0, len(data))
        end = start + dice.choice([0, 1, 2, 5, 20, 10**6])
        data = (
            data[:start]
            + dice.choice([b"", dice.choice(PIECES), data[dice.randint(0, len(data)) :][:40]])
            + data[end:]
        )
    return data


@pytest.mark.parametrize("name", SEEDS)
def test_fuzzed_files_are_read_or_refused(cli, write, name):
    command, text, *flags = SEEDS[name]
    dice = random.Random(name)
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", "60"))):
        done = cli(command, write(data := mutated(text.encode(), dice)), *flags, "--json")
        if done.status == 2:
            assert done.err.count("\n") == 1 and "results.csv" in done.err, data
        else:
            assert done.json["headline"], data
