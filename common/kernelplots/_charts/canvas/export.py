"""Draw a figure to PNG bytes that depend on nothing but the data and the code."""

import io
import sys
import warnings
from collections.abc import Callable, Mapping
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..._errors import InputError
from ..plotted import Plotted
from .sheet import sheets_of
from .theme import DPI, WIDTH_INCHES, experiment_slots, theme


class Rendered(NamedTuple):
    png: bytes
    shown: list[Plotted]


def render(
    draw: Callable[[], object], slots: Mapping[str, int] | None = None, *, pixels: bool = True
) -> Rendered:
    """Call `draw` under the theme. Without `pixels`, only find what it shows."""
    token = experiment_slots.set(slots or {})
    try:
        with theme(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            figure = _figure_of(draw())
            png = _png(figure) if pixels else b""
    finally:
        experiment_slots.reset(token)
    if figure.canvas.manager or getattr(figure, "number", None):
        sys.modules["matplotlib.pyplot"].close(figure)
    return Rendered(png, [shown for sheet in sheets_of(figure) for shown in sheet.shown])


def _figure_of(drawn: object) -> Figure:
    figure = drawn if isinstance(drawn, Figure) else getattr(drawn, "figure", None)
    figure = figure.figure if isinstance(drawn, Axes) and figure else figure
    if not isinstance(figure, Figure):
        raise InputError(
            f"The function returned {type(drawn).__name__}. Return the chart, as in `return kp.sweep(...)`."
        )
    return figure


def _png(figure: Figure) -> bytes:
    # savefig would draw twice, once for the layout engine, and would write matplotlib's version into the file.
    figure.set_dpi(DPI * WIDTH_INCHES / figure.get_figwidth() * (1 + 1e-9))
    if figure.get_layout_engine() is None and sheets_of(figure):
        figure.set_layout_engine("constrained")
    figure.patch.set_alpha(1)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = canvas.buffer_rgba()
    image = Image.frombuffer(
        "RGBA", (pixels.shape[1], pixels.shape[0]), pixels, "raw", "RGBA", 0, 1
    )
    output = io.BytesIO()
    image.convert("RGB").save(output, "PNG", compress_level=3)
    return output.getvalue()
