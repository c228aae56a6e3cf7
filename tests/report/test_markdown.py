import re
from pathlib import Path

import cmarkgfm
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelplots as kp
from kernelplots._report.blocks import Bullets, Heading, Paragraph, TableBlock, left_columns
from kernelplots._report.markdown import render_markdown, without_repeats
from support.pages import Page, report
from support.samples import native
from support.timings import RUNTIME_SCRIPT, TWO_TIMES


def link_targets(markdown):
    """Where the links and images lead once GitHub has rendered the text."""
    html = cmarkgfm.github_flavored_markdown_to_html(markdown)
    return re.findall(r'<(?:a href|img src)="([^"]*)"', html)


@pytest.mark.parametrize(
    "name", ["gemm<half>|v1", "@team", "$x_{$", "__init__", "2*M*N", "#12", "a`b", "[red]x[/]"]
)
def test_names_stay_text(cli, write, name):
    path = write(
        native({(n, impl): 9 for n in (name, "other") for impl in ("base", name)}, dims="op")
    )
    page = Page(report(cli, path, "--baseline", "base"))
    assert name in page.text(inside="th")
    assert name in page.text(inside="td")
    assert name not in page.text(outside="code")
    assert name in cli("compare", path, "--baseline", "base").out


@given(st.text("ab1 \\`*_[]()<>|~&@#$!:+-=.\n\x1b", min_size=1, max_size=12))
def test_any_text_survives_markdown(text):
    expected = " ".join(text.replace("\x1b", " ").split())
    for block in (
        Heading(text),
        Paragraph(text),
        Bullets([text]),
        TableBlock(left_columns(text), []),
    ):
        page = Page(render_markdown([block]))
        assert page.text().strip() == expected
        assert set(page.tags) <= {"h3", "p", "ul", "li", "table", "thead", "tr", "th", "code"}


# Addresses in Markdown


@pytest.mark.parametrize(
    "name",
    [
        "https://example.com/kernel",
        "http://example.com",
        "www.example.com",
        "mailto:me@example.com",
        "mailto:me",
    ],
)
def test_a_name_that_looks_like_an_address_is_not_a_link(write, name):
    results = kp.read(write(f"N,impl,time_us\n1,base,10\n1,{name},5\n"))

    markdown = kp.to_markdown(kp.compare(results, baseline="base", candidate=name))

    assert link_targets(markdown) == []
    assert f"`{name}`" in markdown


def test_link_targets_in_a_gallery_are_percent_quoted(cli, write):
    write(RUNTIME_SCRIPT, "exp/plot.py")
    write(TWO_TIMES, "exp/data/run [1] (new).csv")

    assert cli("build", "exp").status == 0

    readme = Path("exp/README.md").read_text()
    assert link_targets(readme) == ["figures/runtime.png", "data/run%20%5B1%5D%20%28new%29.csv"]


def test_image_targets_in_the_top_readme_are_percent_quoted(cli, write):
    write(RUNTIME_SCRIPT, "my exp (2)/plot.py")
    write(TWO_TIMES, "my exp (2)/data/results.csv")
    write(
        "<!-- kernelplots:featured -->\n"
        "<!-- /kernelplots:featured -->\n"
        "<!-- kernelplots:gallery -->\n"
        "<!-- /kernelplots:gallery -->\n",
        "README.md",
    )

    assert cli("build").status == 0

    readme = Path("README.md").read_text()
    assert '<img src="my%20exp%20%282%29/figures/runtime.png"' in readme
    assert '<a href="my%20exp%20%282%29/README.md#runtime">' in readme
    assert "](my%20exp%20%282%29/)" in readme


def test_targets_in_a_report_are_percent_quoted(cli, write):
    write(RUNTIME_SCRIPT, "my exp (2)/plot.py")
    write(TWO_TIMES, "my exp (2)/data/run [1].csv")
    assert cli("build").status == 0

    report = cli("report", "my exp (2)").out

    assert link_targets(report) == [
        "my%20exp%20%282%29/figures/runtime.png",
        "my%20exp%20%282%29/data/run%20%5B1%5D.csv",
    ]


def test_a_table_or_a_caveat_is_given_under_one_figure_only():
    table = "<details>\n<summary>All</summary>\n\n| a |\n\n</details>"
    texts = [f"{table}\n\n- One", f"{table}\n\n- One\n- Two", table, ""]
    assert without_repeats(texts) == [texts[0], "- Two", "Its numbers are given above.", ""]


@pytest.mark.parametrize("slower", [5, 3000])
def test_a_long_report_fits_a_comment_and_says_what_it_cut(cli, write, slower):
    rows = "".join(f"shape_{n},10,{20 if n < slower else 5}\n" for n in range(3000))
    text = report(cli, write("name,base_us,new_us\n" + rows))
    assert 60_000 < len(text.encode()) <= 65_536
    assert "report-full.md" in text
    assert "shape_4" in Page(text).text(inside="td", outside="details")
    assert "Caveats" in text
    assert "shape_2999" in Path("out/report-full.md").read_text()
