"""`style`, which declares the author's words, order and colours."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Literal

from .._errors import InputError
from .._style import THEMES, Style, current_style, set_style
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

    Example:
        >>> with kp.style(labels={"new": "Fused (ours)", "base": "PyTorch"}):
        ...     kp.compare(kp.read("results.csv")).headline
        'Fused (ours) is faster than PyTorch in all 9 cases: ...'
    """
    if theme is not None and theme not in THEMES:
        raise InputError(f"theme={theme!r} is not a theme. Choose from: {listing(THEMES)}.")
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
    )
    return _Declaration(declared)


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
