from pathlib import Path

import pytest

import kernelplots as kp
from kernelplots._analysis.formulas import formula_of
from kernelplots._model.shape import Shape

SHAPE = Shape({"M": 8, "Seq Len": 3, "dtype": "torch.bfloat16"})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2*M**2 - M//3", 126),
        ("ceil(seq_len/2) * log2(M)", 6),
        ("max(M, 1e1) * sizeof(dtype)", 20),
        (7, 7),
    ],
)
def test_arithmetic(text, value):
    assert formula_of("FLOPs", text, list(SHAPE)).at(SHAPE) == value


@pytest.mark.parametrize(
    "text",
    [
        "open('ran', 'w')",
        "M.real",
        "[M][0]",
        "M^2",
        "2M",
        "",
        "K",
        "'a'",
        "M/0",
        "-M",
        "9**9**9**9",
        "dtype",
        "min()",
        "(" * 300,
        "M+" * 499 + "M*1j",
    ],
)
def test_anything_else_is_refused_and_never_run(text):
    with pytest.raises(kp.InputError, match="formula for FLOPs"):
        formula_of("FLOPs", text, list(SHAPE)).at(SHAPE)
    assert not Path("ran").exists()


def test_a_function_gets_the_dimensions_that_it_names_and_is_printed():
    functions = (
        lambda M: 2 * M,
        lambda seq_len, scale=2: scale * seq_len,
        lambda **shape: len(shape),
    )
    formulas = [formula_of("bytes", function, list(SHAPE)) for function in functions]
    assert [(each.text, each.at(SHAPE)) for each in formulas] == [
        ("2 * M", 16),
        ("scale * seq_len", 6),
        ("len(shape)", 3),
    ]
