"""The launches that ../collect_counters.py profiles: one buffer against a pipeline of four."""

from collections.abc import Callable
from functools import partial

import torch
from kernels import WIDTH, rotate


def launches() -> dict[str, Callable[[], object]]:
    x = torch.randn((2**20, WIDTH), dtype=torch.float16, device="cuda")
    rotation = torch.linalg.qr(torch.randn((WIDTH, WIDTH))).Q.half().cuda().contiguous()
    programs = torch.cuda.get_device_properties().multi_processor_count
    kernel = partial(rotate, x, rotation, programs=programs)
    return {"single": partial(kernel, 1), "pipelined": partial(kernel, 4)}
