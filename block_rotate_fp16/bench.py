"""Measure a single-buffered rotation against pipelined ones, beside torch and a copy."""

from functools import partial
from pathlib import Path

import torch
from kernels import WIDTH, rotate

import kernelplots as kp

DATA = Path(__file__).parent / "data"


def variants(M: int) -> list[kp.Variant]:
    x = torch.randn((M, WIDTH), dtype=torch.float16, device="cuda")
    rotation = torch.linalg.qr(torch.randn((WIDTH, WIDTH))).Q.half().cuda().contiguous()
    expected = x.float() @ rotation.float()
    kernel = partial(
        rotate, x, rotation, programs=torch.cuda.get_device_properties().multi_processor_count
    )
    variant = partial(kp.Variant, tolerance=2e-3, bytes_moved=2 * x.nbytes)
    return [
        variant("single", partial(kernel, 1), expected),
        *(
            variant("pipelined", partial(kernel, depth), expected, settings={"depth": depth})
            for depth in range(1, 9)
        ),
        variant("torch", lambda: x @ rotation, expected),
        variant("copy", lambda: x.clone(), x.float()),
    ]


if __name__ == "__main__":
    shapes = [{"M": 2**power} for power in range(10, 21)]
    kp.measure(DATA / "rotate.csv", variants, shapes, samples=20, peaks=True)
