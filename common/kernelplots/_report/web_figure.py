"""A figure as a web page shows it: in both themes, wide and for a phone, with hints."""

import base64
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from .._charts.canvas.export import Rendered, render_figure
from .._collections import unique
from .._errors import InputError
from .._files import FIGURE_FORMAT, figure_file
from .._style import current_style, using_style
from .blocks import Download, Picture, WebImage

_MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}


class _Layout(NamedTuple):
    """One layout of a figure in both themes."""

    light: bytes
    dark: bytes
    spots: Sequence[object]


class WebFigure(NamedTuple):
    #: By format, in the theme and the size that were asked for.
    images: dict[str, bytes]
    is_dark: bool
    wide: _Layout
    phone: _Layout

    def _pictures(self, name: str) -> list[tuple[str, bytes]]:
        """The wide ones and then the phone's, each light and then dark."""
        # A figure's own name has no hyphen, so these are never taken.
        wide = [f"{name}-light", name] if self.is_dark else [name, f"{name}-dark"]
        stems = [*wide, f"{name}-phone-light", f"{name}-phone-dark"]
        contents = *self.wide[:2], *self.phone[:2]
        return list(zip(map(figure_file, stems), contents, strict=True))

    def files(self, name: str) -> dict[str, bytes]:
        files = {figure_file(name, each): image for each, image in self.images.items()}
        return files | dict(self._pictures(name))

    def embedded(self, name: str) -> WebImage:
        """With its files inside the page."""
        urls = {file: _data_url(file, content) for file, content in self.files(name).items()}
        return self.as_image(name, urls)

    def as_image(self, name: str, urls: Mapping[str, str]) -> WebImage:
        """`urls` are those of its `files`."""
        light, dark, phone_light, phone_dark = (urls[file] for file, _ in self._pictures(name))
        downloads = [
            Download(each.upper(), figure_file(name, each), urls[figure_file(name, each)])
            for each in self.images
        ]
        wide = Picture(light, dark, *_size_of(self.wide.light), self.wide.spots)
        phone = Picture(phone_light, phone_dark, *_size_of(self.phone.light), self.phone.spots)
        return WebImage(name, wide, phone, downloads)


def draw_for_web(
    draw: Callable[[], object],
    formats: Sequence[str],
    impl_order: Sequence[str] = (),
    kernel: str = "",
) -> tuple[Rendered, WebFigure]:
    style = current_style()
    formats = unique([FIGURE_FORMAT, *formats])
    rendered = render_figure(draw, formats, impl_order, kernel, with_hints=True)

    def redrawn(theme: str, size: str | None, with_hints: bool = False) -> Rendered:
        with using_style(style._replace(theme=theme, size=size)):
            return render_figure(draw, [FIGURE_FORMAT], impl_order, kernel, with_hints=with_hints)

    def layout(light: Rendered, dark: Rendered) -> _Layout:
        spots = light.spots or dark.spots
        return _Layout(light.images[FIGURE_FORMAT], dark.images[FIGURE_FORMAT], spots)

    if rendered.is_dark:
        wide = layout(redrawn("light", style.size), rendered)
    else:
        wide = layout(rendered, redrawn("dark", style.size))
    try:
        phone = layout(redrawn("light", "phone", with_hints=True), redrawn("dark", "phone"))
    except InputError:  # The author's font may be too large for a phone.
        phone = wide
    return rendered, WebFigure(rendered.images, rendered.is_dark, wide, phone)


def _size_of(png: bytes) -> tuple[int, int]:
    width, height = struct.unpack(">II", png[16:24])
    return width, height


def _data_url(file: str, content: bytes) -> str:
    media_type = _MEDIA_TYPES[file.rpartition(".")[2]]
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
