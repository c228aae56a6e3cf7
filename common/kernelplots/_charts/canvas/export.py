"""Draw a figure to bytes that depend on nothing but the data and the code."""

import io
import logging
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import same_color
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from ..._errors import InputError
from ..._files import CREATOR, FIGURE_FORMAT
from ..._style import current_style, set_style
from ..._wording.text import listing
from ..plotted import Plotted
from .hints import Spot
from .in_place import root_figure
from .page_size import current_page
from .png import encode_png
from .settings import Settings, applying_theme, using_settings
from .sheet import plotted_on, spots_on
from .theme import DARK

#: Text stays text, and nothing is named at random.
_VECTOR_PARAMS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": CREATOR,
    "pdf.fonttype": 42,
}
#: With no date and no version, an unchanged figure is an unchanged file.
_METADATA = {
    "svg": {"Creator": CREATOR, "Date": None},
    "pdf": {"Creator": CREATOR, "Producer": None, "CreationDate": None},
}
_SVG_FONT = re.compile(rb"(<text [^>]*?font(?:-family)?: [^;\"]*'DejaVu Sans'[^;\"]*)")


class Rendered(NamedTuple):
    #: The content of the file in each format.
    images: dict[str, bytes]
    plotted: list[Plotted]
    #: For the user, about the picture.
    warnings: list[str]
    #: Empty unless hints were asked for.
    spots: list[Spot]
    is_dark: bool
    #: On one line. Empty for a figure without one.
    title: str = ""


def render_figure(
    draw: Callable[[], object],
    formats: Sequence[str] = (FIGURE_FORMAT,),
    impl_order: Sequence[str] = (),
    kernel: str = "",
    *,
    with_hints: bool = False,
) -> Rendered:
    """Call `draw` under the theme. Without `formats`, only find what it shows."""
    settings = Settings(impl_order, kernel, is_offscreen=True, wants_hints=with_hints)
    style = current_style()
    rendered, missing = _render(draw, formats, settings)

    # Only drawing shows which characters a figure has, since the script may add text of its own.
    if missing and (fonts := fonts_for(missing)):
        set_style(style)
        rendered, missing = _render(draw, formats, settings._replace(extra_fonts=fonts))
    if missing:
        rendered.warnings.append(missing_font_warning(missing))
    return rendered


def _render(
    draw: Callable[[], object], formats: Sequence[str], settings: Settings
) -> tuple[Rendered, set[str]]:
    with using_settings(settings), noting_missing_characters() as missing:
        figure = _figure_of(draw())
        # The function may have declared another theme.
        with applying_theme():
            images = {name: _encode(figure, name) for name in formats}

    # Pyplot keeps each figure that a script made through it until that is closed.
    if figure.canvas.manager or getattr(figure, "number", None):
        sys.modules["matplotlib.pyplot"].close(figure)
    is_dark = same_color(figure.get_facecolor(), DARK.background)
    title = _title_of(figure)
    return Rendered(images, plotted_on(figure), [], spots_on(figure), bool(is_dark), title), missing


def _title_of(figure: Figure) -> str:
    title = figure.get_suptitle() or (figure.axes[0].get_title() if figure.axes else "")
    return " ".join(title.replace(r"\$", "$").split())


def _figure_of(drawn: object) -> Figure:
    if isinstance(drawn, Axes):
        return root_figure(drawn)
    # A Figure has this attribute, and so have seaborn's grids.
    figure = getattr(drawn, "figure", None)
    if not isinstance(figure, Figure):
        raise InputError(
            f"The function returned {type(drawn).__name__}. "
            "Return the chart, as in `return kp.sweep(...)`."
        )
    return figure


def _encode(figure: Figure, file_format: str) -> bytes:
    # Every figure of a size comes out equally wide. The nudge keeps rounding from losing a pixel.
    figure.set_dpi(current_page().pixels / figure.get_figwidth() * (1 + 1e-9))
    if figure.get_layout_engine() is None and plotted_on(figure):
        figure.set_layout_engine("constrained")
    figure.patch.set_alpha(1)
    return _as_png(figure) if file_format == "png" else _as_vectors(figure, file_format)


def _as_png(figure: Figure) -> bytes:
    # savefig would draw twice, once for the layout engine, and would put matplotlib's version in.
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return encode_png(canvas.buffer_rgba())


def _as_vectors(figure: Figure, file_format: str) -> bytes:
    output = io.BytesIO()
    with mpl.rc_context(_VECTOR_PARAMS):
        figure.savefig(output, format=file_format, metadata=_METADATA[file_format])
    if file_format == "pdf":
        return output.getvalue()
    # A browser without DejaVu Sans would fall back on a serif. Verdana is about as wide.
    return _SVG_FONT.sub(rb"\1, Verdana, sans-serif", output.getvalue())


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
