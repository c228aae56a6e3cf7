import os
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.text import Text

import kernelplots as kp
from kernelplots._charts.canvas.cell_labels import CellLabels
from samples import grid, native, trace


@pytest.fixture
def results(write):
    write('{"device": "Test GPU"}', "results.meta.json")
    return kp.read(write(grid(lambda batch, n: {1: 2, 8: 1, 64: 0.5}[batch])))


def drawn(chart):
    figure = chart.figure
    FigureCanvasAgg(figure).draw()
    return figure


def words(chart):
    return " ".join(
        " ".join(text.get_text().split())
        for text in drawn(chart).findobj(Text)
        if text.get_visible()
    )


def cells(ax):
    (mesh,), (labels,) = ax.findobj(QuadMesh), ax.findobj(CellLabels)
    return list(zip(labels.labels, np.asarray(mesh.get_array()).reshape(-1, 4), strict=True))


def blueness(cell):
    return cell[1][2] - cell[1][0]


def test_heatmap_colours_and_explains_itself(results):
    ax = kp.heatmap(kp.compare(results), x="N", y="batch")
    faster, same, slower = cells(ax)[::3]
    assert [cell[0] for cell in (faster, same, slower)] == ["2.00", "1.00", "0.50"]
    assert blueness(faster) > 0.3 > 0.03 > abs(blueness(same)) > -0.3 > blueness(slower)
    for expected in (
        "Speedup of new over base",
        "Test GPU",
        "median of 20 samples",
        "new faster",
        "base faster",
        "1×",
    ):
        assert expected in words(ax)


def heat(write, *rows, **options):
    text = "M,N,base_us,new_us\n" + "".join(
        f"{i // 2},{i % 2},{row}\n" for i, row in enumerate(rows)
    )
    return cells(kp.heatmap(kp.compare(kp.read(write(text)), threshold=0), x="N", y="M", **options))


def test_heatmap_marks_failed_and_missing_cells(write):
    assert [label for label, _ in heat(write, "2,1", "2,0", "2,")] == ["2.00", "failed", "–", "–"]


def test_heatmap_scale_resists_outliers_and_small_changes(write):
    assert blueness(heat(write, *["2,1"] * 19, "900,1")[0]) > 0.25
    assert blueness(heat(write, *["1.01,1"] * 4)[0]) < 0.06
    assert (
        blueness(heat(write, *["2,1"] * 4, scale=50)[0])
        < blueness(heat(write, *["2,1"] * 4)[0]) / 2
    )


def test_heatmaps_share_a_scale(write):
    comparison = kp.compare(
        kp.read(write(grid(lambda batch, n: 2 if batch == 1 or n == 128 else 20)))
    )
    first, second = (
        kp.heatmap(comparison.where(batch=b), x="N", y="batch", scale=[comparison]) for b in (1, 8)
    )
    panels = kp.facet(kp.heatmap, comparison, by="batch", x="N", y="batch").axes
    assert [blueness(cells(ax)[0]) for ax in (second, *panels[:2])] == [
        pytest.approx(blueness(cells(first)[0]), abs=0.01)
    ] * 3


@pytest.mark.parametrize("chart", [kp.sweep, kp.bars, kp.distribution])
def test_a_hidden_dimension_is_an_error(results, chart):
    with pytest.raises(kp.InputError, match=r"batch varies \(1, 8, 64\) but is not on the figure"):
        chart(results, x="N")


def test_sweep_breaks_at_gaps_and_has_plain_ticks(write):
    ax = kp.sweep(
        kp.read(write("M,K,a_us,b_us\n128,7,20,10\n1024,7,OOM,200\n4096,7,5000,\n")), x="M"
    )
    lines = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
    np.testing.assert_equal([lines["a"], lines["b"]], [[20, np.nan, 5000], [10, 200, np.nan]])
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    for expected in ("4096", "20 µs", "1 ms", "K=7", "1 measurement failed", "noise not measured"):
        assert expected in words(ax)


def test_sweep_bands_hues_and_reference(results):
    ax = kp.sweep(results, x="N", hue="batch", reference="base")
    solid = [line for line in ax.lines if line.get_linestyle() == "-"]
    brightness = [sum(mpl.colors.to_rgb(line.get_color())) for line in solid]
    assert (len(solid), len(ax.lines), len(ax.collections)) == (3, 6, 6)
    assert brightness == sorted(brightness, reverse=True)


