import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelplots._charts.canvas.names import distinct_labels, plain_name, value_labels


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ('{"M": 4096, "dtype": "torch.bfloat16"}', "M=4096, dtype=bfloat16"),
        ("**Fused** `v2`<br>[docs](https://example.com)<sup>1</sup>", "Fused v2 docs"),
        ("[torch.Size([8, 16])]", "[[8, 16]]"),
        ("gemm<half> a*b torch.compile {x", "gemm<half> a*b torch.compile {x"),
    ],
)
def test_syntax_is_dropped_and_names_are_not(name, plain):
    assert plain_name(name) == plain


@given(st.lists(st.text("ab_, =", max_size=60), unique=True, min_size=1), st.integers(12, 30))
def test_cut_labels_stay_distinct(middles, limit):
    labels = distinct_labels([f"{'x' * 20}{middle}{'y' * 20}" for middle in middles], limit)
    assert len(set(labels)) == len(labels)
    assert max(map(len, labels)) <= limit + 4


def test_what_differs_survives_the_cut():
    names = [f"batch=32, heads=16, seq={n}, head_dim=128, causal=True" for n in (128, 1024)]
    assert distinct_labels(names, 20) == ["seq=128", "seq=1024"]


@pytest.mark.parametrize(
    ("sizes", "labels"),
    [
        ([512, 1536, 131072, 1048576], ["512", "1.5k", "128k", "1M"]),
        ([1000, 128000, 2000000], ["1k", "128k", "2M"]),
        ([128, 4096], ["128", "4096"]),
        ([16384, 32768, 50257], ["16k", "32k", "50257"]),
    ],
)
def test_sizes_are_short_and_exact(sizes, labels):
    assert value_labels("N", sizes) == labels


def test_long_labels_keep_every_setting_that_differs():
    names = [
        f"Input: (2, 3, 345, 456) float32, {layout}, align_corners=True, mode={mode}"
        for layout in ("contiguous_format", "channels_last")
        for mode in ("bilinear", "nearest")
    ]
    assert distinct_labels(names, 28)[:2] == [
        "contiguous_format, bilinear",
        "contiguous_format, nearest",
    ]


def test_words_that_every_label_has_make_room_for_those_that_differ():
    runs = [("Forward", "H200", "8K"), ("Forward", "H200", "16K"), ("Backward", "L20", "8K")]
    names = [f"{part} Pass (on NVIDIA {gpu}, {size})" for part, gpu, size in runs]
    assert distinct_labels(names, 24) == [f"{part} (on {gpu}, {size})" for part, gpu, size in runs]


def test_a_long_label_loses_plain_words_before_those_with_digits():
    names = ["Forward (Triton with autotune, H20, 8K)", "Backward (CuTe, B200, 16K)"]
    assert distinct_labels(names, 30) == ["Forward (Triton … H20, 8K)", names[1]]


def test_a_long_remark_goes_before_what_tells_labels_apart():
    names = [f"{op} (cutedsl_{op} vs triton_{op}), {size}" for op in "ab" for size in ("8B", "70B")]
    assert distinct_labels(names, 20) == ["a, 8B", "a, 70B", "b, 8B", "b, 70B"]
