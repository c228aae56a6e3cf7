"""A grid's labels as one artist, which draws some thirty times faster than a Text for each."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.transforms import IdentityTransform
from matplotlib.typing import ColorType

from .lettering import character_width, font_properties, text_width
from .page_size import current_page

#: In points, before the zoom.
_MAX_SIZE = 9.5
#: The share of a cell's width that its label may take.
CELL_FILL = 0.84
#: Half the height of a digit, as a share of the font size.
_HALF_DIGIT = 0.36


class CellLabels(PathCollection):
    def __init__(
        self,
        ax: Axes,
        labels: Sequence[str],
        centres: Sequence[tuple[float, float]],
        colours: Sequence[ColorType],
    ) -> None:
        self._page = page = current_page()
        super().__init__(
            [_outline(label, page.font) for label in labels],
            offsets=centres,
            offset_transform=ax.transData,
            facecolors=colours,
            linewidths=0,
        )
        self.set_transform(IdentityTransform())
        self.labels = list(labels)
        self._centres, self._colours = centres, colours
        #: In font sizes, since 72 points are an inch.
        self._widest = max(text_width(label, 72) for label in set(labels))

    def draw(self, renderer: RendererBase) -> None:
        """The size is chosen only now, when that of the cells is known."""
        assert self.axes
        corners = self.axes.transData.transform([(0, 0), (1, 1)])
        cell_width, cell_height = np.abs(corners[1] - corners[0]) / renderer.points_to_pixels(1)
        size = min(
            _MAX_SIZE * self._page.zoom, CELL_FILL * cell_width / self._widest, 0.75 * cell_height
        )
        if size < self._page.smallest_text:
            return
        if isinstance(renderer, RendererAgg):
            self.set_sizes([size**2])
            super().draw(renderer)
        else:
            self._draw_as_text(renderer, size)

    def _draw_as_text(self, renderer: RendererBase, size: float) -> None:
        """In SVG and PDF, where the numbers can be searched and copied."""
        assert self.axes
        text = Text(ha="center", va="center_baseline", size=size, transform=self.axes.transData)
        text.set_fontfamily(self._page.font)
        text.set_figure(self.axes.figure)
        for label, centre, colour in zip(self.labels, self._centres, self._colours, strict=True):
            text.set(text=label, position=centre, color=colour)
            text.draw(renderer)


@cache
def _glyph(character: str, font: str) -> Path:
    return TextPath((0, 0), character, size=1, prop=font_properties(font), usetex=False)


@cache
def _outline(label: str, font: str) -> Path:
    """At a font size of 1, centred on the origin."""
    *starts, width = np.cumsum([0, *(character_width(each, font) for each in label)])
    vertices = []
    codes = []
    for character, start in zip(label, starts, strict=True):
        if character != " ":
            offset = np.array([start - width / 2, -_HALF_DIGIT])
            vertices.append(np.asarray(_glyph(character, font).vertices) + offset)
            codes.append(np.asarray(_glyph(character, font).codes))
    return Path(np.concatenate(vertices), np.concatenate(codes))
