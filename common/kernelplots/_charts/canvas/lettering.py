"""Measuring and wrapping text without a renderer. Sizes are in points, and widths in inches."""

import re
import unicodedata
from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ..._wording.text import printable, shorten
from .page_size import current_page

#: How much wider bold text is.
BOLD_WIDTH = 1.14
_LAST_LATIN_LETTER = 0x24F
#: The runs between which a long word may be broken.
_BREAKABLE = re.compile(r"[\u2e80-\uffff]|[^\u2e80-\uffff_/,:-]*[_/,:-]+|[^\u2e80-\uffff_/,:-]+")


def literal_text(text: object, limit: int = 200) -> str:
    """Text that matplotlib shows as it is, and never as mathematics."""
    return shorten(printable(text), limit).replace("$", r"\$")


def literal_lines(text: str) -> str:
    return "\n".join(map(literal_text, text.split("\n")))


@cache
def font_properties(font: str) -> FontProperties:
    """Every property is given, so that none comes from the user's matplotlibrc."""
    return FontProperties(
        family=[font], style="normal", variant="normal", weight="normal", stretch="normal", size=100
    )


@cache
def character_width(character: str, font: str) -> float:
    """As a share of the font size."""
    # Other scripts may come from another font, so they are estimated.
    if ord(character) > _LAST_LATIN_LETTER and character not in "–—…−✓":
        return 1.0 if unicodedata.east_asian_width(character) in "WF" else 0.7
    # Between bars, the space around the character counts too.
    return (_ink_width(f"|{character}|", font) - _ink_width("||", font)) / 100


def _ink_width(text: str, font: str) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text, font_properties(font), False)
    return float(width)


def text_width(text: str, size: float) -> float:
    """Of the longest line."""
    return _width_in_ems(text, current_page().font) * size / 72


@lru_cache(maxsize=4096)
def _width_in_ems(text: str, font: str) -> float:
    lines = text.split("\n")
    return max(sum(character_width(character, font) for character in line) for line in lines)


def wrap_text(text: str, size: float, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines += _break_word(word, size, width)
    return lines


def _break_word(word: str, size: float, width: float) -> list[str]:
    """Chinese has no spaces, and a kernel's name has few."""
    if text_width(word, size) <= width:
        return [word]
    pieces = [""]
    for part in _BREAKABLE.findall(word):
        if pieces[-1] and text_width(pieces[-1] + part, size) > width:
            pieces.append("")
        pieces[-1] += part
    return [fit_text(piece, size, width) for piece in pieces]


def wrap_lines(text: str, size: float, width: float) -> list[str]:
    """The text's own line breaks stay."""
    lines = []
    for line in text.split("\n"):
        lines += wrap_text(line, size, width)
    return lines


def fit_text(text: str, size: float, width: float) -> str:
    """Shorten text that `literal_text` has escaped, without cutting through an escape."""
    if text_width(text, size) <= width:
        return text
    unescaped = text.replace(r"\$", "$")
    limit = min(len(unescaped), 200)
    while limit > 4 and text_width(literal_text(unescaped, limit), size) > width:
        limit -= 1
    return literal_text(unescaped, limit)
