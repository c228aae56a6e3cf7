"""(M x 128) times a 128 x 128 rotation, as a persistent Triton kernel with a choice of pipeline
depth.
"""

import torch
import triton
import triton.language as tl

WIDTH, TILE_ROWS = 128, 64


@triton.jit
def _rotate_kernel(
    x: tl.tensor,
    rotation: tl.tensor,
    out: tl.tensor,
    tiles: tl.tensor,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    columns = tl.arange(0, COLUMNS)
    matrix = tl.load(rotation + columns[:, None] * COLUMNS + columns[None, :])
    for tile in tl.range(tl.program_id(0), tiles, tl.num_programs(0), num_stages=DEPTH):
        at = (tile * ROWS + tl.arange(0, ROWS))[:, None] * COLUMNS + columns[None, :]
        tl.store(out + at, tl.dot(tl.load(x + at), matrix).to(tl.float16))


def rotate(x: torch.Tensor, rotation: torch.Tensor, depth: int, programs: int) -> torch.Tensor:
    """`x @ rotation` for M a multiple of the tile. At depth 1 each tile is loaded only when it is
    needed.
    """
    out = torch.empty_like(x)
    tiles = len(x) // TILE_ROWS
    _rotate_kernel[(min(tiles, programs),)](
        x, rotation, out, tiles, TILE_ROWS, WIDTH, depth, num_warps=4
    )
    return out
