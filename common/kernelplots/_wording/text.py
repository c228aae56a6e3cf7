"""How numbers, shapes and lists are spelled, so that figures, reports and the terminal agree."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from .labels import Compound, declared_value_label, label

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")
#: Each unit's size in microseconds, from the largest.
_TIME_UNITS = ((1e6, "s"), (1e3, "ms"), (1.0, "µs"), (1e-3, "ns"))
#: The names of dimensions that a reader made up, or that would fit any column of names.
PLACEHOLDER = re.compile(r"(?i)(name|table|section|label|case|benchmark|test|arg)\d*(_\d+)*")
_FLAG_VALUES = ("true", "false", "yes", "none", "off")


def printable(text: object) -> str:
    """One line, without the control characters that a terminal would obey."""
    return _UNPRINTABLE.sub(" ", str(text))


def shorten(text: str, limit: int) -> str:
    """Cut the middle, since long names tend to differ at their ends."""
    if len(text) <= limit:
        return text
    tail = (limit - 1) // 3
    head = limit - 1 - tail
    return f"{text[:head]}…{text[len(text) - tail :]}"


def quote(text: object) -> str:
    return f"'{shorten(printable(text), 80)}'"


def plural(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def listing(items: Iterable[object], limit: int = 12, separator: str = ", ") -> str:
    """The first `limit` items, and a count of the rest."""
    names = [shorten(printable(item), 200) for item in items]
    text = separator.join(names[:limit])
    if len(names) > limit:
        text += f" and {len(names) - limit:,} more"
    return text


def and_list(names: Sequence[str]) -> str:
    """`a, b and c`."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def label_listing(names: Iterable[object], limit: int = 12) -> str:
    return listing(map(label, names), limit)


def name_listing(names: Sequence[object], limit: int = 12, separator: str = ", ") -> str:
    """As `label_listing`, with the labels looked up only when it is shown."""
    shown = names[:limit]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return Compound(separator.join(["{}"] * len(shown)) + rest, *shown)


def number(value: float) -> str:
    """Three significant digits, with an exponent only for the very small and very large."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    if not 1e-3 <= abs(value) < 1e9:
        mantissa, exponent = f"{value:.1e}".split("e")
        return f"{mantissa.removesuffix('.0')}e{int(exponent)}"

    # Round first, so that 9.996 gets the decimals of 10.0.
    rounded = float(f"{value:.3g}")
    decimals = max(0, 2 - math.floor(math.log10(abs(rounded))))
    return f"{value:.{decimals}f}"


def exact_number(value: float | None) -> str:
    """A number that the user chose, such as a tolerance, without rounding."""
    if value is None:
        return "none"
    return f"{value:g}".replace("e-0", "e-")


def ratio(value: float, sign: str = "×") -> str:
    if 0.1 <= value < 9.995:
        return f"{value:.2f}{sign}"
    if 1e-3 <= value < 0.1:
        return f"{value:.2g}{sign}"
    return number(value) + sign


def ratio_range(low: float, high: float) -> str:
    return f"{ratio(low, '')} to {ratio(high, '')}"


def ratio_with_interval(value: float | None, interval: tuple[float, float] | None) -> str:
    """`1.30× (1.28 to 1.32)`."""
    if value is None:
        return "none"
    if interval is None:
        return ratio(value)
    return f"{ratio(value)} ({ratio_range(*interval)})"


def ratio_at(value: float, shape: Mapping[str, object], dims: Iterable[str]) -> str:
    """`0.94× at batch=1, N=128`."""
    place = shorten(shape_label(shape, dims), 160)
    if not place:
        return ratio(value)
    return f"{ratio(value)} at {place}"


def percent(fraction: float) -> str:
    """Never rounds to 0% or 100%, which would claim 'none' or 'all'."""
    if 0 < fraction < 0.0005:
        return "<0.1%"
    if 0 < fraction < 1:
        fraction = min(max(fraction, 0.001), 0.999)
    return f"{fraction * 100:.1f}".removesuffix(".0") + "%"


def rough_percent(fraction: float) -> str:
    """Whole percents for a headline, except near the ends."""
    return f"{fraction:.0%}" if 0.01 <= fraction <= 0.99 else percent(fraction)


def time_unit(microseconds: float) -> tuple[float, str]:
    """The size in microseconds and the name of the unit that suits this time."""
    for size, name in _TIME_UNITS:
        # 999.6 µs would be printed as 1000 µs, so it is 1.00 ms already.
        if abs(microseconds) >= size * 0.9995:
            return size, name
    return _TIME_UNITS[-1]


def compute_unit(tflops: float) -> tuple[float, str]:
    """The size in TFLOP/s and the name of the unit that suits this rate, such as a CPU's."""
    return (1e-3, "GFLOP/s") if tflops < 0.1 else (1.0, "TFLOP/s")


def amount(value: float, unit: str) -> str:
    """A value with its unit. Times and FLOP rates move to the unit that suits them."""
    if value and unit in ("µs", "TFLOP/s"):
        size, unit = time_unit(value) if unit == "µs" else compute_unit(value)
        value /= size
    if unit == "%":
        return f"{number(value)}%"
    return f"{number(value)} {unit}".strip()


def duration(microseconds: float) -> str:
    return amount(microseconds, "µs")


def rough_time(seconds: float) -> str:
    """For how long someone has to wait."""
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"


def shape_label(shape: Mapping[str, object], dims: Iterable[str] | None = None) -> str:
    """`batch=1, N=128`, for all of the shape or only for `dims`."""
    if dims is None:
        dims = shape
    labels = {dim: setting_label(dim, shape[dim]) for dim in dims if dim in shape}
    # A table's title may hold the settings that were taken from it.
    in_title = re.split(r"[\s,;()]+", labels["table"]) if "table" in labels else []
    return ", ".join(text for dim, text in labels.items() if dim == "table" or text not in in_title)


def setting_label(dim: str, value: object) -> str:
    """`N=128`. A value that the author has named needs no dimension, and nor does a case's name."""
    if declared := declared_value_label(dim, value):
        return declared
    if speaks_for_itself(value) and PLACEHOLDER.fullmatch(label(dim)):
        return str(value)
    return f"{label(dim)}={value}"


def value_label(dim: str, value: object, *, is_name: bool = False) -> str:
    """A name such as `float16` speaks for itself, but a number or a flag needs its dimension."""
    if value is None:
        return f"no {label(dim)}"
    if is_name or speaks_for_itself(value):
        return declared_value_label(dim, value) or str(value)
    return setting_label(dim, value)


def are_names(values: Sequence[object]) -> bool:
    """Among `rcm`, `amd` and `metis`, `nd` and `none` speak for themselves too."""
    is_text = all(isinstance(value, str) for value in values)
    return is_text and 2 * sum(map(speaks_for_itself, values)) >= len(values)


def speaks_for_itself(value: object) -> bool:
    return isinstance(value, str) and len(value) > 2 and value.lower() not in _FLAG_VALUES


def best_of(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    return Compound(f"the best of {and_list(['{}'] * len(names))}", *names)


def qualified(name: object, qualifier: object) -> str:
    """`fused (before)`."""
    return Compound("{} ({})", name, qualifier)


def looks_like_a_path(text: str) -> bool:
    return bool(re.search(r"(^|\s)[.~]*/\w|[a-z]/[a-z]+/[a-z]", text))
