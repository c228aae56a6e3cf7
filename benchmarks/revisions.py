"""Prove `bench --base` and `bisect` on a CUDA GPU, with Triton commits in a scratch repository.

Usage: python benchmarks/revisions.py unchanged|changed|bisect [MINUTES]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import kernelplots as kp

KERNEL = """
import torch, triton, triton.language as tl

@triton.jit
def _iterate(x, out, n, STEPS: tl.constexpr):
    at = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    value = tl.load(x + at, mask=at < n)
    for _ in range(STEPS):
        value = tl.cos(value)
    tl.store(out + at, value, mask=at < n)

def fixed_point(x):
    out = torch.empty_like(x)
    _iterate[(triton.cdiv(x.numel(), 1024),)](x, out, x.numel(), {steps})
    return out
# {remark}
"""
SCRIPT = """
import torch, kernelplots as kp
from kernel import fixed_point

def variants(N):
    x = torch.rand(N, device="cuda")
    return [kp.Variant("triton", lambda: fixed_point(x), torch.full_like(x, 0.7390851), 1e-4)]

kp.measure("results.csv", variants, [{"N": 2**17 * size} for size in range(1, 21)], samples=20)
"""
#: The kernel is bound by these steps, so two more are about 3%.
STEPS, MORE_STEPS = 64, 66
COMMITS, GUILTY = 16, 11


def commit(steps: int, remark: str) -> str:
    Path("kernel.py").write_text(KERNEL.format(steps=steps, remark=remark))
    git = ["git", "-c", "user.name=kernelplots", "-c", "user.email=kernelplots@example.com"]
    subprocess.run([*git, "add", "."], check=True)
    subprocess.run([*git, "commit", "--quiet", "-m", remark], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def prove(what: str, minutes: float) -> None:
    subprocess.run(["git", "init", "--quiet"], check=True)
    Path("bench.py").write_text(SCRIPT)
    start = commit(STEPS, "Start")
    if what != "bisect":
        commit(STEPS if what == "unchanged" else MORE_STEPS, what)
        comparison = kp.bench("bench.py", base=start, minutes=minutes)
        print(comparison.headline, comparison.counts, comparison.passes(), sep="\n")
        return

    numbers = range(1, COMMITS + 1)
    hashes = [commit(STEPS if at < GUILTY else MORE_STEPS, f"Change {at}") for at in numbers]
    found = kp.bisect("bench.py", good=start, minutes=minutes)
    print(found.headline, "Right." if found.commit == hashes[GUILTY - 1] else "Wrong.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        prove(sys.argv[1], float(sys.argv[2]) if sys.argv[2:] else 2)
