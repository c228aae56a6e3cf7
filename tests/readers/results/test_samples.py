import pytest

import kernelplots as kp
from support.samples import native
from support.timings import samples_csv


@pytest.mark.parametrize(("lost", "status"), [(1, 1), (10, 1)])
def test_a_case_fails_with_any_of_its_samples(cli, write, lost, status):
    text = native({(1, "base"): 9}) + "".join(
        f"1,new,{n},{'nan' if n < lost else 9 + n / 1000}\n" for n in range(20)
    )
    done = cli("compare", write(text), "--fail-on-regression")
    assert done.status == status
    assert f"{lost} sample" in done.out


# Medians


@pytest.mark.parametrize(("times", "median"), [([90, 10, 11], 11), ([90, 10, 11, 13], 12)])
def test_the_samples_of_a_file_are_pooled_by_their_median(cli, write, times, median):
    samples = {(1, "base"): times, (1, "new"): [5, 5, 5]}

    case = cli("compare", write(samples_csv(samples)), "--json").json["cases"][0]

    assert case["baseline"] == pytest.approx(median)
    assert case["speedup"] == pytest.approx(median / 5)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("impl,time_us\na,30\na,10\na,20\n", [30, 10, 20]),
        ("impl,trial,time_us\na,10,30\na,2,10\na,1,20\n", [20, 10, 30]),
    ],
)
def test_samples_keep_their_trial_order(write, text, expected):
    assert list(kp.read(write(text)).to_frame()["value"]) == expected
