from pathlib import Path

import pytest

import kernelplots as kp
from kernelplots._outputs import SITE_RECORD, OutputFolder
from support.building import SCRIPT, changed, snapshot
from support.samples import grid

SWEEP = "N,tile,time_us\n1,32,5\n1,64,4\n2,32,6\n2,64,7\n"


def write_site(files):
    OutputFolder(Path("site"), SITE_RECORD).replace(files)


def assert_refused(cli, name, *command):
    before = snapshot()
    done = cli(*command)
    assert (done.status, done.err.split(":")[1].strip()) == (2, name)
    assert not changed(before)


@pytest.mark.parametrize("name", ["report.md", "speedup.png"])
def test_a_file_that_only_looks_like_ours_is_not_replaced(cli, write, name):
    cli("compare", write(grid(lambda *_: 3)), "--out", "elsewhere")
    write(Path("elsewhere", name).read_bytes(), name)
    assert_refused(cli, name, "compare", write(grid()), "--out", ".")


@pytest.mark.parametrize("name", ["report.md", "report.html", "winners.csv", "tuning.svg"])
def test_a_file_that_was_edited_is_neither_replaced_nor_removed(cli, write, name):
    cli("tune", write(SWEEP), "--out", ".", "--html", "--format", "svg")
    write(b"mine\n" + Path(name).read_bytes(), name)
    assert_refused(cli, name, "tune", "results.csv", "--out", ".")


def test_a_read_only_report_is_not_replaced(cli, write):
    cli("compare", write(grid()), "--out", ".")
    Path("report.md").chmod(0o444)
    assert_refused(cli, "report.md", "compare", write(grid(lambda *_: 3)), "--out", ".")


def test_a_link_that_leads_nowhere_is_not_written_through(cli, write):
    Path("report.md").symlink_to("elsewhere.md")
    assert_refused(cli, "report.md", "compare", write(grid()), "--out", ".")


def test_an_input_is_neither_replaced_nor_removed(cli, write):
    cli("tune", write(SWEEP), "--out", ".")
    roles = "--value", "value", "--dim", "N", "--dim", "tile", "--unit", "us"
    assert_refused(
        cli, "winners.csv", "tune", "winners.csv", *roles, "--knob", "tile", "--out", "."
    )
    assert cli("compare", "winners.csv", "winners.csv", *roles, "--out", ".").status == 0
    assert Path("winners.csv").exists() and not Path("tuning.png").exists()


def test_an_earlier_report_is_replaced_whole(cli, write):
    write("Mine", "report-full.md")
    cli("compare", write(grid()), "--out", ".", "--format", "svg")
    write(Path("report.md").read_bytes().replace(b"\n", b"\r\n"), "report.md")
    write(grid(lambda *_: 3))
    before = snapshot()
    assert cli("compare", "results.csv", "--out", ".").status == 0
    assert changed(before) == {"report.md", "speedup.png", "speedup.svg", ".kernelplots-report"}
    assert not Path("speedup.svg").exists()


@pytest.mark.parametrize(
    ("picture", "function"), [("photo", "photo"), ("runtime", "runtime"), ("runtime", "renamed")]
)
def test_a_build_stops_at_a_picture_that_it_did_not_draw(cli, write, built, picture, function):
    name = write(built["exp/figures/speedup.png"] + b"edited", f"exp/figures/{picture}.png")
    write(SCRIPT.replace("def runtime", f"def {function}"), "exp/plot.py")
    write(grid(lambda *_: 3), "exp/data/a.csv")
    assert_refused(cli, name, "build", "--jobs", "1")
    Path(name).unlink()
    assert cli("build", "--jobs", "1").status == 0


def test_a_build_knows_the_pictures_of_both_sides_of_a_merge(cli, write, built):
    write(grid(lambda *_: 3), "exp/data/a.csv")
    cli("build", "--jobs", "1")
    path = "exp/figures/manifest.json"
    sides = built[path], Path(path).read_bytes()
    write(b"<<<<<<< ours\n%s=======\n%s>>>>>>> theirs\n" % sides, path)
    write(built["exp/data/a.csv"], "exp/data/a.csv")
    assert cli("build", "--jobs", "1").status == 0
    assert not changed(built)


def test_a_site_replaces_and_removes_only_what_it_wrote(write):
    write("mine", "site/CNAME")
    write("same", "site/a/data.csv")
    write_site({"index.html": b"1", "old/x.png": b"1", "a/data.csv": b"same"})
    write_site({"index.html": b"2"})
    kept = (".kernelplots-site", "CNAME", "a/data.csv", "index.html")
    assert sorted(snapshot()) == [f"site/{name}" for name in kept]
    assert not Path("site/old").exists() and Path("site/index.html").read_text() == "2"

    before = snapshot()
    with pytest.raises(kp.InputError, match="CNAME"):
        write_site({"index.html": b"3", "CNAME": b"theirs"})
    assert snapshot() == before


def test_the_record_cannot_delete_outside_its_folder(write):
    write_site({"x": b"1"})
    record = Path("site", SITE_RECORD)
    record.write_text(record.read_text().replace(" x", f" ../{write('1', 'x')}"))
    write_site({})
    assert Path("x").exists()
