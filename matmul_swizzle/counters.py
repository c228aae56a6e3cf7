"""The launches that ../collect_counters.py profiles: row-major against swizzled tile order."""

from collections.abc import Callable
from functools import partial

import torch
from kernels import matmul


def launches() -> dict[str, Callable[[], object]]:
    a = torch.randn((2048, 16384), dtype=torch.float16, device="cuda")
    b = torch.randn((16384, 16384), dtype=torch.float16, device="cuda")
    return {"original": partial(matmul, a, b, 1), "custom": partial(matmul, a, b, 8)}
