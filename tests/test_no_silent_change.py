"""Renaming, reordering and swapping never change an answer without a doubt or a refusal."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelplots as kp
from support.samples import ROOT

NAMES = "topk repeat run units id index row seed precision config kernel rank min pass iter mode"
VALUES = [(1, 2, 3), (64, 128, 256), ("fp16", "fp32", "int8"), (0.1, 0.25, 0.5)]


def table(name, values, slow_value=None):
    rows = []
    for size in (1000, 4000):
        for step, value in enumerate(values, 1):
            time = size / 100 * step + 0.37
            rows.append([size, value, time, 2 * time if value == slow_value else time])
    return [["N", name, "torch_us", "mine_us"], *rows]


def text_of(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def answer(*results):
    """None where the user is asked."""
    try:
        comparison = kp.compare(*results)
    except kp.InputError:
        return None
    return (
        None if comparison.doubts else sorted(round(case.speedup, 6) for case in comparison.cases)
    )


@pytest.mark.parametrize("values", VALUES, ids=str)
def test_renaming_a_dimension(write, values):
    expected = answer(kp.read(write(text_of(table("M", values, values[2])))))
    assert expected == [0.5, 0.5, 1, 1, 1, 1]
    for name in NAMES.split():
        renamed = kp.read(write(text_of(table(name, values, values[2]))))
        assert answer(renamed) in (expected, None), name


@given(st.sampled_from(NAMES.split()), st.sampled_from(VALUES), st.integers(0, 99))
def test_reordering_rows_and_columns(write, name, values, seed):
    header, *rows = table(name, values, values[0])
    shuffler = random.Random(seed)
    shuffler.shuffle(rows)
    order = shuffler.sample(range(4), 4)
    shuffled = [[row[at] for at in order] for row in [header, *rows]]

    assert answer(kp.read(write(text_of(shuffled)))) in ([0.5, 0.5, 1, 1, 1, 1], None)


@given(st.sampled_from(NAMES.split()), st.sampled_from(VALUES))
def test_swapping_the_sides(write, name, values):
    before = kp.read(write(text_of(table(name, values)), "a.csv"))
    after = kp.read(write(text_of(table(name, values, values[1])), "b.csv"))
    forward, backward = answer(before, after), answer(after, before)

    assert forward in ([0.5] * 2 + [1] * 10, None)
    assert backward == (forward and sorted(1 / speedup for speedup in forward))


@pytest.mark.parametrize("path", sorted(ROOT.glob("[!.]*/data/*.csv*")), ids=lambda path: path.name)
def test_no_gallery_file_raises_a_doubt(path):
    if path.name != "masks.csv":
        assert kp.read(path).doubts == ()
