"""Draw a figure to bytes that depend on nothing but the data and the code."""

import io
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import same_color
from matplotlib.figure import Figure
from PIL import Image

from ..._errors import InputError
from ..._files import CREATOR, FIGURE_FORMAT
from ..._style import current_style, set_style
from ..plotted import Plotted
from .fonts import fonts_for, missing_font_warning, noting_missing_characters
from .hints import Spot
from .in_place import root_figure
from .page_size import current_page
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
    output = io.BytesIO()
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    picture.save(output, "png", compress_level=1)
    return output.getvalue()


def _as_vectors(figure: Figure, file_format: str) -> bytes:
    output = io.BytesIO()
    with mpl.rc_context(_VECTOR_PARAMS):
        figure.savefig(output, format=file_format, metadata=_METADATA[file_format])
    if file_format == "pdf":
        return output.getvalue()
    # A browser without DejaVu Sans would fall back on a serif. Verdana is about as wide.
    return _SVG_FONT.sub(rb"\1, Verdana, sans-serif", output.getvalue())
