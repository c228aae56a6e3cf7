"""Draw a figure to bytes that depend on nothing but the data and the code."""

import io
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..._errors import InputError
from ..._files import FIGURE_FORMAT
from ..plotted import Plotted
from .in_place import root_figure
from .settings import Settings, using_settings
from .sheet import plotted_on
from .theme import DPI, WIDTH_INCHES


class Rendered(NamedTuple):
    #: The file's content. Empty where no pixels were asked for.
    image: bytes
    plotted: list[Plotted]


def render_figure(
    draw: Callable[[], object], impl_order: Sequence[str] = (), *, pixels: bool = True
) -> Rendered:
    """Call `draw` under the theme. Without `pixels`, only find what it shows."""
    settings = Settings(impl_order=impl_order, is_offscreen=True)
    with using_settings(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = _figure_of(draw())
        image = _encode(figure) if pixels else b""

    # Pyplot keeps each figure that a script made through it until that is closed.
    if figure.canvas.manager or getattr(figure, "number", None):
        sys.modules["matplotlib.pyplot"].close(figure)
    return Rendered(image, plotted_on(figure))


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


def _encode(figure: Figure) -> bytes:
    # Every figure comes out equally wide. The nudge keeps rounding from losing a pixel.
    figure.set_dpi(DPI * WIDTH_INCHES / figure.get_figwidth() * (1 + 1e-9))
    if figure.get_layout_engine() is None and plotted_on(figure):
        figure.set_layout_engine("constrained")
    figure.patch.set_alpha(1)

    # savefig would draw twice, once for the layout engine, and would put matplotlib's version in.
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = canvas.buffer_rgba()
    height, width, _ = pixels.shape
    image = Image.frombuffer("RGBA", (width, height), pixels, "raw", "RGBA", 0, 1)

    output = io.BytesIO()
    image.convert("RGB").save(output, FIGURE_FORMAT, compress_level=3)
    return output.getvalue()
