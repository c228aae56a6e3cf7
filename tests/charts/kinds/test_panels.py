import pytest

import kernelplots as kp
from support.drawing import assert_legible, captions, drawn, legend_texts, words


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
