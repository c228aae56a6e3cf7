import pickle
import random

import numpy as np
import pytest

import kernelplots as kp
from kernelplots._model.measurement_array import MeasurementArray
from kernelplots._model.row import dims_of, origins_of
from kernelplots._readers.results.builder import Builder


def untidy_table(seed):
    """With failures, wrong outputs, blank dimensions and uneven numbers of samples."""
    noise = random.Random(seed)
    lines = ["tile,N,impl,trial,time_us,status"]
    for size in range(1, 9):
        for impl, tile in (("base", ""), ("new", 64)):
            for trial in range(noise.randint(1, 3)):
                status = noise.choice(["ok"] * 6 + ["failed: crash", "wrong"])
                lines.append(f"{tile},{128 * size},{impl},{trial},{noise.uniform(5, 6)},{status}")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(5))
def test_the_arrays_say_what_the_objects_do(write, seed):
    first = kp.read(write(untidy_table(seed), "a.csv")).rows
    second = kp.read(write("M,time_us,gbs\n1,2.5,8.5\n2,3.5,9.5\n", "b.csv")).rows
    assert isinstance(first, MeasurementArray) and isinstance(second, MeasurementArray)
    order = np.random.default_rng(seed).permutation(len(first) + len(second))
    array = MeasurementArray.join([first, second]).take(order)
    rows = [[*first, *second][at] for at in order]

    assert [(row.impl, row.shape, row.failure) for row in array] == [
        (row.impl, row.shape, row.failure) for row in rows
    ]
    assert array.impls == [row.impl for row in rows]
    assert array.ok.tolist() == [row.ok for row in rows]
    assert array.column("tile") == [row.shape.get("tile") for row in rows]
    assert set(array.dims) == set(dims_of(rows)) and first.dims == ("N", "tile")
    assert array.origins == origins_of(rows)
    assert np.array_equal(array.values, [row.value for row in rows], equal_nan=True)
    assert [array.take([at]).has_samples for at in range(len(rows))] == [
        len(row.samples) > 1 for row in rows
    ]
    assert pickle.loads(pickle.dumps(array)).impls == array.impls


def test_a_history_makes_no_object_for_most_measurements(write, monkeypatch):
    built = []
    build = Builder.build
    monkeypatch.setattr(Builder, "build", lambda self, at: built.extend(at) or build(self, at))
    noise = random.Random(0)
    rows = [
        f"{night},{size},{noise.gauss(10, 0.05) * (1.2 if night >= 60 else 1):.3f}\n"
        for night in range(100)
        for size in range(1, 21)
    ]
    history = kp.history(kp.read(write("night,N,time_us\n" + "".join(rows))), over="night")

    assert [step.at for step in history.steps] == [60] * 20
    assert history.passes()
    assert 0 < len(built) < len(rows) / 5
