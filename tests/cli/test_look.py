from pathlib import Path

import pytest
from PIL import Image

from support.building import SCRIPT, changed
from support.samples import grid


def test_the_flags_reach_the_figure_and_the_report(cli, write):
    flags = [
        "--title",
        "Softmax",
        "--label",
        "NEW=ours (TP=4)",
        "--label",
        "batch=1=single",
        "--theme",
        "dark",
    ]
    formats = ["--format", "svg", "--format", "pdf"]
    for _ in range(2):
        answer = cli("compare", write(grid()), "--out", "out", "--json", *flags, *formats).json

    svg, report = Path("out/speedup.svg").read_text(), Path("out/report.md").read_text()
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == [
        "report.md",
        "speedup.pdf",
        "speedup.svg",
    ]
    assert all(text in svg for text in (">Softmax<", ">single<", "ours (TP=4) faster", "#0d1117"))
    assert "](speedup.svg)" in report and "](speedup.pdf)" in report and "| single |" in report
    assert (answer["candidate"], answer["headline"][:11]) == ("new", "ours (TP=4)")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--label", "nwe=x"], "not in the data"),
        (["--label", "new"], "NAME=TEXT"),
        (["--theme", "dark"], "needs --out"),
    ],
)
def test_a_flag_without_effect_is_refused(cli, write, flags, message):
    done = cli("compare", write(grid()), *flags)
    assert (done.status, message in done.err) == (2, True)


def test_a_build_keeps_other_formats_up_to_date(cli, write, built):
    assert cli("build", "--format", "svg", "--jobs", "1").status == 0
    assert cli("build", "--check").status == 0

    write(grid(lambda *_: 3), "exp/data/a.csv")
    assert cli("build").out.startswith("Drew 1 of 2")
    assert ">3.00<" in Path("exp/figures/speedup.svg").read_text()

    write(SCRIPT.replace("@kp.figure(B)", ""), "exp/plot.py")
    cli("build")
    assert not list(Path("exp/figures").glob("runtime.*"))


def test_a_dark_build_is_undone_by_a_plain_one(cli, built):
    cli("build", "--theme", "dark", "--label", "new=Ours", "--jobs", "1")
    assert Image.open("exp/figures/speedup.png").getpixel((0, 0)) == (13, 17, 23)
    assert "Ours over base" in Path("exp/README.md").read_text()
    cli("build", "--jobs", "1")
    assert changed(built) == set()


def test_a_report_in_another_look_is_drawn_anew(cli, built):
    done = cli("report", "exp", "--out", "out", "--format", "svg", "--label", "new=Ours")
    assert "](exp_speedup.svg)" in done.out and "Ours over base" in done.out
    assert "Ours faster" in Path("out/exp_speedup.svg").read_text()


def test_a_figure_that_cannot_be_drawn_is_not_left_out_in_silence(cli, write):
    rows = "".join(f"case{n},1,2\n" for n in range(300))
    done = cli("masks", write(f"name,true_lanes,total_lanes\n{rows}"), "--out", "out")
    assert done.status == 0
    assert "figure was not drawn" in done.err
    assert "figure was not drawn" in Path("out/report.md").read_text()
