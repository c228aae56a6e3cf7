from pathlib import Path

import pytest

FIGURE = """import kernelplots as kp
{top}
@kp.figure(kp.Source("results.csv"))
def runtime(results):
    {inner}
    print("word:", WORD)
    return kp.sweep(results, x="n")
"""


def experiment(write, folder, top="", inner=""):
    write("n,a_us\n1,2\n2,3\n", f"{folder}/results.csv")
    write(FIGURE.format(top=top, inner=inner), f"{folder}/plot.py")


@pytest.mark.parametrize("place", ["top", "inner"])
@pytest.mark.parametrize(
    ("statement", "helper"),
    [
        ("from lib.style import WORD", "all/exp/lib/style.py"),
        ("from style import WORD", "all/style.py"),
        ("from style import WORD", "style.py"),
        ("from shared import WORD", "shared/words.py"),
    ],
)
def test_a_helper_is_imported_and_tracked(cli, write, statement, helper, place):
    Path(".git").mkdir()
    write("from .words import WORD", "shared/__init__.py")
    experiment(write, "all/exp", **{place: statement})
    write("WORD = 'one'", helper)
    assert "word: one" in cli("build", "all").out

    write("WORD = 'unused'", "unrelated.py")
    assert "Drew 0 of 1" in cli("build", "all").out
    write("WORD = 'two'", helper)
    assert "word: two" in cli("build", "all").out


def test_a_helper_found_through_an_added_path_is_tracked(cli, write):
    experiment(write, "exp", top="import sys; sys.path.insert(0, 'tools'); from style import WORD")
    write("WORD = 'one'", "tools/style.py")
    assert "word: one" in cli("build").out
    write("WORD = 'another'", "tools/style.py")
    assert "word: another" in cli("build").out


@pytest.mark.parametrize("is_regular_package", [True, False])
def test_two_experiments_keep_their_own_packages(cli, write, is_regular_package):
    for name in ("first", "second"):
        experiment(write, name, top="from lib.style import WORD")
        write(f"WORD = {name!r}", f"{name}/lib/style.py")
        if is_regular_package:
            write("", f"{name}/lib/__init__.py")
    assert cli("build", "--jobs", "1").out.startswith("word: first\nword: second\n")
