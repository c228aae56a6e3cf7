import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from samples import PROFILES, RESULTS, grid

SCRIPT = '''"""Two files."""
import kernelplots as kp

A, B = kp.Source("data/a.csv"), kp.Source("data/b.csv")

@kp.figure(A, featured=True)
def speedup(results):
    """Costs 2*M*N, as `@team` knows."""
    return kp.heatmap(kp.compare(results), x="N", y="batch")

@kp.figure(B)
def runtime(results):
    return kp.sweep(results.where(batch=1), x="N")

if __name__ == "__main__":
    kp.main()
'''
TOP = (
    "Intro\r\n<!-- kernelplots:gallery -->\r\nold\r\n<!-- /kernelplots:gallery -->\r\nOutro \udcff"
)


@pytest.fixture
def built(cli, write):
    write(SCRIPT, "exp/plot.py")
    write(grid(), "exp/data/a.csv")
    write(grid(seed=1), "exp/data/b.csv")
    write(TOP.encode(errors="surrogateescape"), "README.md")
    assert cli("build", "--jobs", "1").out == "Drew 2 of 2 figures.\n"
    return snapshot()


def snapshot():
    return {
        str(path): path.read_bytes()
        for path in Path().rglob("*")
        if path.is_file() and ".git" not in path.parts
    }


def changed(before):
    after = snapshot()
    return {name for name in before | after if before.get(name) != after.get(name)}


def python(*arguments, **options):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, timeout=120, **options
    )


def test_the_gallery_is_computed_and_leaves_the_rest_alone(built):
    top = built["README.md"]
    assert top.startswith(b"Intro\r\n") and top.endswith(b"\r\nOutro \xff") and b"\nold" not in top
    assert top.count(b"\n") == top.count(b"\r\n")
    for expected in (
        "](exp/figures/speedup.png)",
        "](exp/data/a.csv)",
        "| new over base | 1.50× (",
        "| 9 | 0 | 0 |",
        "Costs `2*M*N`, as `@team` knows.",
    ):
        assert expected in top.decode(errors="replace")
    assert "| 3 | 0 | 0 |" in built["exp/README.md"].decode()
    image = Image.open("exp/figures/speedup.png")
    assert (image.width, image.mode, image.getpixel((0, 0))) == (1600, "RGB", (255, 255, 255))


def test_only_what_is_stale_is_redrawn(cli, write, built):
    os.utime("exp/data/a.csv", (2**31, 2**31))
    assert cli("build").out.startswith("Drew 0 of 2")
    write(grid(lambda *_: 3), "exp/data/b.csv")
    assert cli("build").out.startswith("Drew 1 of 2")
    assert changed(built) == {
        "README.md",
        "exp/README.md",
        "exp/data/b.csv",
        "exp/figures/runtime.png",
        "exp/figures/manifest.json",
    }


def test_an_idle_build_loads_no_numerical_library(built):
    script = "import sys; from kernelplots._cli import run; run(['build']); print({'numpy', 'matplotlib'} & set(sys.modules))"
    assert python("-c", script).stdout.endswith("set()\n")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_rebuilding_is_identical_under_any_matplotlibrc(write, built, method):
    shutil.rmtree("exp/figures")
    write(
        "font.size: 30\nfont.family: serif\nfigure.dpi: 50\nsavefig.bbox: tight\ntext.usetex: True\naxes.grid: True\n",
        "matplotlibrc",
    )
    script = f"import multiprocessing as m, kernelplots._cli as c; m.set_start_method({method!r}); c.main()"
    assert python("-c", script, "build", "--jobs", "2").returncode == 0
    assert changed(built) == {"matplotlibrc"}


def test_the_script_draws_its_own_folder(built):
    Path("exp/figures/runtime.png").unlink()
    assert python("plot.py", cwd="exp").stdout.startswith("Drew 1 of 2")
    assert not changed(built)


def test_a_broken_file_keeps_its_figures_and_lets_the_others_finish(cli, write, built):
    write(grid() + "1,2", "exp/data/a.csv")
    write(grid(lambda *_: 3), "exp/data/b.csv")
    done = cli("build")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "exp/data/a.csv, line 362: the last row is truncated" in done.err
    assert {name for name in changed(built) if name.endswith(".png")} == {"exp/figures/runtime.png"}
    assert "figures/speedup.png" in Path("exp/README.md").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('x="N", y', "x=N, y", "plot.py, line 9: NameError"),
        (".where(batch=1)", "", "plot.py, line 13: exp/data/b.csv: batch varies"),
        ("return kp.sweep", "kp.sweep", "Return the chart"),
        ("def runtime", "def speedup", "Rename the function"),
        ("def runtime", "def run time", "plot.py, line 12: SyntaxError"),
        ("data/b.csv", "data/c.csv", "c.csv: no such file"),
    ],
)
def test_faults_in_a_script(cli, write, built, old, new, message):
    write(SCRIPT.replace(old, new), "exp/plot.py")
    done = cli("build", "--jobs", "1")
    assert done.status == 2
    assert message in done.err
    assert not any(name.endswith(".png") for name in changed(built))


