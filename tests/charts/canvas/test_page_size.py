import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import kernelplots as kp
from support.drawing import assert_legible, cells, drawn, legend_texts, tick_labels, words
from support.samples import grid

CHARTS = {
    "heatmap": lambda results: kp.heatmap(kp.compare(results), x="N", y="batch"),
    "sweep_speedup": lambda results: kp.sweep_speedup(kp.compare(results).where(batch=1), x="N"),
    "facet": lambda results: kp.facet(kp.sweep, results, by="batch", x="N"),
    "speedups": lambda results: kp.speedups(kp.compare(results)),
    "bars": lambda results: kp.bars(results.where(batch=1), x="N"),
}
STYLES = [
    *({"size": size} for size in ("phone", "column", "page", "slide")),
    {"font_size": 16, "font": "serif"},
    {"legend": "outside"},
    {"legend": "ends"},
]


@pytest.fixture
def results(write):
    return kp.read(write(grid()))


@pytest.mark.parametrize("style", STYLES, ids=str)
@pytest.mark.parametrize("chart", CHARTS)
def test_nothing_collides_even_when_drawn_after_the_style_has_ended(results, chart, style):
    with kp.style(**style):
        figure = CHARTS[chart](results).figure
    assert_legible(figure)


@pytest.mark.parametrize("chart", CHARTS)
def test_a_column_has_its_true_width_and_no_text_under_six_points(results, chart):
    with kp.style(size="column", font="serif"):
        figure = CHARTS[chart](results).figure
    texts = [text for text in drawn(figure).findobj(Text) if text.get_text()]
    assert figure.get_figwidth() == 3.3
    assert min(text.get_fontsize() for text in texts) >= 5.999
    assert {text.get_fontname() for text in texts} == {"DejaVu Serif"}


def test_on_a_phone_charts_stack_and_a_wide_heatmap_turns(results, write):
    wide = kp.compare(kp.read(write(grid(lengths=[2**power for power in range(12)]), "wide.csv")))
    with kp.style(size="phone"):
        upper, lower = drawn(CHARTS["sweep_speedup"](results)).axes
        ax = kp.heatmap(wide, x="N", y="batch")
    assert lower.bbox.y1 < upper.bbox.y0
    assert (tick_labels(ax.xaxis), len(cells(ax))) == (["1", "8", "64"], 36)


def test_names_at_the_ends_replace_the_legend(results):
    with kp.style(legend="ends"):
        ax = kp.sweep(results.where(batch=1), x="N")
    assert not drawn(ax).legends
    assert {text.get_text() for text in ax.texts} == {"base", "new"}


def test_a_legend_that_the_user_puts_outside_is_not_cut_off(results):
    ax = kp.sweep(results.where(batch=1), x="N")
    legend = ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    assert legend.get_window_extent(drawn(ax).canvas.get_renderer()).x1 <= ax.figure.bbox.x1


def test_an_axis_from_zero_and_panels_in_a_given_order(results):
    with kp.style(from_zero=True, order=["batch=64"]):
        figure = CHARTS["facet"](results)
    assert [ax.get_title() for ax in figure.axes] == ["batch=64", "batch=1", "batch=8"]
    assert (figure.axes[0].get_yscale(), figure.axes[0].get_ylim()[0]) == ("linear", 0)


def test_charts_on_the_users_subplots_share_their_text(results):
    figure = Figure(figsize=(8, 4))
    for ax, batch in zip(figure.subplots(1, 2), (1, 8), strict=True):
        kp.sweep(results.where(batch=batch), x="N", ax=ax)
    assert [ax.get_title() for ax in figure.axes] == ["batch=1", "batch=8"]
    assert legend_texts(figure) == ["base", "new"]
    assert words(figure).count("Median of 20 samples") == 1


@pytest.mark.parametrize(
    "style", [{"font": "No Such"}, {"colormap": "nope"}, {"size": "column", "font_size": 20}]
)
def test_a_style_that_cannot_be_drawn_is_refused(results, style):
    with pytest.raises(kp.InputError), kp.style(**style):
        CHARTS["heatmap"](results)
