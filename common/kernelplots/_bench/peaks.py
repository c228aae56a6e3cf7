"""The most that the device was seen to do, for the roof of a roofline."""

from functools import cache

from .timers import EventTimer

_COPY_BYTES = 2**30
_MATMUL_SIZE = 8192
_SAMPLES = 10


@cache
def measure_peaks() -> dict[str, str]:
    """Entries of the `.meta.json`, from the best times of a large copy and FP16 matmul."""
    import torch

    timer = EventTimer()
    device = torch.accelerator.current_accelerator()

    # Random values, as a matmul of zeros draws less power and runs faster than any real one.
    source = torch.randn(_COPY_BYTES // 2, dtype=torch.float16, device=device)
    target = torch.empty_like(source)
    copy_us = min(timer.time_us(lambda: target.copy_(source)) for _ in range(_SAMPLES))

    matrix = source[: _MATMUL_SIZE**2].view(_MATMUL_SIZE, _MATMUL_SIZE)
    matmul_us = min(timer.time_us(lambda: matrix @ matrix) for _ in range(_SAMPLES))

    return {
        "peak_gbs": f"{2 * _COPY_BYTES / copy_us / 1e3:.4g}",
        "peak_tflops": f"{2 * _MATMUL_SIZE**3 / matmul_us / 1e6:.4g}",
    }
