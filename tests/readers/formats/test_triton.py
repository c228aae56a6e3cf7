import pytest

import kernelplots as kp

FRAME = "matmul:\n      M  old (ms)  new (ms)\n0  16.0       2.0       {}\n"


@pytest.mark.parametrize(
    ("captions", "names"),
    [
        (["K=64: \n", "K=128: \n"], ["K=64 matmul", "K=128 matmul"]),
        (["took 3 s\n", "took 4 s\n"], ["matmul", "matmul_2"]),
    ],
)
def test_frames_with_one_title_are_separate_cases(write, captions, names):
    text = captions[0] + FRAME.format("1.0") + captions[1] + FRAME.format("8.0")
    cases = kp.compare(kp.read(write(text))).cases
    assert [(case.shape["table"], case.speedup) for case in cases] == list(
        zip(names, [2, 0.25], strict=True)
    )
