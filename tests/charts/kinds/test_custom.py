from pathlib import Path

import pytest
import seaborn as sns

import kernelplots as kp
from support.drawing import assert_legible, words
from support.samples import grid

SCRIPT = """
import seaborn as sns
import kernelplots as kp

@kp.figure(kp.Source("a.csv"))
def boxes(results):
    results = results.where(batch=1)
    with kp.custom_chart(results, title="Boxes") as ax:
        sns.boxplot(results.to_frame(), x="N", y="value", hue="impl", ax=ax)
    return ax
"""


def strips(results, ax=None):
    with kp.custom_chart(results, title="Costs in $", ax=ax) as ax:
        sns.stripplot(results.to_frame(), x="N", y="value", hue="impl", ax=ax)
    return ax


def test_the_users_chart_gets_captions_and_one_legend(results):
    ax = strips(results.where(batch=1))
    for expected in (r"Costs in \$", "batch=1", "Test GPU", "median of 20 samples"):
        assert expected in words(ax)
    (legend,) = ax.figure.legends
    assert [text.get_text() for text in legend.get_texts()] == ["base", "new"]
    assert ax.get_legend() is None
    assert_legible(ax.figure)


def test_it_works_in_panels(results):
    figure = kp.facet(strips, results, by="batch")
    assert (len(figure.axes), len(figure.legends)) == (3, 1)
    assert_legible(figure)


def test_a_build_writes_its_numbers(cli, write):
    write(SCRIPT, "exp/plot.py")
    write(grid(), "exp/a.csv")
    assert cli("build").status == 0
    assert "| new over base | 1.50× (" in Path("exp/README.md").read_text()


def test_an_argument_without_effect_is_an_error(results):
    chart = kp.custom_chart(kp.compare(results), title="", metric="time")
    with pytest.raises(kp.InputError, match="are for Results"), chart:
        pass
