from html.parser import HTMLParser
from pathlib import Path

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import kernelplots as kp
from kernelplots._charts.choice import choose_for_comparison
from kernelplots._report.blocks import Bullets, Heading, Paragraph, TableBlock, left_columns
from kernelplots._report.markdown import render_markdown
from samples import RESULTS, grid, native


class Page(HTMLParser):
    """Markdown as GitHub renders it: each piece of text with the tags around it."""

    def __init__(self, markdown):
        super().__init__()
        self.open, self.tags, self.pieces = [], [], []
        self.feed(
            cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)
        )

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.open.append(tag)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, text):
        self.pieces.append((text, set(self.open)))

    def text(self, inside=None, outside=None):
        return "".join(
            text
            for text, tags in self.pieces
            if outside not in tags and (not inside or inside in tags)
        )


def report(cli, *arguments):
    assert cli("compare", *arguments, "--out", "out").status == 0
    return Path("out/report.md").read_text()


def test_the_report_leads_with_the_answer_and_shows_regressions(cli, write):
    text = report(cli, write(grid(lambda batch, n: 0.5 if (batch, n) == (8, 1024) else 2)))
    assert text.startswith(
        "**new is faster than base in 8 of 9 cases and slower in 1: geomean 1.71×"
    )
    page = Page(text)
    assert "slower" in page.text(inside="td", outside="details")
    assert page.text(inside="details").count("faster") == 8
    assert (
        text.index("speedup.png")
        < text.index("Regressions")
        < text.index("<details>")
        < text.index("Set-up")
    )
    assert Image.open("out/speedup.png").width == 1600


def test_the_terminal_gets_the_answer_first_and_no_files(cli, write):
    out = cli("compare", write(grid(lambda *_: 1))).out
    assert out.startswith("new shows no measurable change from base over 9 cases")
    assert "\x1b" not in out
    assert [path.name for path in Path().iterdir()] == ["results.csv"]


def test_each_implementation_gets_its_own_result(cli, write):
    before, after = write(grid(), "a.csv"), write(grid(lambda *_: 3, seed=1), "b.csv")
    found = cli("compare", before, after, "--json").json
    assert {one["value"]: round(one["geomean"], 1) for one in found["groups"]} == {
        "base": 1,
        "new": 2,
    }
    assert "base (after) shows no measurable change" in found["headline"]
    assert cli("compare", before, after, "--where", "IMPL=New", "--json").json[
        "geomean"
    ] == pytest.approx(2, rel=0.01)
    swapped = cli(
        "compare",
        f"pr={after}",
        f"main={before}",
        "--baseline",
        "main",
        "--where",
        "impl=new",
        "--json",
    ).json
    assert (swapped["baseline"], round(swapped["geomean"])) == ("main", 2)


def test_geomeans_by_dtype(cli, write):
    text = RESULTS["flaggems"][0]
    page = Page(
        report(
            cli, write(text + text.replace("float16", "float32").replace("0.005000", "0.020000"))
        )
    )
    table = page.text(inside="td", outside="details").split()
    assert "".join(table).startswith("torch.float164.00×8.00×2.00×200torch.float322.00×")


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ("2,10,5", 0),
        ("2,10,10.2", 0),
        ("2,10,", 0),
        ("2,OOM,OOM", 0),
        ("2,OOM,5", 0),
        ("2,10,20", 1),
        ("2,10,OOM", 1),
    ],
)
def test_the_gate(cli, write, row, status):
    path = write(f"n,base_us,new_us\n1,10,5\n{row}\n")
    assert cli("compare", path, "--fail-on-regression").status == status
    assert cli("compare", path).status == 0


def test_the_gate_fails_when_everything_broke(cli, write):
    done = cli(
        "compare",
        write("n,base_us,new_us\n1,10,OOM\n2,9,0\n"),
        "--fail-on-regression",
        "--json",
        "--out",
        "out",
    )
    assert (done.status, done.json["geomean"], done.json["cases"]) == (1, None, [])


@pytest.mark.parametrize(
    ("dims", "shapes", "chart", "by"),
    [
        ("M", [(1,), (2,), (4,)], "sweep_speedup", []),
        ("M,N", [(1, 1), (2, 2), (4, 4)], "sweep_speedup", []),
        ("M,N", [(1, 9), (2, 3), (4, 7)], "speedups", []),
        ("M,N", [(m, n) for m in (1, 2) for n in (1, 2)], "heatmap", []),
        (
            "M,N,dtype",
            [(m, n, d) for m in (1, 2) for n in (1, 2) for d in ("f16", "f32")],
            "heatmap",
            ["dtype"],
        ),
        ("model", [("llama",), ("qwen",)], "speedups", []),
        ("M,N", [(m, n) for m in range(101) for n in range(101)], "speedups", []),
        (
            "M,N,K",
            [(m, n, k) for m in (1, 2) for n in range(65) for k in range(65)],
            "speedups",
            [],
        ),
    ],
    ids=range(8),
)
def test_the_figure_suits_the_data(write, dims, shapes, chart, by):
    rows = "".join(f"{','.join(map(str, shape))},4,2\n" for shape in shapes)
    choice = choose_for_comparison(kp.compare(kp.read(write(f"{dims},base_us,new_us\n{rows}"))))
    assert (choice.chart.__name__, list(choice.by)) == (chart, by)


@pytest.mark.parametrize("slower", [5, 3000])
def test_a_long_report_fits_a_comment_and_says_what_it_cut(cli, write, slower):
    rows = "".join(f"shape_{n},10,{20 if n < slower else 5}\n" for n in range(3000))
    text = report(cli, write("name,base_us,new_us\n" + rows))
    assert 60_000 < len(text.encode()) <= 65_536
    assert "report-full.md" in text
    assert "shape_4" in Page(text).text(inside="td", outside="details")
    assert "Caveats" in text
    assert "shape_2999" in Path("out/report-full.md").read_text()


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


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--baseline", "nope"], "Choose from: base, new"),
        (["--where", "N=3"], "Choose from: 128, 1024, 8192"),
        (["--where", "N"], "KEY=VALUE"),
        (["--metric", "power"], "from: time"),
        (["--threshold", "nan"], "percentage"),
        (["--tolerance", "1"], "--error"),
        (["absent.csv"], "absent.csv: it cannot be read"),
        (["a.csv", "b.csv"], "3 sides"),
        (["--out", "results.csv/x"], "results.csv"),
    ],
)
def test_bad_arguments(cli, write, flags, message):
    done = cli("compare", write(grid()), *flags)
    assert done.status == 2
    assert message in done.err
