"""Find fonts for the characters that DejaVu Sans lacks, such as Chinese ones."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from ..._wording.text import listing

_FONT_LOG = logging.getLogger("matplotlib.font_manager")
_MISSING_GLYPH = re.compile(r"Glyph (\d+) .* missing from")
#: It has a box for every character.
_PLACEHOLDER_FONT = "Last Resort"


@contextmanager
def noting_missing_characters() -> Iterator[set[str]]:
    """Gathers what matplotlib would warn of. Its other warnings go their usual way."""
    missing: set[str] = set()
    with warnings.catch_warnings():
        show = warnings.showwarning

        def note(message: Warning | str, *details: Any, **named: Any) -> None:
            if glyph := _MISSING_GLYPH.match(str(message)):
                missing.add(chr(int(glyph[1])))
            else:
                show(message, *details, **named)

        warnings.filterwarnings("always", _MISSING_GLYPH.pattern)
        warnings.filterwarnings("ignore", "Matplotlib currently does not support .* natively")
        warnings.showwarning = note
        _FONT_LOG.addFilter(_is_not_about_weight)
        try:
            yield missing
        finally:
            _FONT_LOG.removeFilter(_is_not_about_weight)


def _is_not_about_weight(record: logging.LogRecord) -> bool:
    """A fallback font that has no bold will do."""
    return "font weight" not in record.getMessage()


def fonts_for(characters: set[str]) -> list[str]:
    """Installed families that have them, as far as any does."""
    families = []
    wanted = set(characters)
    # Matplotlib's own list is a cache, which lacks whatever was installed since.
    paths = {
        *font_manager.findSystemFonts(),
        *(font.fname for font in font_manager.fontManager.ttflist),
    }
    for path in sorted(paths, key=_plainest_first):
        with suppress(OSError, RuntimeError, NotImplementedError):
            font = FT2Font(path)
            found = {character for character in wanted if font.get_char_index(ord(character))}
            if found and font.scalable and not font.family_name.startswith(_PLACEHOLDER_FONT):
                families.append(font.family_name)
                wanted -= found
            # With its other weights, for the title.
            if font.family_name in families:
                font_manager.fontManager.addfont(path)
    return families


def _plainest_first(path: str) -> tuple[bool, bool, str]:
    name = path.casefold()
    return bool(re.search("bold|italic|oblique|light|thin|black", name)), "sans" not in name, name


def missing_font_warning(characters: set[str]) -> str:
    examples = listing(sorted(characters), 4, " ")
    return (
        f"No installed font has {examples}, so they are drawn as boxes. For Chinese, Japanese and "
        "Korean install Noto Sans CJK (fonts-noto-cjk on Debian), or give the names labels."
    )
