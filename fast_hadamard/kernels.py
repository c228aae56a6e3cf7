"""A butterfly Hadamard transform and per-row quantization in Triton, one program a row."""

import torch
import triton
import triton.language as tl

Quantized = tuple[torch.Tensor, torch.Tensor]


@triton.jit
def _butterfly(row: tl.tensor, N: tl.constexpr, STAGES: tl.constexpr) -> tl.tensor:
    # Each stage puts neighbours' sums in the first half and their differences in the second.
    for _ in tl.static_range(STAGES):
        even, odd = tl.split(tl.reshape(row, (N // 2, 2)))
        row = tl.reshape(tl.trans(tl.join(even + odd, even - odd)), (N,))
    return row * (N**-0.5)


@triton.jit
def _transform_kernel(x: tl.tensor, out: tl.tensor, N: tl.constexpr, STAGES: tl.constexpr) -> None:
    at = tl.program_id(0) * N + tl.arange(0, N)
    tl.store(out + at, _butterfly(tl.load(x + at).to(tl.float32), N, STAGES).to(tl.float16))


@triton.jit
def _quantize_kernel(
    x: tl.tensor,
    out: tl.tensor,
    scales: tl.tensor,
    N: tl.constexpr,
    STAGES: tl.constexpr,
    BITS: tl.constexpr,
) -> None:
    index = tl.program_id(0)
    row = tl.load(x + index * N + tl.arange(0, N)).to(tl.float32)
    if STAGES > 0:
        row = _butterfly(row, N, STAGES)
    scale = tl.maximum(tl.max(tl.abs(row)), 1e-12) / (2 ** (BITS - 1) - 1)
    levels = tl.floor(row / scale + 0.5).to(tl.int32)
    tl.store(scales + index, scale)
    if BITS == 8:
        tl.store(out + index * N + tl.arange(0, N), levels.to(tl.int8))
    else:
        low, high = tl.split(tl.reshape(levels, (N // 2, 2)))
        tl.store(
            out + index * (N // 2) + tl.arange(0, N // 2), ((low & 15) | (high << 4)).to(tl.int8)
        )


def transform(x: torch.Tensor, num_warps: int = 8) -> torch.Tensor:
    batch, n = x.shape
    out = torch.empty_like(x)
    _transform_kernel[(batch,)](x, out, n, n.bit_length() - 1, num_warps=num_warps)
    return out


def quantize(x: torch.Tensor, bits: int, *, transform_first: bool = False) -> Quantized:
    batch, n = x.shape
    out = torch.empty((batch, n * bits // 8), dtype=torch.int8, device=x.device)
    scales = torch.empty((batch, 1), dtype=torch.float32, device=x.device)
    _quantize_kernel[(batch,)](
        x, out, scales, n, n.bit_length() - 1 if transform_first else 0, bits, num_warps=8
    )
    return out, scales


def torch_quantize(x: torch.Tensor, bits: int) -> Quantized:
    scales = x.abs().amax(dim=1, keepdim=True).float() / (2 ** (bits - 1) - 1)
    levels = (x / scales).round().to(torch.int8)
    return (levels if bits == 8 else (levels[:, ::2] & 15) | (levels[:, 1::2] << 4)), scales


def dequantize(quantized: Quantized, bits: int) -> torch.Tensor:
    levels, scales = quantized
    if bits == 4:
        levels = torch.stack([(levels << 4) >> 4, levels >> 4], dim=2).flatten(1)
    return levels * scales
