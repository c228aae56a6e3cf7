import os
import re
from pathlib import Path

from kernelplots._charts.canvas.theme import LIGHT
from support.building import SCRIPT, changed
from support.samples import grid
from support.timings import RUNTIME_SCRIPT


def test_only_what_is_stale_is_redrawn(cli, write, built):
    os.utime("exp/data/a.csv", (2**31, 2**31))
    assert cli("build").out.startswith("Drew 0 of 2")
    write(grid(lambda *_: 3), "exp/data/b.csv")
    assert cli("build").out.startswith("Drew 1 of 2")
    assert changed(built) == {
        "exp/README.md",
        "exp/data/b.csv",
        "exp/figures/runtime.png",
        "exp/figures/manifest.json",
    }


def test_a_removed_figure_takes_only_its_own_picture(cli, write, built):
    write("mine", "exp/figures/photo.png")
    write(SCRIPT.replace("@kp.figure(B)", ""), "exp/plot.py")
    cli("build")
    assert sorted(path.name for path in Path("exp/figures").iterdir()) == [
        "manifest.json",
        "photo.png",
        "speedup.png",
    ]


def test_an_implementation_keeps_its_colour(cli, write):
    write("n,a_us,b_us\n1,2,3\n2,3,4\n", "exp/one.csv")
    write("n,b_us\n1,2\n2,3\n", "exp/two.csv")
    figure = '@kp.figure(kp.Source("{0}.csv"))\ndef {0}(r):\n ax = kp.sweep(r, x="n")\n print(ax.lines[-1].get_color())\n return ax\n'
    write("import kernelplots as kp\n" + figure.format("one") + figure.format("two"), "exp/plot.py")
    first, second = cli("build", "--jobs", "1").out.split()[:2]
    assert first == second


def test_an_implementation_keeps_its_colour_when_another_is_added(cli, write):
    write(RUNTIME_SCRIPT, "exp/plot.py")
    for text in ("mine_us,torch_us\n1,2\n", "added_us,torch_us,mine_us\n3,2,1\n"):
        write(text, "exp/data/a.csv")
        cli("build", "--format", "svg")
    bars = re.findall(
        r'clip-path="[^"]*" style="fill: (#\w+)', Path("exp/figures/runtime.svg").read_text()
    )
    assert bars == [LIGHT.series[1], LIGHT.quiet_series[0], LIGHT.series[0]]
