import pickle

import pytest

import kernelplots as kp
from kernelplots._model.shape import Shape
from support.samples import grid


def test_results_are_immutable(write):
    results = kp.read(write(grid()))
    with pytest.raises(AttributeError):
        results.dims = ()
    with pytest.raises(TypeError):
        kp.compare(results).cases[0].shape["N"] = 1


def test_results_pickle_and_stay_read_only(write):
    results = kp.read(write(grid()))
    again = pickle.loads(pickle.dumps(results))
    assert isinstance(again, kp.Results)
    assert again.to_frame().equals(results.to_frame())
    with pytest.raises(TypeError):
        again.rows[0].shape["N"] = 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda row: [], "no measurements"),
        (lambda row: [row, row._replace(value=3.0)], "a has two values of time at n=1"),
        (lambda row: [row._replace(value=0.0)], "not a valid measurement. Mark it as failed"),
        (lambda row: [row._replace(shape=Shape(other=1))], "other is in a shape"),
    ],
)
def test_invalid_rows_are_refused_on_construction(write, spoil, message):
    results = kp.read(write("n,a_us\n1,2\n"))
    with pytest.raises(kp.InputError, match=message):
        results.with_rows(spoil(results.rows[0]))


@pytest.mark.parametrize(("keep", "values"), [("best", [1, 3]), ("worst", [2, 4])])
def test_reducing_the_implementations_leaves_one(write, keep, values):
    reduced = kp.read(write("n,a_us,b_us\n1,1,2\n2,4,3\n")).reduce("impl", keep=keep)
    assert list(reduced.impls) == [keep]
    assert sorted(reduced.to_frame()["value"]) == values
