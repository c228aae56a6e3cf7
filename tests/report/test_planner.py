from matplotlib.colors import to_hex

import kernelplots as kp
from kernelplots._report.folder import drawings_of
from kernelplots._report.planner import ranking_figures
from support.drawing import drawn, tick_labels


def three_way(write, sizes):
    rows = [f"{n},{3 * n},{2 * n},{n}" for n in range(8, 8 * sizes + 1, 8)]
    return kp.rank(kp.read(write("\n".join(["N,slow_us,tiled_us,best_us", *rows]))))


def test_a_ranking_opens_with_the_sweep_and_keeps_its_colours(write):
    drawings = drawings_of(ranking_figures(three_way(write, 4)))
    assert list(drawings) == ["values", "ranking", "winners"]

    (legend,) = drawn(drawings["values"]()).legends
    in_sweep = {
        text.get_text(): to_hex(line.get_color())
        for text, line in zip(legend.get_texts(), legend.legend_handles, strict=True)
    }
    ax = drawings["ranking"]()
    bars = [to_hex(bar.get_facecolor()) for bar in ax.containers[0]]
    assert dict(zip(tick_labels(ax.yaxis), bars, strict=True)) == in_sweep


def test_a_long_sweep_is_not_repeated_as_a_row_for_each_point(write):
    assert list(drawings_of(ranking_figures(three_way(write, 40)))) == ["values", "ranking"]
