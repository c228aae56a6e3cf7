"""Measure row-major against swizzled tile order, and a sweep of settings, beside torch."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import torch
from kernels import matmul

import kernelplots as kp

DATA = Path(__file__).parent / "data"
DEFAULT_GROUP = 8
TILES = ((64, 64), (64, 128), (128, 128), (128, 256), (256, 128))


def problem(M: int, N: int, K: int) -> tuple[torch.Tensor, torch.Tensor, Callable[..., kp.Variant]]:
    """The two matrices, and a maker of variants that are checked against their product."""
    a = torch.randn((M, K), dtype=torch.float16, device="cuda")
    b = torch.randn((K, N), dtype=torch.float16, device="cuda")
    expected = a.float() @ b.float()
    return a, b, partial(kp.Variant, expected=expected, tolerance=2e-3, flops=2 * M * N * K)


def variants(
    M: int, N: int, K: int, groups: tuple[int, ...] = (DEFAULT_GROUP,)
) -> list[kp.Variant]:
    a, b, variant = problem(M, N, K)
    return [
        variant("torch", lambda: a @ b),
        variant("original", lambda: matmul(a, b, group=1)),
        *(
            variant("custom", partial(matmul, a, b, group), settings={"group": group})
            for group in groups
        ),
    ]


def configurations(M: int, N: int, K: int) -> Iterator[kp.Variant]:
    a, b, variant = problem(M, N, K)
    yield variant("torch", lambda: a @ b)
    for tile, warps, group in product(TILES, (4, 8), (1, 8, 32)):
        settings = {"tile": f"{tile[0]}x{tile[1]}", "warps": warps, "group": group}
        yield variant("custom", partial(matmul, a, b, group, tile, warps), settings=settings)


def shapes(size: int, *rows: int) -> list[dict[str, int]]:
    return [{"M": m, "N": size, "K": size} for m in rows]


if __name__ == "__main__":
    measure = partial(kp.measure, samples=20, peaks=True)
    measure(DATA / "nk4096.csv", variants, shapes(4096, *range(128, 4097, 128)))
    measure(DATA / "small_m.csv", variants, shapes(4096, *(2**power for power in range(10))))
    measure(DATA / "nk16384.csv", variants, shapes(16384, *range(512, 8193, 512)))
    group_sizes = partial(variants, groups=(2, 4, 8, 16, 32, 64))
    measure(
        DATA / "group_size.csv", group_sizes, shapes(16384, 128, 256, 512, 1024, 2048, 4096, 8192)
    )

    grid = product((16, 64, 256, 1024, 4096), (512, 2048, 8192, 32768))
    measure(DATA / "tuning.csv.gz", configurations, [{"M": m, "N": n, "K": 4096} for m, n in grid])
