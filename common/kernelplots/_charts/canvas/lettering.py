"""Measuring and wrapping text without a renderer, and drawing many short labels at once."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import IdentityTransform

from ..._wording.text import printable, shorten

_FONT = FontProperties(
    family=["DejaVu Sans"],
    style="normal",
    variant="normal",
    weight="normal",
    stretch="normal",
    size=100,
)
BOLD = 1.14


def plain(text: object, limit: int = 200) -> str:
    """Text that matplotlib shows as it is, and never as mathematics."""
    return shorten(printable(text), limit).replace("$", r"\$")


@cache
def _advance(character: str) -> float:
    if ord(character) > 0x24F and character not in "–—…−✓":
        return 1.0 if unicodedata.east_asian_width(character) in "WF" else 0.7
    with_it, without = (
        text_to_path.get_text_width_height_descent(f"|{c}|", _FONT, False)[0]
        for c in (character, "")
    )
    return float(with_it - without) / 100


def width(text: str, size: float) -> float:
    """In inches, of the longest line."""
    return max(sum(map(_advance, line)) for line in text.split("\n")) * size / 72


def wrap(text: str, size: float, inches: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width(f"{lines[-1]} {word}", size) <= inches:
            lines[-1] += f" {word}"
        else:
            lines.append(fit(word, size, inches))
    return lines


def fit(text: str, size: float, inches: float) -> str:
    """Shorten text that `plain` has escaped."""
    if width(text, size) <= inches:
        return text
    raw = text.replace(r"\$", "$")
    limit = min(len(raw), 200)
    while limit > 4 and width(plain(raw, limit), size) > inches:
        limit -= 1
    return plain(raw, limit)


@cache
def _glyph(character: str) -> Path:
    return TextPath((0, 0), character, size=1, prop=_FONT, usetex=False)


@cache
def _outline(label: str) -> Path:
    starts = np.cumsum([0, *map(_advance, label)])
    glyphs = [
        (_glyph(character), start)
        for character, start in zip(label, starts, strict=False)
        if character != " "
    ]
    vertices = np.concatenate(
        [
            np.asarray(path.vertices) + np.array([start - starts[-1] / 2, -0.36])
            for path, start in glyphs
        ]
    )
    return Path(vertices, np.concatenate([np.asarray(path.codes) for path, _ in glyphs]))


class CellLabels(PathCollection):
    """A grid's labels as one artist, which draws some thirty times faster than a Text for each."""

    LARGEST, SMALLEST = 9.5, 4.5

    def __init__(
        self,
        ax: Axes,
        labels: Sequence[str],
        centres: Sequence[tuple[float, float]],
        colours: Sequence[Any],
    ) -> None:
        super().__init__(
            [_outline(label) for label in labels],
            offsets=centres,
            offset_transform=ax.transData,
            facecolors=colours,
            linewidths=0,
        )
        self.set_transform(IdentityTransform())
        self.labels = list(labels)
        self._widest = max(width(label, 72) for label in set(labels))

    def draw(self, renderer: RendererBase) -> None:
        assert self.axes
        corners = self.axes.transData.transform([(0, 0), (1, 1)])
        across, down = np.abs(corners[1] - corners[0]) / renderer.points_to_pixels(1)
        size = min(self.LARGEST, 0.88 * across / self._widest, 0.75 * down)
        if size >= self.SMALLEST:
            self.set_sizes([size**2])
            super().draw(renderer)
