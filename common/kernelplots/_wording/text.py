"""How numbers, shapes and lists are spelled, so that figures, reports and the terminal agree."""

import math
import re
from collections.abc import Iterable, Mapping

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")
_TIME_STEPS = ((1e6, "s"), (1e3, "ms"), (1.0, "µs"), (1e-3, "ns"))


def printable(text: object) -> str:
    """One line, without the control characters that a terminal would obey."""
    return _UNPRINTABLE.sub(" ", str(text))


def shorten(text: str, limit: int) -> str:
    """Cut the middle, since long names tend to differ at their ends."""
    if len(text) <= limit:
        return text
    tail = (limit - 1) // 3
    return f"{text[: limit - 1 - tail]}…{text[len(text) - tail :]}"


def quote(text: object) -> str:
    return f"'{shorten(printable(text), 80)}'"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(items: Iterable[object], most: int = 12, joint: str = ", ") -> str:
    names = [shorten(printable(item), 100) for item in items]
    return joint.join(names[:most]) + (
        f" and {len(names) - most:,} more" if len(names) > most else ""
    )


def number(value: float) -> str:
    """Three significant digits, with an exponent only for the very small and very large."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    if not 1e-3 <= abs(value) < 1e9:
        mantissa, exponent = f"{value:.1e}".split("e")
        return f"{mantissa.removesuffix('.0')}e{int(exponent)}"
    return f"{value:.{max(0, 2 - math.floor(math.log10(abs(float(f'{value:.3g}')))))}f}"


def ratio(value: float, sign: str = "×") -> str:
    if 0.1 <= value < 9.995:
        return f"{value:.2f}{sign}"
    return f"{value:.2g}{sign}" if 1e-3 <= value < 0.1 else number(value) + sign


def percent(fraction: float) -> str:
    """Never rounds to 0% or 100%, which would claim 'none' or 'all'."""
    shown = min(max(fraction, 0.001), 0.999) if 0 < fraction < 1 else fraction
    return "<0.1%" if 0 < fraction < 0.0005 else f"{shown * 100:.1f}".removesuffix(".0") + "%"


def time_unit(microseconds: float) -> tuple[float, str]:
    """The size in microseconds and the name of the unit that suits this time."""
    return next(
        (step for step in _TIME_STEPS if abs(microseconds) >= step[0] * 0.9995), _TIME_STEPS[-1]
    )


def amount(value: float, unit: str) -> str:
    if unit == "µs" and value:
        size, unit = time_unit(value)
        value /= size
    return f"{number(value)} {unit}".strip()


def shape_label(shape: Mapping[str, object], dims: Iterable[str] | None = None) -> str:
    return ", ".join(
        f"{dim}={shape[dim]}" for dim in (shape if dims is None else dims) if dim in shape
    )


def value_label(dim: str, value: object) -> str:
    """A name such as `float16` speaks for itself, whereas a number or a flag needs its dimension."""
    if value is None:
        return f"no {dim}"
    speaks = (
        isinstance(value, str)
        and len(value) > 2
        and value.lower() not in ("true", "false", "yes", "none")
    )
    return str(value) if speaks else f"{dim}={value}"


def exact_number(value: float | None) -> str:
    """A number that the user chose, such as a tolerance, without rounding."""
    return "none" if value is None else f"{value:g}".replace("e-0", "e-")
