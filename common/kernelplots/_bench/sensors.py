"""An NVIDIA card's driver, power limit, clock and throttling, as far as NVML tells them."""

import math
import time
from contextlib import suppress
from typing import Any

from .._collections import unique

_SECONDS_BETWEEN_READINGS = 0.1
#: The bits of NVML's clock event reasons that mean the card was held back.
_THROTTLE_REASONS = {
    0x04: "power cap",
    0x08: "hardware slowdown",
    0x20: "temperature",
    0x40: "temperature",
    0x80: "power brake",
}


class Sensors:
    """Without nvidia-ml-py, or for another maker's card, there is nothing to describe."""

    def __init__(self, uuid: str) -> None:
        self._nvml: Any = None
        self._clocks_mhz: set[int] = set()
        self._throttle_bits: int | None = None
        self._last_reading = -math.inf
        if not uuid:
            return

        with suppress(ImportError):
            import pynvml

            with suppress(pynvml.NVMLError):
                pynvml.nvmlInit()
                # By identity, since CUDA_VISIBLE_DEVICES renumbers the cards for torch alone.
                self._card = pynvml.nvmlDeviceGetHandleByUUID(f"GPU-{uuid}")
                self._nvml = pynvml

    def read(self) -> None:
        """Called right after a sample, while the card is still in the state that it ran in."""
        now = time.monotonic()
        if not self._nvml or now - self._last_reading < _SECONDS_BETWEEN_READINGS:
            return
        self._last_reading = now

        nvml = self._nvml
        with suppress(nvml.NVMLError):
            self._clocks_mhz.add(nvml.nvmlDeviceGetClockInfo(self._card, nvml.NVML_CLOCK_SM))
        with suppress(nvml.NVMLError):
            bits = nvml.nvmlDeviceGetCurrentClocksEventReasons(self._card)
            self._throttle_bits = (self._throttle_bits or 0) | bits

    def describe(self) -> dict[str, str]:
        nvml = self._nvml
        if not nvml:
            return {}

        entries = {}
        with suppress(nvml.NVMLError):
            entries["driver"] = nvml.nvmlSystemGetDriverVersion()
        with suppress(nvml.NVMLError):
            milliwatts = nvml.nvmlDeviceGetEnforcedPowerLimit(self._card)
            entries["power_limit"] = f"{milliwatts / 1000:g} W"
        if self._clocks_mhz:
            ends = sorted({min(self._clocks_mhz), max(self._clocks_mhz)})
            entries["clock"] = f"{' to '.join(map(str, ends))} MHz"
        if (bits := self._throttle_bits) is not None:
            reasons = unique(reason for bit, reason in _THROTTLE_REASONS.items() if bit & bits)
            entries["throttling"] = " and ".join(reasons) or "none"
        return entries
