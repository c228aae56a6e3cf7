"""The author's names, order, colours and captions, and which of them are in force.

A figure's function is the user's, so these cannot be passed down to its charts as arguments. Like
matplotlib's own settings they belong to the process, so that they last from one cell of a notebook
to the next.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

Name = TypeVar("Name")

THEMES = ("light", "dark")
SIZES = ("pr", "phone", "column", "page", "slide")
LEGENDS = ("top", "outside", "ends", "none")


class Style(NamedTuple):
    """None leaves a matter to whoever said something before, or to the chart."""

    kernel: str | None = None
    title: str | None = None
    #: Empty for none at all, as is the footer.
    subtitle: str | None = None
    footer: str | None = None
    labels: Mapping[str, str] = {}
    order: Sequence[str] | None = None
    colors: Mapping[str, object] = {}
    baselines: Sequence[str] | None = None
    theme: str | None = None
    size: str | None = None
    font_size: float | None = None
    font: str | None = None
    legend: str | None = None
    from_zero: bool | None = None
    colormap: str | None = None

    def over(self, earlier: "Style") -> "Style":
        said = {name: value for name, value in self._asdict().items() if value is not None}
        said["labels"] = {**earlier.labels, **self.labels}
        said["colors"] = {**earlier.colors, **self.colors}
        return earlier._replace(**said)


_current = Style()


def current_style() -> Style:
    return _current


def set_style(style: Style) -> None:
    global _current
    _current = style


@contextmanager
def using_style(style: Style) -> Iterator[None]:
    """Whatever is declared inside ends with the block."""
    earlier = current_style()
    set_style(style)
    try:
        yield
    finally:
        set_style(earlier)


def key_for(name: object, keys: Iterable[str]) -> str | None:
    """The key that means `name`. Letter case matters only in a single letter, as in `n` and `N`."""
    text = str(name)
    alike = None
    for key in keys:
        if key == text:
            return key
        if len(text) > 1 and key.casefold() == text.casefold():
            alike = key
    return alike


def in_asked_order(names: Iterable[Name]) -> list[Name]:
    """Those in the style's `order` first, and the rest as they came.

    Without an order, the names that have labels trade places to follow the labels' order. So one
    label moves nothing, and a label for each orders them all.
    """
    names = list(names)
    style = current_style()
    asked = list(style.labels if style.order is None else style.order)
    if not asked:
        return names

    ranks = {}
    for name in names:
        if (key := key_for(name, asked)) is not None:
            ranks[name] = asked.index(key)
    ranked = sorted(ranks, key=ranks.__getitem__)
    if style.order is not None:
        return ranked + [name for name in names if name not in ranks]
    upcoming = iter(ranked)
    return [next(upcoming) if name in ranks else name for name in names]
