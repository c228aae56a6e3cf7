import pytest

from kernelplots._charts.canvas.palette import Palette
from kernelplots._charts.canvas.theme import LIGHT
from support.drawing import is_grey


@pytest.mark.parametrize(
    ("names", "baseline", "quiet"),
    [
        (["mine", "torch", "cublas"], None, ["torch", "cublas"]),
        (["v1", "v2"], "v1", ["v1"]),
        (["torch", "torch_compile"], None, ["torch"]),
        (["torch", "torch_compile"], "torch_compile", ["torch_compile"]),
    ],
)
def test_baselines_are_quiet_and_something_stands_out(names, baseline, quiet):
    palette = Palette(LIGHT)
    palette.introduce(names, baseline)
    assert [name for name in names if is_grey(palette.look(name).colour)] == quiet


def test_twenty_implementations_all_look_different():
    palette = Palette(LIGHT)
    assert len({palette.look(f"k{n}")[::2] for n in range(20)}) == 20
