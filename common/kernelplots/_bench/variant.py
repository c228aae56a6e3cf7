"""What `measure` is given to time."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from .._errors import InputError
from .._wording.text import quote


@dataclass(frozen=True)
class Variant:
    """One implementation, ready to run on one shape.

    Args:
        name: The implementation.
        run: Takes no arguments, and returns a tensor or an array, or what `decode` makes one of.
        expected: The reference output. Without one, the variant is timed and marked as unchecked.
        tolerance: The largest error that passes. The error is the difference from `expected`
            over its largest magnitude, and parts that are much smaller have a scale of their own.
        settings: Dimensions that only this implementation has, such as `{"depth": 4}`.
        decode: Turns the output into a tensor like `expected`. It is not timed.
        reset: Restores what `run` changes in place. It is called before and after each run, and
            is not timed.
        bytes_moved: Adds a bandwidth column.
        flops: Adds a TFLOP/s column.

    Example:
        >>> x = np.ones(1024)
        >>> variant = kp.Variant("product", lambda: x * x, expected=x**2, tolerance=1e-6)
    """

    name: str
    run: Callable[[], Any]
    expected: Any = None
    tolerance: float | None = None
    _: KW_ONLY
    settings: Mapping[str, object] = field(default_factory=dict)
    decode: Callable[[Any], Any] | None = None
    reset: Callable[[], object] | None = None
    bytes_moved: float | None = None
    flops: float | None = None

    def __post_init__(self) -> None:
        if self.expected is not None and self.tolerance is None:
            raise InputError(
                f"The variant {quote(self.name)} has a reference and no tolerance. "
                "Give the largest error that passes, as in tolerance=1e-3."
            )

    @property
    def identity(self) -> object:
        """Tells it from the other variants of its shape."""
        return (self.name, *self.settings.items())


def restore_inputs(variant: Variant) -> None:
    if variant.reset:
        variant.reset()
