"""Measure row-major against swizzled tile order, beside torch."""

from functools import partial
from pathlib import Path

import torch
from kernels import matmul

import kernelplots as kp

DATA = Path(__file__).parent / "data"
DEFAULT_GROUP = 8


def variants(
    M: int, N: int, K: int, groups: tuple[int, ...] = (DEFAULT_GROUP,)
) -> list[kp.Variant]:
    a = torch.randn((M, K), dtype=torch.float16, device="cuda")
    b = torch.randn((K, N), dtype=torch.float16, device="cuda")
    variant = partial(
        kp.Variant, expected=a.float() @ b.float(), tolerance=2e-3, flops=2 * M * N * K
    )
    return [
        variant("torch", lambda: a @ b),
        variant("original", lambda: matmul(a, b, group=1)),
        *(
            variant("custom", partial(matmul, a, b, group), settings={"group": group})
            for group in groups
        ),
    ]


def shapes(size: int, *rows: int) -> list[dict[str, int]]:
    return [{"M": m, "N": size, "K": size} for m in rows]


if __name__ == "__main__":
    kp.measure(DATA / "nk4096.csv", variants, shapes(4096, *range(128, 4097, 128)))
    kp.measure(DATA / "small_m.csv", variants, shapes(4096, *(2**power for power in range(10))))
    kp.measure(DATA / "nk16384.csv", variants, shapes(16384, *range(512, 8193, 512)))
    group_sizes = partial(variants, groups=(2, 4, 8, 16, 32, 64))
    kp.measure(
        DATA / "group_size.csv", group_sizes, shapes(16384, 128, 256, 512, 1024, 2048, 4096, 8192)
    )
