import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

import kernelplots as kp
from samples import ROOT, grid

PACKAGE = ROOT / "common" / "kernelplots"


def test_the_public_names():
    """Removing one breaks a promise, and adding one makes a promise."""
    names = """Breakdown Comparison CudaTimer InputError MaskSource MaskUsage ProfileSource Results Source Timer Variant
    WallTimer accuracy bars breakdown compare distribution facet figure heatmap main mask_usage measure parts read
    read_masks read_profiles record speedups sweep sweep_speedup timeline to_markdown"""
    assert dir(kp) == names.split()
    assert all(callable(getattr(kp, name)) for name in dir(kp))


def imports(part):
    for path in (PACKAGE / part).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in (
                    [node.module or ""]
                    if isinstance(node, ast.ImportFrom)
                    else [one.name for one in node.names]
                ):
                    yield path.name, name.partition(".")[0]


@pytest.mark.parametrize(
    ("part", "barred"),
    [
        ("_model", "_readers _analysis _charts _report _experiments _cli matplotlib click torch"),
        ("_analysis", "_readers _charts _report _experiments _cli matplotlib click torch"),
        ("_readers", "_charts _report _experiments _cli matplotlib click torch"),
        ("_charts", "_readers _report _experiments _cli click torch"),
        ("_report", "_readers _experiments _cli matplotlib click torch"),
        ("_experiments", "_cli matplotlib click torch"),
    ],
)
def test_imports_point_against_the_flow_of_data(part, barred):
    # Results.to_frame and from_frame are the one exception.
    assert {(file, name) for file, name in imports(part) if name in barred.split()} <= {
        ("results.py", "_readers")
    }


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
