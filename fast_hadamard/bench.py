"""Measure the Hadamard transform, alone and fused with quantization."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import torch
from kernels import Quantized, dequantize, quantize, torch_quantize, transform

import kernelplots as kp

DATA = Path(__file__).parent / "data"
BATCHES = (1, 5, 8, 10, 16, 20, 32, 40, 64, 128, 256, 512, 1024)
LENGTHS = tuple(2**power for power in range(7, 15))
FP16_TOLERANCE = 2e-3


@cache
def hadamard_matrix(n: int) -> torch.Tensor:
    matrix = torch.ones((1, 1), device="cuda")
    while len(matrix) < n:
        matrix = torch.cat(
            [torch.cat([matrix, matrix], dim=1), torch.cat([matrix, -matrix], dim=1)]
        )
    return matrix / n**0.5


def inputs(batch: int, n: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Random rows and their FP32 transform."""
    x = torch.randn((batch, n), dtype=torch.float16, device="cuda")
    return x, x.float() @ hadamard_matrix(n)


def transforms(batch: int, N: int, dense: bool = True) -> list[kp.Variant]:
    x, expected = inputs(batch, N)
    matrix = hadamard_matrix(N).half()
    variant = partial(kp.Variant, tolerance=FP16_TOLERANCE, bytes_moved=2 * x.nbytes)
    return [
        variant("butterfly", lambda: transform(x), expected),
        variant("copy", lambda: x.clone(), x.float()),
        *([variant("dense", lambda: x @ matrix, expected)] if dense else []),
    ]


def launch_settings(batch: int, N: int) -> list[kp.Variant]:
    x, expected = inputs(batch, N)
    return [
        kp.Variant(
            "butterfly",
            partial(transform, x, warps),
            expected,
            FP16_TOLERANCE,
            settings={"num_warps": warps},
        )
        for warps in (4, 8)
    ]


def quantizers(
    runs: dict[str, Callable[[], Quantized]], expected: torch.Tensor, bits: int
) -> list[kp.Variant]:
    # Rounding to the nearest level is off by half a step; FP16 intermediates add a little.
    tolerance = 0.5 / (2 ** (bits - 1) - 1) + FP16_TOLERANCE
    moved = expected.numel() * (2 + bits / 8) + 4 * len(expected)
    return [
        kp.Variant(
            name, run, expected, tolerance, decode=partial(dequantize, bits=bits), bytes_moved=moved
        )
        for name, run in runs.items()
    ]


def fusion(batch: int, N: int, bits: int) -> list[kp.Variant]:
    x, expected = inputs(batch, N)
    matrix = hadamard_matrix(N).half()
    runs = {
        "fused": lambda: quantize(x, bits, transform_first=True),
        "separate": lambda: quantize(transform(x), bits),
        "torch": lambda: torch_quantize(x @ matrix, bits),
    }
    return quantizers(runs, expected, bits)


def quantization(batch: int, N: int) -> list[kp.Variant]:
    x, _ = inputs(batch, N)
    return quantizers(
        {"triton": lambda: quantize(x, 8), "torch": lambda: torch_quantize(x, 8)}, x.float(), 8
    )


if __name__ == "__main__":
    grid = [{"batch": batch, "N": n} for n in LENGTHS for batch in BATCHES]
    large = [{"batch": batch, "N": n} for n in LENGTHS for batch in (2048, 8192, 32768)]
    measure = partial(kp.measure, samples=20, peaks=True)
    measure(DATA / "transform.csv", transforms, grid)
    measure(DATA / "large_batch.csv", partial(transforms, dense=False), large)
    measure(DATA / "launch.csv", launch_settings, grid)
    measure(DATA / "int8.csv", partial(fusion, bits=8), grid)
    measure(DATA / "int4.csv", partial(fusion, bits=4), grid)
    measure(DATA / "quantize.csv", quantization, grid)
