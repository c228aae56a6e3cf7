import pickle
import re
from pathlib import Path

import pytest

import kernelplots as kp
from kernelplots._style import Style, current_style
from support.building import SCRIPT
from support.drawing import captions, is_grey, legend_texts, tick_labels, words

THREE = "shape,torch_us,zeta_us,alpha_us\nwide,9,4,5\nnarrow,19,8,7\n"
LABELS = {"alpha": "W4A4 fused (ours)", "shape": "Layout", "time": "Latency", "wide": "Wide rows"}


def test_labels_reach_figures_tables_and_prose_but_not_names(write):
    results = kp.read(write(THREE))
    with kp.style(labels=LABELS):
        comparison = kp.compare(results, baseline="torch", candidate="alpha")
        shown = words(kp.bars(results, x="shape")), kp.to_markdown(comparison)

    for text in shown:
        assert all(label in text for label in LABELS.values())
        assert "alpha" not in text
    assert comparison.candidate == "alpha"
    assert "alpha" in comparison.headline


def test_labels_reach_names_that_are_made_of_others(write):
    before, after = (
        kp.read(write("N,a_us\n1,2\n", "1.csv")),
        kp.read(write("N,b_us\n1,1\n", "2.csv")),
    )
    comparison = pickle.loads(pickle.dumps(kp.compare(before, after)))
    with kp.style(labels={"b": "Mine", "before": "main"}):
        assert comparison.headline.startswith("Mine (after) is faster than a (main)")


@pytest.mark.parametrize(
    ("declared", "series", "groups"),
    [
        ({}, ["torch", "zeta", "alpha"], ["wide", "narrow"]),
        ({"order": ["alpha", "narrow"]}, ["alpha", "torch", "zeta"], ["narrow", "wide"]),
        ({"labels": {"alpha": "A"}}, ["torch", "zeta", "A"], ["wide", "narrow"]),
        ({"labels": {"alpha": "A", "zeta": "Z"}}, ["torch", "A", "Z"], ["wide", "narrow"]),
    ],
)
def test_the_order_is_the_one_asked_for_or_else_the_files(write, declared, series, groups):
    with kp.style(**declared):
        ax = kp.bars(kp.read(write(THREE)), x="shape")
    assert (legend_texts(ax), tick_labels(ax.xaxis)) == (series, groups)


def test_colours_captions_and_theme(write):
    with kp.style(
        colors={"zeta": "red"}, baselines=["alpha"], subtitle="Mine", footer=False, theme="dark"
    ):
        ax = kp.sweep(kp.read(write(THREE)), x="shape")
    torch, zeta, alpha = (line.get_color() for line in ax.lines)
    assert (is_grey(torch), zeta, is_grey(alpha)) == (False, "#ff0000", True)
    assert captions(ax) == (["Mine"], [])
    assert max(ax.figure.get_facecolor()[:3]) < 0.1


@pytest.mark.parametrize(
    "declared", [{"theme": "blue"}, {"labels": ["a"]}, {"footer": 3}, {"colors": {"zeta": "nope"}}]
)
def test_a_declaration_that_cannot_work_is_refused(write, declared):
    with pytest.raises(kp.InputError), kp.style(**declared):
        kp.sweep(kp.read(write(THREE)), x="shape")


def test_declarations_hold_for_the_repository_the_experiment_or_one_figure(cli, write, built):
    write(
        'import kernelplots as kp\nkp.style(labels={"base": "Stock", "new": "Outer"})',
        "plot_style.py",
    )
    script = SCRIPT.replace("A, B =", 'kp.style(labels={"new": "Ours"})\nA, B =')
    write(
        script.replace(
            "    return kp.heatmap", '    kp.style(labels={"new": "Once"})\n    return kp.heatmap'
        ),
        "exp/plot.py",
    )
    assert cli("build", "--jobs", "1").status == 0
    assert re.findall(r"\| (\w+ over \w+)", Path("exp/README.md").read_text()) == [
        "Once over Stock",
        "Ours over Stock",
    ]

    write("", "plot_style.py")
    assert cli("build", "--jobs", "1").out == "Drew 2 of 2 figures.\n"
    assert current_style() == Style()
