"""What holds for all the charts of one figure, and is chosen by whoever asked for the figure.

A figure's function is the user's, so these cannot be passed down to its charts as arguments.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import matplotlib as mpl

from ..._errors import InputError
from ..._style import current_style
from .page_size import PageSize, current_page
from .theme import DARK, LIGHT, Theme, page_params


class Settings(NamedTuple):
    #: Implementations in the order of their colours, so that each has one across an experiment.
    impl_order: Sequence[str] = ()
    #: What titles open with, where neither the author nor the data names the kernel.
    kernel: str = ""
    #: Installed fonts for characters that the theme's fonts lack.
    extra_fonts: Sequence[str] = ()
    #: Whether the figure is only to be saved, so that pyplot must not get to show it.
    is_offscreen: bool = False
    #: Whether it is for a web page, which says what is under the pointer.
    wants_hints: bool = False


_DEFAULTS = Settings()
_settings = ContextVar("settings", default=_DEFAULTS)
_applied_theme: ContextVar[tuple[Theme, PageSize] | None] = ContextVar(
    "applied_theme", default=None
)


def current_settings() -> Settings:
    return _settings.get()


def current_theme() -> Theme:
    style = current_style()
    return _theme(style.theme, style.colormap)


@cache
def _theme(name: str | None, colormap: str | None) -> Theme:
    theme = DARK if name == "dark" else LIGHT
    if colormap is None:
        return theme
    if colormap not in mpl.colormaps:
        raise InputError(f"colormap={colormap!r} is not known. Give one such as 'PuOr'.")
    return replace(theme, colormap=colormap)


@contextmanager
def using_settings(settings: Settings) -> Iterator[None]:
    token = _settings.set(settings)
    try:
        with applying_theme():
            yield
    finally:
        _settings.reset(token)


@contextmanager
def applying_theme() -> Iterator[None]:
    """Nested use changes nothing, so a plot script's own `rc_context` holds inside a build."""
    theme, page = current_theme(), current_page()
    if _applied_theme.get() == (theme, page):
        yield
        return

    params = theme.rc_params | page_params(page)
    params["font.family"] += current_settings().extra_fonts
    token = _applied_theme.set((theme, page))
    try:
        with mpl.rc_context(params):
            yield
    finally:
        _applied_theme.reset(token)
