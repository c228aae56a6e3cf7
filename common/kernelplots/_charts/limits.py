"""What one figure may hold and still be read."""

from .._errors import InputError

MAX_CELLS = 10_000
MAX_PANELS = 64
MAX_STACKS = 120
#: Past this many cases, their names have no room.
MAX_NAMED_CASES = 60
MAX_NAMED_BARS = 90


class TooLarge(InputError):
    """The figure would be past the limits."""


def too_many_panels(count: int) -> TooLarge:
    return TooLarge(
        f"The figure has {count:,} panels, and the limit is {MAX_PANELS}. "
        "Select fewer with where()."
    )