@pytest.mark.parametrize(
    ("name", "old", "new", "status"),
    [
        ("exp/data/a.csv", b"\n", b"\r\n", 0),
        ("exp/figures/manifest.json", b'"renderer": "', b'"renderer": "other', 0),
        ("exp/data/a.csv", b"new,0,", b"new,0,1", 1),
        ("exp/plot.py", b'x="N", y="batch"', b'y="N", x="batch"', 1),
        ("exp/figures/speedup.png", b"IEND", b"iend", 1),
        ("exp/README.md", b"1.50", b"2.50", 1),
        ("README.md", b"1.50", b"2.50", 1),
        ("exp/README.md", b"<!-- /kernelplots:gallery -->", b"", 2),
    ],
)
def test_check_writes_nothing_and_notices_changes(cli, write, built, name, old, new, status):
    assert old in built[name]
    write(built[name].replace(old, new), name)
    assert cli("build", "--check", "--jobs", "1").status == status
    assert changed(built) == {name}


def test_check_recomputes_text_that_was_edited_everywhere(cli, write, built):
    for name in ("README.md", "exp/README.md", "exp/figures/manifest.json"):
        write(built[name].replace(b"1.50", b"2.50"), name)
    assert cli("build", "--check", "--jobs", "1").status == 1


def test_a_removed_figure_takes_only_its_own_picture(cli, write, built):
    write("mine", "exp/figures/photo.png")
    write(SCRIPT.replace("@kp.figure(B)", ""), "exp/plot.py")
    cli("build")
    assert sorted(path.name for path in Path("exp/figures").iterdir()) == [
        "manifest.json",
        "photo.png",
        "speedup.png",
    ]


def test_an_implementation_keeps_its_colour(cli, write):
    write("n,a_us,b_us\n1,2,3\n2,3,4\n", "exp/one.csv")
    write("n,b_us\n1,2\n2,3\n", "exp/two.csv")
    figure = '@kp.figure(kp.Source("{0}.csv"))\ndef {0}(r):\n ax = kp.sweep(r, x="n")\n print(ax.lines[-1].get_color())\n return ax\n'
    write("import kernelplots as kp\n" + figure.format("one") + figure.format("two"), "exp/plot.py")
    first, second = cli("build", "--jobs", "1").out.split()[:2]
    assert first == second


def test_a_version_1_folder_opens(cli, write):
    write(SCRIPT.replace("@kp.figure(B)", ""), "exp/plot.py")
    write(grid(), "exp/data/a.csv")
    write(
        '{"format_version": 1, "device": "Old GPU", "software": {"torch": "2.11"}, "commit": null}',
        "exp/data/a.meta.json",
    )
    entry = '{"caption": "", "featured": false, "data": [], "devices": [], "text": "", "inputs": "", "renderer": "", "png": ""}'
    write(
        f'{{"format_version": 1, "summary": "", "impls": {{}}, "figures": {{"speedup": {entry}}}}}',
        "exp/figures/manifest.json",
    )
    assert cli("build").status == 0
    assert "(Old GPU)" in Path("exp/README.md").read_text()


@pytest.mark.parametrize(
    ("target", "sent", "status"),
    [("group", signal.SIGINT, 130), ("parent", signal.SIGTERM, 130), ("worker", signal.SIGKILL, 2)],
)
def test_an_interrupted_build_ends_and_leaves_whole_files(
    write, built, tmp_path_factory, target, sent, status
):
    flag = tmp_path_factory.mktemp("flag") / "pid"
    stall = f"import os, time, pathlib; pathlib.Path({str(flag)!r}).write_text(str(os.getpid())); time.sleep(300); return kp.sweep"
    write(SCRIPT.replace("return kp.sweep", stall), "exp/plot.py")
    script = "import signal, kernelplots._cli as c; signal.signal(signal.SIGINT, signal.default_int_handler); c.main()"
    command = [sys.executable, "-c", script, "build", "--jobs", "2"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        while process.poll() is None and not (flag.exists() and flag.read_text()):
            time.sleep(0.05)
        os.kill(
            {"group": -process.pid, "parent": process.pid, "worker": int(flag.read_text())}[target],
            sent,
        )
        # The pipe closes only when every worker has gone too.
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in errors) == (status, False)
    assert changed(built) <= {"exp/plot.py", "exp/figures/manifest.json"}


@pytest.mark.parametrize("name", [*RESULTS, "cuda trace"])
def test_new_makes_an_experiment_that_builds(cli, write, name):
    text, *sides = RESULTS.get(name) or [PROFILES[name]]
    flags = [
        word for pair in zip(("--baseline", "--candidate"), sides, strict=False) for word in pair
    ]
    assert cli("new", "exp", write(text, "my [1] file.txt"), *flags).status == 0
    assert Path("exp/data/my [1] file.txt").read_text() == text
    assert cli("build", "--jobs", "1").err == ""
    assert ("4.00×" if sides else "75%") in Path("exp/README.md").read_text()


