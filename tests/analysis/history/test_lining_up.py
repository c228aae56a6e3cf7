import pytest

import kernelplots as kp
from support.nights import noisy

TIMES = noisy([10] * 6 + [13] * 6)


def files(write, text_of):
    return [
        kp.read(write(text_of(at, f"{time:.3f}"), f"{at:02}.csv")) for at, time in enumerate(TIMES)
    ]


@pytest.mark.parametrize(
    ("column", "value_at"),
    [
        ("commit", lambda at: f"abc{at}def"),
        ("pr", lambda at: 100 + 7 * at),
        ("best_config", lambda at: f"tile{at // 6}"),
    ],
)
def test_a_column_that_describes_the_run_breaks_no_series(write, column, value_at):
    history = kp.history(
        *files(
            write,
            lambda at, time: (
                f"N,{column},time_us\n1,{value_at(at)},{time}\n2,{value_at(at)},7.001\n"
            ),
        )
    )
    assert [(step.shape, step.at) for step in history.steps] == [({"N": 1}, "06")]
    assert f"matched without {column}" in " ".join(history.notes)


def test_a_column_that_was_added_breaks_no_series(write):
    parts = files(
        write,
        lambda at, time: (
            f"N,dtype,time_us\n1,fp16,{time}\n" if at > 3 else f"N,time_us\n1,{time}\n"
        ),
    )
    assert len(kp.history(*parts).steps) == 1


def test_another_problem_is_another_series(write):
    history = kp.history(
        *files(write, lambda at, time: f"N,time_us\n{64 if at < 6 else 128},{time}\n")
    )
    assert (len(history.rows), history.steps) == (2, ())


@pytest.mark.parametrize("in_column", [True, False])
def test_another_device_is_another_series(write, in_column):
    def text_of(at, time):
        device = "H100" if at < 6 else "A100"
        if in_column:
            return f"N,gpu,time_us\n1,{device},{time}\n"
        write(f'{{"device": "{device}"}}', f"{at:02}.meta.json")
        return f"N,time_us\n1,{time}\n"

    parts = files(write, text_of)
    history = kp.history(*parts)
    assert (len(history.rows), history.steps) == (2, ())
    assert "H100, A100" in " ".join(history.notes)
    first_on_new_device = kp.history(*parts[:7])
    assert first_on_new_device.regressions == ()
    assert "could not be judged" in first_on_new_device.headline
