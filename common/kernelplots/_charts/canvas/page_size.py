"""The page that a figure is laid out for, and the font that it is set in.

Layout is always worked out for 9-point text. A larger font is the same as a narrower page, which
is then magnified, so every margin and row grows with the text and nothing can collide.
"""

from functools import cache
from typing import NamedTuple

from matplotlib import font_manager

from ..._errors import InputError
from ..._style import current_style

#: Font sizes, in points, before the page's zoom.
TITLE_SIZE = 12.5
TEXT_SIZE = 9.0
TICK_SIZE = 8.5
FOOTER_SIZE = 7.5

DEFAULT_FONT = "DejaVu Sans"
#: Matplotlib ships these, so they look the same on every machine.
_GENERIC_FONTS = {
    "sans": DEFAULT_FONT,
    "sans-serif": DEFAULT_FONT,
    "serif": "DejaVu Serif",
    "monospace": "DejaVu Sans Mono",
}
#: In the layout's inches. On a narrower page, charts stand over each other.
_NARROW = 5.5
_MIN_WIDTH = 3.0


class PageSize(NamedTuple):
    inches: float
    font_size: float
    #: The width of its PNG.
    pixels: int = 1600
    #: The numbers in a heatmap's cells shrink no further than this many points.
    smallest_text: float = 4.5
    #: On paper, colour alone must not tell the series apart.
    is_for_print: bool = False
    max_inches_high: float | None = None
    font: str = DEFAULT_FONT

    @property
    def zoom(self) -> float:
        return self.font_size / TEXT_SIZE

    @property
    def width(self) -> float:
        """In the layout's inches."""
        return self.inches / self.zoom

    @property
    def is_narrow(self) -> bool:
        return self.width < _NARROW

    @property
    def title_size(self) -> float:
        return 10.5 if self.is_narrow else TITLE_SIZE


_SIZES = {
    "pr": PageSize(8.0, TEXT_SIZE),
    "phone": PageSize(4.0, TEXT_SIZE, pixels=1000, smallest_text=6.5),
    "column": PageSize(3.3, 7.2, smallest_text=6, is_for_print=True),
    "page": PageSize(6.75, 8.1, pixels=2000, smallest_text=6, is_for_print=True),
    "slide": PageSize(40 / 3, 15, pixels=1920, smallest_text=8, max_inches_high=7.5),
}


def current_page() -> PageSize:
    style = current_style()
    return _page(style.size or "pr", style.font_size, style.font)


def points(size: float) -> float:
    """A font size of the layout, as it is on the page."""
    return size * current_page().zoom


@cache
def _page(size: str, font_size: float | None, font: str | None) -> PageSize:
    page = _SIZES[size]
    page = page._replace(font_size=font_size or page.font_size, font=_installed(font))
    if page.width < _MIN_WIDTH:
        largest = int(page.inches * TEXT_SIZE / _MIN_WIDTH)
        raise InputError(
            f"font_size={font_size} leaves no room for a chart at size={size!r}. "
            f"Give at most {largest}."
        )
    return page


def _installed(font: str | None) -> str:
    wanted = (font or "sans").casefold()
    installed = {each.name.casefold(): each.name for each in font_manager.fontManager.ttflist}
    if name := _GENERIC_FONTS.get(wanted) or installed.get(wanted):
        return name
    raise InputError(f"The font {font!r} is not installed. Install it, or give 'serif' or 'sans'.")
