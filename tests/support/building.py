"""An experiment to build, and ways to see what a build changed."""

import subprocess
import sys
from pathlib import Path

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


def git(*arguments):
    settings = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(
        ["git", *settings, *arguments], check=True, capture_output=True, text=True
    ).stdout.strip()
