"""The device, through the interface that PyTorch has for CUDA, Ascend, XPU and the rest alike."""

import hashlib
import sys
from collections.abc import Callable
from typing import Any

from .sensors import Sensors

_MIN_FILLER_BYTES = 256 * 2**20
_CPU_ADVICE = "To measure on the CPU, pass timer=kp.WallTimer()."


class Accelerator:
    def __init__(self, kind: str | None = None) -> None:
        """`kind` is a device type of torch. By default, it is the one that the machine has."""
        import torch

        if kind is None:
            if not torch.accelerator.is_available():
                raise RuntimeError(f"No accelerator is available. {_CPU_ADVICE}")
            kind = torch.accelerator.current_accelerator().type
        self.kind: str = kind
        #: `torch.cuda`, `torch.npu` or the like.
        self.module: Any = torch.get_device_module(kind)
        if not self.module.is_available():
            raise RuntimeError(f"No {kind.upper()} device is available. {_CPU_ADVICE}")

        properties = self.module.get_device_properties(self.module.current_device())
        self._name = str(properties.name)
        # torch_npu gives all zeros where the driver has no identity for the card.
        uuid = str(getattr(properties, "uuid", ""))
        self._uuid = uuid if uuid.strip("0-") else ""
        self.sensors = Sensors(self._uuid if kind == "cuda" else "")

        size = max(_MIN_FILLER_BYTES, 2 * getattr(properties, "L2_cache_size", 0))
        self._filler = torch.empty(size, dtype=torch.int8, device=kind)

    def clear_cache(self) -> None:
        self._filler.zero_()

    def peak_bytes(self, run: Callable[[], object]) -> int:
        self.module.synchronize()
        self.module.reset_peak_memory_stats()
        before = self.module.memory_allocated()
        run()
        self.module.synchronize()
        return int(self.module.max_memory_allocated() - before)

    def describe(self, timer: str) -> dict[str, str]:
        entries = {"device": self._name, "timer": timer, "cache": "L2 cleared before each sample"}
        if self._uuid:
            # Enough to tell two cards apart, without publishing a serial number.
            entries["card"] = hashlib.sha256(self._uuid.encode()).hexdigest()[:8]
        return entries | self.sensors.describe()


def wait_for_device() -> None:
    """If the script uses one. A benchmark of the CPU must neither load torch nor start a device."""
    accelerator = getattr(sys.modules.get("torch"), "accelerator", None)
    if accelerator is None or not accelerator.is_available():
        return
    module = sys.modules["torch"].get_device_module(accelerator.current_accelerator())
    if not hasattr(module, "is_initialized") or module.is_initialized():
        module.synchronize()
