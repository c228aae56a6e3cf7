from pathlib import Path

import pytest

from kernelplots._report.own_files import SIGNATURE
from support.building import SCRIPT, changed, snapshot
from support.samples import grid


@pytest.mark.parametrize("name", ["report.md", "speedup.png"])
def test_a_file_of_the_users_is_not_replaced(cli, write, name):
    write(grid())
    write("**Mine**\n\n### Set-up\n\n- My GPU\n", name)
    before = snapshot()
    done = cli("compare", "results.csv", "--out", ".")
    assert (done.status, done.err.split(":")[1].strip()) == (2, name)
    assert not changed(before)


def test_an_input_is_not_replaced_though_it_is_signed(cli, write):
    text = "| n | a_us | b_us |\n|---|---|---|\n| 1 | 20 | 10 |\n" + SIGNATURE
    done = cli("compare", write(text, "report.md"), "--out", ".")
    assert "it is an input" in done.err
    assert Path("report.md").read_text() == text


@pytest.mark.parametrize("signature", [SIGNATURE, ""])
def test_an_earlier_report_is_replaced(cli, write, signature):
    write("Mine", "report-full.md")
    cli("compare", write(grid()), "--out", ".")
    write(Path("report.md").read_text().removesuffix(SIGNATURE) + signature, "report.md")
    write(grid(lambda *_: 3))
    before = snapshot()
    assert cli("compare", "results.csv", "--out", ".").status == 0
    assert changed(before) == {"report.md", "speedup.png"}


def test_a_build_keeps_a_picture_that_it_did_not_draw(cli, write, built):
    write("A photo", "exp/figures/photo.png")
    write(SCRIPT.replace("def runtime", "def photo"), "exp/plot.py")
    assert "photo.png: it is in the way" in cli("build", "--jobs", "1").err
    assert Path("exp/figures/photo.png").read_text() == "A photo"
