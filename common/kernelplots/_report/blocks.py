"""The pieces of a report. All text in them is plain, and is escaped by whatever shows it."""

from collections.abc import Sequence
from typing import NamedTuple


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str
    strong: bool = False


class Image(NamedTuple):
    description: str
    target: str


class Bullets(NamedTuple):
    rows: Sequence[str]


class Rows(NamedTuple):
    """A table. `align` has an `l` or `r` for each column. With a `fold` it starts closed under that title."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    fold: str = ""


class Markup(NamedTuple):
    """Markdown that is already safe."""

    text: str


Block = Heading | Paragraph | Image | Bullets | Rows | Markup


def caveats(notes: Sequence[str]) -> list[Block]:
    return [Heading("Caveats"), Bullets(notes)] if notes else []
