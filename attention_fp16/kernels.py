"""A causal softmax over attention scores in Triton that counts the lanes of its own masks."""

import torch
import triton
import triton.language as tl

OPS = ("load", "store")


@triton.jit
def _count(counters: tl.tensor, mask: tl.tensor, BLOCK: tl.constexpr) -> None:
    tl.atomic_add(counters, tl.sum(mask.to(tl.int64)))
    tl.atomic_add(counters + 1, BLOCK)


@triton.jit
def _softmax_kernel(
    scores: tl.tensor, out: tl.tensor, counters: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr
) -> None:
    row = tl.program_id(0)
    sums = tl.zeros((BLOCK,), tl.float32)
    for start in range(0, row + 1, BLOCK):
        columns = start + tl.arange(0, BLOCK)
        sums += tl.exp(
            tl.load(scores + row * n + columns, mask=columns <= row, other=-float("inf")).to(
                tl.float32
            )
        )
        _count(counters, columns <= row, BLOCK)
    for start in range(0, n, BLOCK):
        columns = start + tl.arange(0, BLOCK)
        weights = tl.zeros((BLOCK,), tl.float32)
        if start <= row:
            visible = tl.load(scores + row * n + columns, mask=columns <= row, other=-float("inf"))
            weights = tl.exp(visible.to(tl.float32)) / tl.sum(sums)
            _count(counters, columns <= row, BLOCK)
        tl.store(out + row * n + columns, weights.to(tl.float16), mask=columns < n)
        _count(counters + 2, columns < n, BLOCK)


def causal_softmax(scores: torch.Tensor, block: int) -> tuple[torch.Tensor, dict[str, list[int]]]:
    """The softmax of scores small enough to exponentiate, and the [true, total] lanes of loads and
    stores.
    """
    out = torch.full_like(scores, float("nan"))
    counters = torch.zeros((len(OPS), 2), dtype=torch.int64, device=scores.device)
    _softmax_kernel[(len(scores),)](scores, out, counters, len(scores), block)
    return out, dict(zip(OPS, counters.tolist(), strict=True))
