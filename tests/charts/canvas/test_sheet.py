import os
import subprocess
import sys

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure

import kernelplots as kp
from support.drawing import assert_legible
from support.samples import grid, native

ODD = ["$x_{$", "_a_rather_long_name<half>|v1"]


def charts(write):
    rows = native(
        {(b, n, impl): n * b for b in (1, 2) for n in (8, 4096, 1048576) for impl in ODD},
        dims="$b$,N",
    )
    results = kp.read(
        write(
            rows.replace("\n", ",1e-4,1e-3\n").replace(
                "time_us,1e-4,1e-3", "time_us,error,tolerance"
            )
        )
    )
    comparison, masks = (
        kp.compare(results),
        kp.read_masks(write("$b$,N,true,total\n1,8,1,2\n2,8,2,2\n", "m.csv")),
    )
    return {
        kp.heatmap: (comparison, {"x": "N", "y": "$b$"}),
        kp.sweep_speedup: (comparison, {"x": "N"}),
        kp.speedups: (comparison, {}),
        kp.sweep: (results, {"x": "N"}),
        kp.bars: (results, {"x": "N"}),
        kp.distribution: (results, {"x": "N"}),
        kp.accuracy: (results, {}),
        kp.breakdown: (kp.parts(results), {}),
        kp.mask_usage: (masks, {}),
    }


@pytest.mark.parametrize(
    "name",
    [
        "heatmap",
        "sweep_speedup",
        "speedups",
        "sweep",
        "bars",
        "distribution",
        "accuracy",
        "breakdown",
        "mask_usage",
    ],
)
def test_every_chart_works_alone_in_panels_and_on_given_axes(write, name):
    chart = getattr(kp, name)
    data, options = charts(write)[chart]
    before = {key: mpl.rcParams[key] for key in ("font.size", "axes.edgecolor", "figure.dpi")}
    assert_legible(chart(data.where(**{"$b$": 1}), **options).figure)
    assert_legible(kp.facet(chart, data, by="$b$", **options))
    ax = Figure().subplots()
    assert chart(data.where(**{"$b$": 1}), ax=ax, **options) is ax
    assert ax.get_title() and ax.has_data() and ax.texts[-1].get_text()
    assert before == {key: mpl.rcParams[key] for key in before}


def test_charts_show_in_a_notebook(write):
    script = """
import sys, types
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
shell = InteractiveShell.instance()
shell.enable_gui = lambda gui=None: None
sys.modules["ipykernel"] = types.ModuleType("ipykernel")
with capture_output() as shown:
    for _ in range(2):
        shell.run_cell("import kernelplots as kp; kp.sweep(kp.read('results.csv').where(batch=1), x='N');")
print(sum("image/png" in output.data for output in shown.outputs))
"""
    write(grid())
    environment = {"MPLBACKEND": "module://matplotlib_inline.backend_inline", "IPYTHONDIR": "."}
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.stdout.split()[-1:] == ["2"], done.stderr
