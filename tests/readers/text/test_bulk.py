import pytest

import kernelplots as kp
from kernelplots._readers.text import bulk
from support.samples import grid


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text,
        lambda text: text + "9,9,new,0,OOM\n",
        lambda text: text + "9,9,a_name_far_longer_than_any_before_it,0,1.5\n",
        lambda text: text + "\n9,9,né,0,0.0\n",
        lambda text: text + text,
    ],
)
def test_the_shortcut_for_large_files_changes_nothing(write, monkeypatch, spoil):
    path = write(spoil(grid(samples=60)))
    careful = kp.read(path)
    monkeypatch.setattr(bulk, "_MIN_BYTES", 0)
    assert bulk.regular_columns(b"1,a,2.5\n2,b,3.5\n", "xyz", ",")
    assert kp.read(path).to_frame().equals(careful.to_frame())
