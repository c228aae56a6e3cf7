import pytest

import kernelplots as kp


@pytest.mark.parametrize(
    ("dim", "texts", "expected"),
    [
        ("torch", "2.1 2.10 2.9", [2.1, 2.9, "2.10"]),
        ("version", "2.10 2.11", [2.11, "2.10"]),
        ("build", "12e3 a1b2", ["12e3", "a1b2"]),
        ("commit", "1e30 7e21", ["1e30", "7e21"]),
        ("scale", "1.50 2.25", [1.5, 2.25]),
        ("p", "0.50 0.125", [0.125, 0.5]),
        ("N", "64.000 128", [64, 128]),
        ("eps", "1e-05 1.0e-03", [1e-5, 1e-3]),
    ],
)
def test_a_dimension_keeps_its_spelling_unless_it_is_a_formatted_number(
    write, dim, texts, expected
):
    rows = "".join(f"{text},5\n" for text in texts.split())
    results = kp.read(write(f"{dim},time_us\n{rows}"), dims=[dim])
    assert results.values(dim) == expected
    for text in texts.split():
        assert len(results.where(**{dim: text}).values(dim)) == 1
