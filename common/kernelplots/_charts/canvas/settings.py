"""What holds for all the charts of one figure, and is chosen by whoever asked for the figure.

A figure's function is the user's, so these cannot be passed down to its charts as arguments.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import matplotlib as mpl

from .theme import LIGHT, Theme


class Settings(NamedTuple):
    theme: Theme = LIGHT
    #: Implementations in the order of their colours, so that each has one across an experiment.
    impl_order: Sequence[str] = ()
    #: Whether the figure is only to be saved, so that pyplot must not get to show it.
    is_offscreen: bool = False


_DEFAULTS = Settings()
_settings = ContextVar("settings", default=_DEFAULTS)
_theme_is_applied = ContextVar("theme_is_applied", default=False)


def current_settings() -> Settings:
    return _settings.get()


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
    if _theme_is_applied.get():
        yield
        return
    token = _theme_is_applied.set(True)
    try:
        with mpl.rc_context(current_settings().theme.rc_params):
            yield
    finally:
        _theme_is_applied.reset(token)