def test_panels_share_scales_and_one_legend(results):
    figure = kp.facet(kp.sweep, results, by="batch", x="N")
    assert [ax.get_title() for ax in figure.axes] == ["batch=1", "batch=8", "batch=64"]
    assert len({ax.get_ylim() for ax in figure.axes}) == 1
    assert [[text.get_text() for text in legend.get_texts()] for legend in figure.legends] == [
        ["base", "new"]
    ]
    assert (
        len(
            {
                ax.get_ylim()
                for ax in kp.facet(kp.sweep, results, by="batch", x="N", share=False).axes
            }
        )
        == 3
    )


def test_bars_are_labelled(write):
    ax = kp.bars(kp.read(write("n,a_gbs,b_gbs\n1,100,250\n2,1500,0\n")), x="n")
    assert [text.get_text() for text in ax.texts] == ["100", "1500", "250", "failed"]


def test_distribution_shows_every_sample(results, write):
    assert [
        len(line.get_ydata()) for line in kp.distribution(results.where(batch=1, N=128)).lines
    ] == [20, 20]
    with pytest.raises(kp.InputError, match="no raw samples"):
        kp.distribution(kp.read(write("n,a_us\n1,2\n")))


def test_limits(write):
    many = kp.read(write("M,N,a_us,b_us\n" + "".join(f"{n},{n},2,1\n" for n in range(101))))
    with pytest.raises(kp.InputError, match="10,000 cells"):
        kp.heatmap(kp.compare(many), x="M", y="N")
    with pytest.raises(kp.InputError, match="limit is 64"):
        kp.facet(kp.bars, many, by="M")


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


def assert_legible(figure):
    """No text leaves the page or touches other text."""
    drawn(figure)
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for ax in figure.axes:
        texts += [ax.title, *ax.texts]
        for axis in (axis for axis in (ax.xaxis, ax.yaxis) if axis.get_visible()):
            texts += [axis.label, *axis.get_ticklabels()]
    boxes = [
        (text.get_text(), text.get_window_extent().padded(-2)) for text in texts if text.get_text()
    ]
    for index, (text, box) in enumerate(boxes):
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
        assert not [other for other, theirs in boxes[:index] if box.overlaps(theirs)], text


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
    assert ax.get_title() and ax.has_data() and "Device not recorded" in words(ax)
    assert before == {key: mpl.rcParams[key] for key in before}


def test_the_layout_follows_a_new_title(results):
    ax = kp.sweep(results.where(batch=1), x="N")
    ax.set_title(
        "A title so long that it cannot fit on one line of the page, and must be wrapped onto a second one"
    )
    assert_legible(ax.figure)
    assert "Runtime of" not in words(ax)


def test_timelines_share_one_time_scale(write):
    ax = kp.timeline(
        kp.read_profiles(old=write(trace(), "a.json"), new=write(trace(2), "b.json")), step=1
    )
    spans = [
        [tuple(path.get_extents().intervalx) for path in bars.get_paths()]
        for bars in ax.collections
    ]
    assert spans == [[(0, 10), (110, 120)], [(0, 20), (110, 120)]]
    assert_legible(ax.figure)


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


def test_everyday_matplotlib_edits_work(results):
    ax = kp.sweep(results.where(batch=1, N=[128, 1024]), x="N")
    ax.lines[0].set(color="red", label="vendor")
    ax.set_yscale("log")
    ax.set_title("Mine", loc="left")
    (legend,) = drawn(ax).legends
    assert (legend.legend_handles[0].get_color(), legend.get_texts()[0].get_text()) == (
        "red",
        "vendor",
    )
    assert 1 < ax.get_ylim()[0] < 3.2
    assert "Runtime of" not in words(ax)
    ax.legend()
    assert not drawn(ax).legends


def test_implementations_as_panels_or_groups(results):
    assert (
        kp.facet(kp.sweep, results.where(batch=1), by="impl", x="N").get_suptitle()
        == "Runtime against N"
    )
    assert len(kp.bars(results.where(batch=1, N=128), x="impl").patches) == 2


def test_one_implementation_gives_a_heatmap_of_values(write):
    results = kp.read(write("M,N,gbs,other_gbs\n1,1,10,1\n1,2,1000,1\n"))
    assert [
        label for label, _ in cells(kp.heatmap(results.where(impl="kernel"), x="N", y="M"))
    ] == ["10.0", "1000"]
    with pytest.raises(kp.InputError, match="compare"):
        kp.heatmap(results, x="N", y="M")