def test_new_never_overwrites_and_never_writes_code_from_data(cli, write):
    path = write('n,impl,time_us\n1,base,2\n1,"x""""""+exit(9)+""""""\\",1\n')
    assert cli("new", "exp", path).status == 0
    assert cli("build", "--jobs", "1").status == 0
    before = snapshot()
    assert "nothing is ever overwritten" in cli("new", "exp", path).err
    assert cli("new", "other", write("junk", "junk.csv")).status == 2
    assert changed(before) == {"junk.csv"}


def git(*arguments):
    settings = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(
        ["git", *settings, *arguments], check=True, capture_output=True, text=True
    ).stdout.strip()


@pytest.fixture
def committed(built):
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Start")
    return git("rev-parse", "HEAD")


@pytest.mark.parametrize(
    "remote", ["git@github.com:own/re.po.git", "https://user:secret@github.com/own/re.po"]
)
def test_report_pins_images_and_warns_until_they_are_committed(cli, write, committed, remote):
    assert "no GitHub remote" in cli("report", "exp").err
    git("remote", "add", "origin", remote)
    done = cli("report", "exp")
    assert (
        f"(https://github.com/own/re.po/blob/{committed}/exp/figures/speedup.png?raw=true)"
        in done.out
    )
    assert "not committed" not in done.err
    write(grid(lambda *_: 3), "exp/data/a.csv")
    assert "does not match the data" in cli("report", "exp").err
    cli("build")
    assert "1 image not committed (speedup.png)" in cli("report", "exp").err


def test_report_compares_with_a_revision(cli, write, committed):
    write(grid(lambda *_: 0.75), "exp/data/a.csv")
    out = cli("report", "exp", "--base", "main", "--out", "out").out
    assert "new (this change) is slower than main in all 9 cases: geomean 0.50×" in out
    assert "the same data as in main: data/b.csv" in out
    assert len(list(Path("out").glob("*.png"))) == 2
    assert "no revision" in cli("report", "exp", "--base", "nope").err


def test_report_shows_changed_profiles(cli, write, built):
    write(PROFILES["rocprof stats"], "exp/p.csv")
    write(
        SCRIPT
        + '\n@kp.figure(kp.ProfileSource("p.csv"))\ndef parts(p):\n    return kp.breakdown(p)\n',
        "exp/plot.py",
    )
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Start")
    write(PROFILES["rocprof stats"].replace("30000", "90000"), "exp/p.csv")
    out = cli("report", "exp", "--base", "main").out
    assert out.index("is 40.0 µs") < out.index("is 100 µs")


def figures_of_new(cli, *files):
    assert cli("new", "exp", *files).status == 0
    assert cli("build", "--jobs", "1").err == ""
    return {path.stem for path in Path("exp/figures").glob("*.png")}


def test_another_block_dim_can_be_dropped_in(cli, write):
    text = "batch,N,duration_us\n" + "".join(
        f"{b},{n},{b * n}\n" for b in (1, 2) for n in (8, 16, 32)
    )
    names = figures_of_new(cli, write(text, "fht_bd20.csv"), write(text, "fht_bd24.csv"))
    assert names == {
        "block_dim_24_vs_block_dim_20",
        "runtime",
        "runtime_heatmap_bd20",
        "runtime_heatmap_bd24",
    }
    before = snapshot()
    write(text, "exp/data/fht_bd32.csv")
    assert cli("build", "--jobs", "1").status == 0
    assert "exp/figures/runtime.png" in changed(before)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n,op,true_lanes,total_lanes\n1,load,1,2\n", {"mask_usage"}),
        (
            "n,impl,fwd_ms,bwd_ms\n1,torch,2,4\n1,my,1,2\n",
            {"my_vs_torch_fwd_time", "my_vs_torch_bwd_time", "fwd_runtime", "bwd_runtime"},
        ),
        (
            "n,torch_fwd_us,torch_bwd_us,my_fwd_us,my_bwd_us\n1,2,4,1,2\n",
            {"my_fwd_vs_torch_fwd", "my_bwd_vs_torch_bwd", "runtime"},
        ),
        (
            "n,b_us,a_us,speedup_vs_a,error,tolerance\n1,1,2,2,0.1,1\n",
            {"b_vs_a", "runtime", "accuracy"},
        ),
        ("n,us_old,us_pa,us_pa_kernel\n1,9,5,4\n", {"breakdown", "pa_vs_old", "runtime"}),
        (
            "bench,a,b,time_us\nx,1,,5\nx,2,,6\nz,1,,5\n"
            + "".join(f"y,,{n},{n}\n" for n in range(1, 40)),
            {"runtime_x", "runtime_y"},
        ),
    ],
    ids=range(6),
)
def test_new_picks_figures_that_make_sense(cli, write, text, expected):
    assert figures_of_new(cli, write(text)) == expected
