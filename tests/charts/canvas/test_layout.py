import kernelplots as kp
from support.drawing import assert_legible, drawn, words


def test_the_layout_follows_a_new_title(results):
    ax = kp.sweep(results.where(batch=1), x="N")
    ax.set_title(
        "A title so long that it cannot fit on one line of the page, and must be wrapped onto a second one"
    )
    assert_legible(ax.figure)
    assert "Runtime of" not in words(ax)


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
