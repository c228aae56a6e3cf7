"""A tiled FP16 matmul in Triton with a choice of the size and the order of its tiles."""

import torch
import triton
import triton.language as tl

TILE_K = 64


@triton.jit
def _matmul_kernel(
    a: tl.tensor,
    b: tl.tensor,
    out: tl.tensor,
    M: tl.tensor,
    N: tl.constexpr,
    K: tl.constexpr,
    TM: tl.constexpr,
    TN: tl.constexpr,
    TK: tl.constexpr,
    GROUP: tl.constexpr,
) -> None:
    tile_row, tile_column = tl.program_id(0) // (N // TN), tl.program_id(0) % (N // TN)
    if GROUP > 1:
        # Walk down GROUP rows of tiles before moving right, so that running programs share their
        # part of b.
        tile_row, tile_column = tl.swizzle2d(tile_row, tile_column, tl.cdiv(M, TM), N // TN, GROUP)
    rows = (tile_row * TM + tl.arange(0, TM))[:, None]
    columns = (tile_column * TN + tl.arange(0, TN))[None, :]
    total = tl.zeros((TM, TN), tl.float32)
    for start in range(0, K, TK):
        inner = start + tl.arange(0, TK)
        left = tl.load(a + rows * K + inner[None, :], mask=rows < M, other=0.0)
        total = tl.dot(left, tl.load(b + inner[:, None] * N + columns), total)
    tl.store(out + rows * N + columns, total.to(tl.float16), mask=rows < M)


def matmul(
    a: torch.Tensor, b: torch.Tensor, group: int, tile: tuple[int, int] = (128, 128), warps: int = 8
) -> torch.Tensor:
    """`a @ b` for N and K that are multiples of the tile. A group of 1 is row-major order."""
    (m, k), n = a.shape, b.shape[1]
    out = torch.empty((m, n), dtype=a.dtype, device=a.device)
    tile_m, tile_n = tile
    tiles = triton.cdiv(m, tile_m) * (n // tile_n)
    _matmul_kernel[(tiles,)](
        a, b, out, m, n, k, tile_m, tile_n, TILE_K, group, num_warps=warps, num_stages=3
    )
    return out
