"""Which colour and marker each implementation has: grey for baselines, colours for the rest."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.colors import is_color_like, to_hex

from ..._analysis.rivals import declared_baselines
from ..._collections import unique
from ..._errors import InputError
from ..._model.names import customary_baselines
from ..._style import current_style, key_for
from ..._wording.text import quote
from .page_size import current_page
from .theme import Theme

_MARKERS = ("o", "s", "^", "D", "v", "P", "<")
#: Once the colours have all been used, they come round again with other dashes.
_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)))
_HATCHES = ("", "/////", ".....", "xxxxx", "-----")
#: With more names that look like a baseline's, a figure would be all grey.
_MAX_CUSTOMARY = 3


class Look(NamedTuple):
    colour: str
    marker: str
    dashes: object
    is_quiet: bool
    hatch: str = ""

    @property
    def line_style(self) -> dict[str, Any]:
        # Candidates are drawn over baselines.
        order = 2.0 if self.is_quiet else 2.2
        return {
            "color": self.colour,
            "marker": self.marker,
            "linestyle": self.dashes,
            "zorder": order,
        }


class Palette:
    """Looks are handed out in the order that names arrive, so a new name changes no earlier one."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._looks: dict[str, Look] = {}
        self._is_in_use = False

    def introduce(self, names: Sequence[str], baseline: str | None = None) -> None:
        new = [name for name in names if name not in self._looks]
        if len(new) == len(names) and not self._is_in_use:
            # A figure of other things than the experiment's implementations gets the first colours.
            self._looks.clear()
        quiet = self._quiet_among(new, baseline)
        for name in new:
            self._looks[name] = self._next_look(is_quiet=name in quiet)

    def look(self, name: str) -> Look:
        self._is_in_use = True
        if name not in self._looks:
            self._looks[name] = self._next_look(is_quiet=False)
        look = self._looks[name]
        return look._replace(colour=declared_colour(name) or look.colour)

    def hatch_of(self, colour: str) -> str:
        return next((look.hatch for look in self._looks.values() if look.colour == colour), "")

    def _quiet_among(self, names: list[str], baseline: str | None) -> list[str]:
        named = [baseline] if baseline is not None else []
        if current_style().baselines is not None:
            return [*named, *declared_baselines(names)]

        by_strength = list(unique([*named, *customary_baselines(names)]))
        has_loud = not all(look.is_quiet for look in self._looks.values())
        if set(names) <= set(by_strength) and names != named and not has_loud:
            # Something has to stand out.
            by_strength = by_strength[:-1]
        guessed = [name for name in names if name in by_strength and name not in named]
        return [*named, *guessed][:_MAX_CUSTOMARY]

    def _next_look(self, is_quiet: bool) -> Look:
        colours = self._theme.quiet_series if is_quiet else self._theme.series
        earlier = sum(look.is_quiet == is_quiet for look in self._looks.values())
        rounds, slot = divmod(earlier, len(colours))
        # Baselines take their markers from the other end.
        marker = _MARKERS[(-2 - earlier if is_quiet else earlier) % len(_MARKERS)]
        if current_page().is_for_print:
            # In grey, dashes and hatching must do what colour does.
            rounds = len(self._looks)
            hatch = _HATCHES[rounds % len(_HATCHES)]
        else:
            hatch = ""
        return Look(colours[slot], marker, _DASHES[rounds % len(_DASHES)], is_quiet, hatch)


def declared_colour(*names: object) -> str | None:
    """That of the first name which has one."""
    colours = current_style().colors
    for name in names:
        key = key_for(name, colours)
        if key is None:
            continue
        colour: Any = colours[key]
        if not is_color_like(colour):
            raise InputError(
                f"The colour of {quote(key)} is {colour!r}, which matplotlib does not know. "
                "Give one such as 'tab:red' or '#0072b2'."
            )
        return to_hex(colour)
    return None
