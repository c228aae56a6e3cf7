import ast
import os
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import kernelplots as kp
from support.samples import ROOT, grid

PACKAGE = ROOT / "common" / "kernelplots"


def test_the_public_names():
    """Removing one breaks a promise, and adding one makes a promise."""
    names = """Breakdown Comparison CudaTimer EventTimer GraphTimer History InputError MaskSource MaskUsage ProfileSource ProfilerTimer
    Ranking Results Roofline Source Timer Tuning Variant WallTimer accuracy bars bench bisect breakdown compare custom_chart distribution
    facet figure heatmap history history_map main mask_usage measure metric_bars panels parts rank read read_masks read_profiles record roofline
    roofline_chart speedups style sweep sweep_speedup timeline to_markdown trend tune tuning_chart winner_map workload_chart
    Counters CounterSource counter_chart read_counters Timelines TimelineSource read_timelines colors mark_case mark_line"""
    assert dir(kp) == sorted(names.split())
    assert all(callable(getattr(kp, name)) for name in dir(kp))


#: Each imports only from those before it.
LAYERS = [
    "_git",
    "_wording",
    "_model",
    "_readers",
    "_analysis",
    "_charts",
    "_report",
    "_api",
    "_bench",
    "_experiments",
    "_revisions",
    "_cli",
]
#: The only layers that may import each library.
LIBRARIES = {"matplotlib": {"_charts"}, "click": {"_cli"}, "rich": {"_cli"}, "torch": {"_bench"}}


def imports(layer):
    """(file, package) for each import, where one of our own counts as its layer."""
    for path in (PACKAGE / layer).rglob("*.py"):
        package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
        for node in ast.walk(ast.parse(path.read_text())):
            names = []
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                names = [resolve_name("." * node.level + (node.module or ""), package)]
            for name in names:
                yield path.name, name.removeprefix("kernelplots.").partition(".")[0]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_against_the_flow_of_data(layer):
    # The public names could lead to any layer.
    barred = {"kernelplots", *LAYERS[LAYERS.index(layer) + 1 :]}
    barred |= {library for library, users in LIBRARIES.items() if layer not in users}
    found = list(imports(layer))
    assert found
    assert [(file, name) for file, name in found if name in barred] == []


def test_each_test_file_is_named_after_a_module():
    tests = list((ROOT / "tests").glob("*/**/test_*.py"))
    assert tests
    for test in tests:
        folder = PACKAGE / f"_{test.parent.relative_to(ROOT / 'tests')}"
        module = test.name.removeprefix("test_").replace("init.py", "__init__.py")
        assert (folder / module).exists(), test


def test_colours_are_spelled_only_in_the_theme():
    colour = re.compile(r'"(#[0-9a-fA-F]{6}|white|black)"')
    files = [path.name for path in PACKAGE.rglob("*.py") if colour.search(path.read_text())]
    assert files == ["theme.py"]


def test_the_wheel_works_away_from_the_checkout(write, tmp_path):
    def run(*command, **options):
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    pip = [sys.executable, "-m", "pip", "--quiet"]
    run(
        *pip,
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--wheel-dir",
        "dist",
        ROOT,
    )
    run(*pip, "install", "--no-deps", "--no-index", "--target", "site", *Path("dist").iterdir())
    installed = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    assert run(
        sys.executable, "-c", "import kernelplots; print(kernelplots.__file__)", env=installed
    ).startswith(str(tmp_path))
    assert Path("site/kernelplots/py.typed").exists() and not Path("site/common").exists()
    for arguments in (
        ["compare", write(grid()), "--out", "out"],
        ["new", "exp", "results.csv"],
        ["build", "exp"],
    ):
        run("site/bin/kernelplots", *arguments, env=installed)
    assert "1.50×" in Path("out/report.md").read_text()
    assert "1.50×" in Path("exp/README.md").read_text()
    assert Path("exp/figures/new_vs_base.png").exists()


def test_no_pattern_has_a_possessive_group():
    # Before Python 3.11.5, as on Debian 12, they match wrongly. An atomic group does the same job.
    sources = Path(kp.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if re.search(r"(?<!\\)\)[*+?]\+", path.read_text())] == []
