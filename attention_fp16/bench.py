"""Profile decode attention, check attention back ends against FP32, and count a kernel's mask
lanes.
"""

import gzip
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import torch
from kernels import causal_softmax
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.profiler import ProfilerActivity, profile, schedule

import kernelplots as kp

DATA = Path(__file__).resolve().parent / "data"
HEAD_DIM, DECODE_HEADS, WARMUP_STEPS = 128, 32, 5
TOLERANCE = 2e-3
BACKENDS = {
    "math": SDPBackend.MATH,
    "flash": SDPBackend.FLASH_ATTENTION,
    "efficient": SDPBackend.EFFICIENT_ATTENTION,
    "cudnn": SDPBackend.CUDNN_ATTENTION,
}
SIZES = {"small": (1, 4, 128), "medium": (2, 8, 512), "large": (2, 16, 2048)}


def attend(backend: str, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
    with sdpa_kernel(BACKENDS[backend]):
        return torch.nn.functional.scaled_dot_product_attention(q, k, v)


def reference(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
    return torch.softmax(q.float() @ k.float().mT / HEAD_DIM**0.5, dim=-1) @ v.float()


def random_heads(device: str, batch: int, heads: int, *lengths: int) -> list[torch.Tensor]:
    return [
        torch.randn((batch, heads, length, HEAD_DIM), device=device).half() for length in lengths
    ]


def backends(
    size: str, batch: int, heads: int, seq_len: int, device: str, names: list[str]
) -> list[kp.Variant]:
    qkv = random_heads(device, batch, heads, seq_len, seq_len, seq_len)
    expected = reference(*qkv)
    return [kp.Variant(name, partial(attend, name, *qkv), expected, TOLERANCE) for name in names]


def profile_decode(
    batch: int, context: int, steps: int, before_step: Callable[[], object]
) -> profile:
    """One query over a long context. The profiler discards the warm-up steps."""
    qkv = random_heads("cuda", batch, DECODE_HEADS, 1, context, context)
    expected = reference(*qkv)
    torch.testing.assert_close(
        attend("flash", *qkv).float(), expected, rtol=0, atol=TOLERANCE * expected.abs().max()
    )
    plan = schedule(wait=0, warmup=WARMUP_STEPS, active=steps, repeat=1)
    with profile(
        activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA], schedule=plan
    ) as profiler:
        for _ in range(WARMUP_STEPS + steps):
            before_step()
            attend("flash", *qkv)
            torch.cuda.synchronize()
            profiler.step()
    return profiler


def decode_rows() -> Iterator[dict[str, object]]:
    filler = torch.empty(256 * 2**20, dtype=torch.int8, device="cuda")
    for batch in (1, 2, 4):
        for context in (2**power for power in range(9, 16)):
            events = profile_decode(batch, context, steps=20, before_step=filler.zero_).events()
            for part, kernel in {
                "main": "splitkv_kernel",
                "reduce": "splitkv_combine_kernel",
            }.items():
                for trial, event in enumerate(event for event in events if kernel in event.name):
                    time_us = f"{event.time_range.elapsed_us():.3f}"
                    yield {
                        "batch": batch,
                        "context": context,
                        "impl": part,
                        "trial": trial,
                        "time_us": time_us,
                    }


def save_trace(context: int) -> None:
    profiler = profile_decode(1, context, steps=3, before_step=lambda: None)
    # The trace records the name it was exported under, so that name is kept free of this machine's
    # folders.
    with tempfile.TemporaryDirectory(dir=DATA) as scratch, chdir(scratch):
        profiler.export_chrome_trace("trace.json")
        Path("trace.gz").write_bytes(gzip.compress(Path("trace.json").read_bytes(), mtime=0))
        Path("trace.gz").replace(DATA / f"decode_{context}.json.gz")


def mask_rows() -> Iterator[dict[str, object]]:
    for seq_len in (100, 128, 200, 256, 520, 1000, 1024, 2048):
        scores = torch.randn((seq_len, seq_len), dtype=torch.float16, device="cuda")
        hidden = torch.ones_like(scores, dtype=torch.bool).triu(1)
        expected = scores.float().masked_fill(hidden, -torch.inf).softmax(dim=1)
        for block in (32, 64, 128, 256, 512):
            out, lanes = causal_softmax(scores, block)
            torch.testing.assert_close(out.float(), expected, rtol=TOLERANCE, atol=1e-6)
            for op, (true, total) in lanes.items():
                yield {
                    "seq_len": seq_len,
                    "block": block,
                    "op": op,
                    "true_lanes": true,
                    "total_lanes": total,
                }


if __name__ == "__main__":
    gpu = kp.CudaTimer().describe()
    sizes = [
        {"size": size, "batch": b, "heads": h, "seq_len": n} for size, (b, h, n) in SIZES.items()
    ]
    kp.measure(
        DATA / "backends_gpu.csv",
        partial(backends, device="cuda", names=list(BACKENDS)),
        sizes,
        memory=True,
    )
    on_cpu = partial(backends, device="cpu", names=["math", "flash"])
    kp.measure(DATA / "backends_cpu.csv", on_cpu, sizes, timer=kp.WallTimer())
    kp.record(DATA / "masks.csv", mask_rows(), {"device": gpu["device"]})
    kp.record(DATA / "decode.csv", decode_rows(), {**gpu, "timer": "PyTorch profiler"})
    for context in (8192, 32768):
        save_trace(context)
