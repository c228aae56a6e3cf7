from pathlib import Path

from support.building import changed, python


def test_the_script_draws_its_own_folder(built):
    Path("exp/figures/runtime.png").unlink()
    assert python("plot.py", cwd="exp").stdout.startswith("Drew 1 of 2")
    assert not changed(built)
