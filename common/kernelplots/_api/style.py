"""`style`, which declares the author's words, order and colours."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Literal

from .._errors import InputError
from .._style import LEGENDS, SIZES, THEMES, Style, current_style, set_style
from .._wording.text import listing


class _Declaration(AbstractContextManager[None]):
    """It is in force from the call on. A `with` block ends it."""

    def __init__(self, declared: Style) -> None:
        self._earlier = current_style()
        set_style(declared.over(self._earlier))

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        set_style(self._earlier)

    def _ipython_display_(self) -> None:
        """As the last line of a notebook's cell, it shows nothing."""


def style(
    *,
    kernel: str | None = None,
    labels: Mapping[str, str] | None = None,
    order: Sequence[object] | None = None,
    colors: Mapping[str, object] | None = None,
    baselines: Sequence[str] | None = None,
    title: str | None = None,
    subtitle: str | Literal[False] | None = None,
    footer: str | Literal[False] | None = None,
    theme: Literal["light", "dark"] | None = None,
    size: Literal["pr", "phone", "column", "page", "slide"] | None = None,
    font_size: float | None = None,
    font: str | None = None,
    legend: Literal["top", "outside", "ends", "none", False] | None = None,
    from_zero: bool | None = None,
    colormap: str | None = None,
) -> AbstractContextManager[None]:
    """Declare how figures, tables and prose name and show things. It adds to earlier declarations.

    At the top of a `plot.py` it holds for the experiment, and in a figure's function for that
    figure. In a `plot_style.py` beside the experiments it holds for them all. Anywhere else it
    holds from then on, or as a `with` block until the block ends.

    Args:
        kernel: What titles open with. Default: the data's operator, or the folder's or file's name.
        labels: Display names for implementations, dimensions, metrics and values. A number is
            named with its dimension, as in `{"bits=4": "int4"}`.
        order: Implementations and named values that come first. Default: those with labels take
            the labels' order, and all else the file's.
        colors: Any of matplotlib's colours, by the same names as `labels`.
        baselines: The implementations that are drawn in grey and that the others are set against.
            Default: those with a customary name, such as `torch`.
        title: The whole title.
        subtitle: The line under it, or False for none.
        footer: The text at the bottom, or False for none.
        theme: `"light"` or `"dark"`.
        size: What figures are laid out for: a pull request (`"pr"`), a `"phone"`, a paper's
            `"column"` or `"page"`, or a `"slide"`.
        font_size: Of the axes' labels, in points. All other text follows it.
        font: `"serif"`, or the name of an installed font.
        legend: `"top"`, `"outside"` for the right side, `"ends"` for labels at the ends of the
            lines, or `"none"`.
        from_zero: Whether axes of values and speedups are linear and start at zero.
        colormap: The name of one of matplotlib's colour maps, for heatmaps.

    Example:
        >>> with kp.style(labels={"new": "Fused (ours)", "base": "PyTorch"}):
        ...     kp.compare(kp.read("results.csv")).headline
        'Fused (ours) is faster than PyTorch in all 9 cases: ...'
    """
    legend = "none" if legend is False else legend
    _check_choice("theme", theme, THEMES)
    _check_choice("size", size, SIZES)
    _check_choice("legend", legend, LEGENDS)
    if font_size is not None and not (isinstance(font_size, int | float) and 4 <= font_size <= 48):
        raise InputError(f"font_size={font_size!r} is not a size of text. Give 4 to 48 points.")

    declared = Style(
        kernel=_text("kernel", kernel),
        title=_text("title", title),
        subtitle=_text("subtitle", subtitle),
        footer=_text("footer", footer),
        labels={name: str(text) for name, text in _by_name("labels", labels).items()},
        order=_names(order),
        colors=_by_name("colors", colors),
        baselines=_names(baselines),
        theme=theme,
        size=size,
        font_size=font_size,
        font=_text("font", font),
        legend=legend,
        from_zero=from_zero,
        colormap=_text("colormap", colormap),
    )
    return _Declaration(declared)


def _check_choice(argument: str, given: str | None, choices: Sequence[str]) -> None:
    if given is not None and given not in choices:
        raise InputError(
            f"{argument}={given!r} is not a {argument}. Choose from: {listing(choices)}."
        )


def _text(argument: str, given: object) -> str | None:
    if given is False:
        return ""
    if given is not None and not isinstance(given, str):
        raise InputError(f"{argument}={given!r} is not text. Give text, or False for none.")
    return given


def _by_name(argument: str, given: object) -> dict[str, object]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f"{argument}={given!r} is not a dictionary. Give one, by name.")
    return {str(name): value for name, value in given.items()}


def _names(given: Sequence[object] | None) -> tuple[str, ...] | None:
    if given is None:
        return None
    return (given,) if isinstance(given, str) else tuple(map(str, given))
