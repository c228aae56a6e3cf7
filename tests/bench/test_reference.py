"""Each runs on numpy, and on torch where that is installed."""

import numpy as np
import pytest

from kernelplots._bench.reference import Reference

FP16_TOLERANCE = 2e-3


@pytest.fixture(params=["numpy", "torch"])
def error_of(request):
    convert = np.asarray if request.param == "numpy" else pytest.importorskip("torch").as_tensor

    def error_of(decoded, expected, tolerance=FP16_TOLERANCE, output=None):
        output = convert(decoded if output is None else output)
        return Reference(convert(expected), tolerance).error_of(convert(decoded), output)

    return error_of


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float32)


def softmax(scores):
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@pytest.mark.parametrize("factor", [5000, 10**5])
@pytest.mark.parametrize(
    ("shape", "outliers"),
    [
        ((4096, 64), np.s_[0]),
        ((64, 512), np.s_[:, 7]),
        ((64, 512), np.s_[:, :300]),
        ((64, 512), np.s_[:50]),
        ((64, 512), np.s_[3, 3]),
        ((4096,), np.s_[9]),
        ((4096, 2), np.s_[9]),
        ((2, 32, 64), np.s_[1]),
    ],
)
def test_outliers_hide_no_fault_in_the_rest(error_of, shape, outliers, factor):
    expected = normal(*shape)
    expected[outliers] *= factor
    lazy = np.zeros_like(expected)
    lazy[outliers] = expected[outliers]
    assert error_of(lazy, expected) > FP16_TOLERANCE
    assert error_of(expected * 1.0005, expected) <= FP16_TOLERANCE


def test_evenly_sized_data_has_one_scale(error_of):
    expected = normal(256, 256)
    error = error_of(expected + 0.01, expected)
    assert error == pytest.approx(0.01 / abs(expected).max(), rel=1e-3)


@pytest.mark.parametrize("columns", [1, 4, 256])
@pytest.mark.parametrize("outlier", [1, 500])
def test_an_honest_fp16_matmul_passes(error_of, columns, outlier):
    a, b = normal(512, 256).astype(np.float16), normal(256, columns, seed=1).astype(np.float16)
    a[0] *= outlier
    a, b = a.astype(np.float32), b.astype(np.float32)
    halves = [(a[:, part] @ b[part]).astype(np.float16) for part in (np.s_[:128], np.s_[128:])]
    assert error_of(halves[0] + halves[1], a @ b) <= FP16_TOLERANCE


def test_an_honest_fp16_matmul_with_an_outlying_column_passes(error_of):
    b = normal(256, 256, seed=1)
    b[:, 7] *= 500
    product = normal(512, 256) @ b
    assert error_of(product.astype(np.float16), product) <= FP16_TOLERANCE


@pytest.mark.parametrize("rows", [1, 64])
@pytest.mark.parametrize("sharpness", [1, 5, 30])
def test_a_peaked_fp16_softmax_passes(error_of, rows, sharpness):
    scores = (sharpness * normal(rows, 1024)).astype(np.float16)
    assert error_of(softmax(scores), softmax(scores.astype(np.float32))) <= FP16_TOLERANCE


@pytest.mark.parametrize("rows", [1, 5, 1024])
@pytest.mark.parametrize("levels", [7, 127])
def test_a_quantizer_may_lose_the_small_values_of_a_row_but_no_row(error_of, rows, levels):
    x = normal(rows, 128)
    x[:, 5] *= 100
    x[0] *= 5000
    step = abs(x).max(axis=1, keepdims=True) / levels
    rounded = (x / step).round().astype(np.int8)
    tolerance = 0.5 / levels + FP16_TOLERANCE
    assert error_of(rounded * step, x, tolerance, rounded) <= tolerance
    rounded[rows // 2 :] = 0
    assert error_of(rounded * step, x, tolerance, rounded) > tolerance


def test_a_row_that_cancels_or_underflows_passes(error_of):
    expected = normal(128, 64)
    expected[0], expected[1] = 0, 1e-7
    assert error_of(expected + 1e-3, expected) <= FP16_TOLERANCE
    expected[:64] *= 1e-8
    assert error_of(expected.astype(np.float16), expected) <= FP16_TOLERANCE


def test_both_parts_of_a_complex_number_count(error_of):
    spectrum = np.fft.fft(normal(256).astype(float))
    assert error_of(spectrum.conj(), spectrum) > 1
    assert error_of(spectrum.astype(np.complex64), spectrum) < 1e-6


def test_wide_types_keep_their_precision(error_of):
    exact = np.full(4, 1 / 3)
    assert error_of(exact * (1 + 1e-12), exact, 0) == pytest.approx(1e-12, rel=0.01, abs=0)
    large = np.array([2**62, -(2**63)])
    assert error_of(large + 1, large, 0) > 0
    assert error_of(large, large, 0) == 0
    assert error_of(~large, large) > 1


@pytest.mark.parametrize("fill", [-np.inf, -1e9])
def test_masked_scores_must_match_and_hide_no_fault(error_of, fill):
    is_seen = np.tri(64, dtype=bool)
    expected = np.where(is_seen, normal(64, 64), np.float32(fill))
    assert error_of(expected.copy(), expected, 0) == 0
    assert error_of(np.where(is_seen, 0, expected), expected) > FP16_TOLERANCE
    assert not error_of(normal(64, 64), expected) <= FP16_TOLERANCE
    assert not error_of(np.where(is_seen, expected, np.nan), expected) <= FP16_TOLERANCE
