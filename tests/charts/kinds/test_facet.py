from collections import Counter

import pytest

import kernelplots as kp
from support.drawing import assert_legible, captions, cells, drawn, legend_texts, words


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


def test_implementations_as_panels_or_groups(results):
    assert (
        kp.facet(kp.sweep, results.where(batch=1), by="impl", x="N").get_suptitle()
        == "Runtime by N"
    )
    assert len(kp.bars(results.where(batch=1, N=128), x="impl").patches) == 2


@pytest.mark.parametrize("compares", [True, False])
def test_unshared_heatmaps_have_their_own_colours(write, compares):
    text = "p,m,n,a_us,b_us\n1,1,1,20,10\n1,1,2,10,10\n2,1,1,400,10\n2,1,2,10,10\n"
    results = kp.read(write(text))
    data = kp.compare(results, baseline="a") if compares else results.where(impl="a")

    def first_cells(share):
        figure = kp.facet(kp.heatmap, data, by="p", x="n", y="m", share=share)
        return [ax.collections[0].get_array()[0, 0].tolist() for ax in figure.axes[:2]]

    small, large = first_cells(share=False)
    assert small == pytest.approx(large, abs=0.02)
    small, large = first_cells(share=True)
    assert small != pytest.approx(large, abs=0.02)


@pytest.mark.parametrize(
    ("chart", "options"),
    [(kp.speedups, {}), (kp.heatmap, {"x": "n", "y": "m"}), (kp.sweep_speedup, {"x": "n"})],
)
def test_a_panel_may_hold_only_unmatched_cases(write, chart, options):
    text = "p,m,n,a_us,b_us\n1,1,1,20,10\n1,1,2,20,10\n2,1,1,20,\n2,1,2,20,\n"
    figure = kp.facet(chart, kp.compare(kp.read(write(text)), baseline="a"), by="p", **options)
    figure.canvas.draw()
    assert len(figure.axes[1].get_yticks())


@pytest.mark.parametrize("count", range(2, 18))
def test_no_panel_is_left_alone_on_a_row(write, count):
    text = "batch,N,time_us\n" + "".join(f"{b},{n},{n}\n" for b in range(count) for n in (1, 2))
    figure = kp.facet(kp.sweep, kp.read(write(text)), by="batch", x="N")
    rows = Counter(round(ax.get_position().y0, 3) for ax in figure.axes).values()
    assert min(rows) >= max(2, max(rows) - 1)


def test_rows_line_up_across_panels(write):
    shapes = [(d, m) for d in ("f16", "f32") for m in (1, 2, 4) if (d, m) != ("f16", 2)]
    text = "dtype,M,N,base_us,new_us\n" + "".join(f"{d},{m},1,20,10\n" for d, m in shapes)
    figure = kp.facet(kp.heatmap, kp.compare(kp.read(write(text))), by="dtype", x="N", y="M")
    assert [text for text, _ in cells(figure.axes[0])] == ["2.00", "–", "2.00"]


def test_different_charts_share_one_title_legend_and_footer(results):
    figure = kp.panels(
        lambda ax: kp.heatmap(kp.compare(results), x="N", y="batch", ax=ax),
        lambda ax: kp.sweep(results.where(batch=8), x="N", ax=ax),
    )
    heat, sweep, bar = drawn(figure).axes

    assert heat.bbox.x1 < bar.bbox.x0 < sweep.bbox.x0
    assert heat.bbox.y0 == pytest.approx(sweep.bbox.y0)
    assert figure.get_suptitle() == "new against base"
    assert sweep.get_title() == "Runtime by N, batch=8"
    assert legend_texts(figure) == ["base", "new"]
    assert words(figure).count("Test GPU") == 1
    assert len(captions(figure)[1]) <= 2
    assert_legible(figure)


def test_a_chart_that_ignores_its_axes_is_refused(results):
    with pytest.raises(kp.InputError, match="ax=ax"):
        kp.panels(lambda ax: kp.sweep(results.where(batch=8), x="N"))


def test_two_dimensions_line_up_as_rows_and_columns(write):
    rows = [
        f"{m},{dtype},{n},{n}.5\n" for m in (1, 2, 3) for dtype in ("f16", "f32") for n in (1, 2)
    ]
    results = kp.read(write("M,dtype,N,time_us\n" + "".join(rows)))
    figure = kp.facet(kp.sweep, results, by=["M", "dtype"], x="N")
    figure.draw_without_rendering()
    tops = [round(ax.get_position().y1, 3) for ax in figure.axes]
    assert [tops.count(top) for top in tops] == [2] * 6
