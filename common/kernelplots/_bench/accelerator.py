"""The device, through the interface that PyTorch has for CUDA, Ascend, XPU and the rest alike."""

import hashlib
import sys
from collections.abc import Callable
from typing import Any

from .._errors import InputError
from .sensors import Sensors

_MIN_FILLER_BYTES = 256 * 2**20
#: CUDA and Ascend use the first name, and XPU the second.
_CACHE_SIZE_NAMES = ("L2_cache_size", "last_level_cache_size")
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

        # Apple's MPS has no properties.
        properties = None
        if hasattr(self.module, "get_device_properties"):
            properties = self.module.get_device_properties(self.module.current_device())
        backend = getattr(getattr(torch, "backends", None), kind, None)
        backend_name = getattr(backend, "get_name", kind.upper)
        self._name = str(properties.name if properties else backend_name())

        # torch_npu gives all zeros where the driver has no identity for the card.
        uuid = str(getattr(properties, "uuid", ""))
        self._uuid = uuid if uuid.strip("0-") else ""
        self.sensors = Sensors(self._uuid if kind == "cuda" else "")

        cache_bytes = max(getattr(properties, name, 0) for name in _CACHE_SIZE_NAMES)
        size = max(_MIN_FILLER_BYTES, 2 * cache_bytes)
        self._filler = torch.empty(size, dtype=torch.int8, device=kind)

    def clear_cache(self) -> None:
        self._filler.zero_()

    def keep_busy(self) -> None:
        """For about half a millisecond, without touching the cache, where the device can."""
        if spin := getattr(self.module, "_sleep", None):
            spin(1_000_000)

    def profile(self, run: Callable[[], object]) -> list[Any]:
        """The kernels and copies of a call on every stream, as the profiler's events. CUDA only."""
        from torch.autograd import DeviceType
        from torch.profiler import ProfilerActivity, profile

        self.module.synchronize()
        with profile(activities=[ProfilerActivity.CUDA], acc_events=True) as profiler:
            run()
            self.module.synchronize()
            self.sensors.read()

        # A `record_function` range shows on the device too, around kernels already counted.
        return [
            event
            for event in profiler.events()
            if event.device_type == DeviceType.CUDA and not event.is_user_annotation
        ]

    def peak_bytes(self, run: Callable[[], object]) -> int:
        if not hasattr(self.module, "reset_peak_memory_stats"):
            raise InputError(
                f"PyTorch does not count peak memory on {self.kind.upper()}. Leave out memory=True."
            )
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
