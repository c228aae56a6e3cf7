from kernelplots._model.kernel_names import short_names


def test_short_names_keep_kernels_distinct():
    generic = "void at::native::vectorized_elementwise_kernel<4, at::native::BinaryFunctor<{0}, MulFunctor<{0}>>>(int)"
    names = [
        generic.format("float"),
        generic.format("half"),
        "x" * 3000 + "a" + "y" * 99,
        "x" * 3000 + "b" + "y" * 99,
    ]
    short = list(short_names(names).values())
    assert short[:2] == ["MulFunctor (elementwise) <float>", "MulFunctor (elementwise) <half>"]
    assert len(set(short)) == 4 and max(map(len, short)) < 90
