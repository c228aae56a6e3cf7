"""What every report ends with: how the data was measured, and its caveats."""

from collections.abc import Sequence
from pathlib import PurePath

from .._collections import unique
from .._model.dimension import fixed_dims
from .._model.row import Origin, Row, origins_of
from .._wording.text import shape_label
from .blocks import Block, Bullets, Heading, caveat_blocks


def closing_blocks(rows: Sequence[Row], method: Sequence[str], notes: Sequence[str]) -> list[Block]:
    facts = list(method)
    if fixed := fixed_dims(rows):
        facts.append(f"Fixed: {shape_label(fixed)}.")
    # A file and its earlier self may be described alike.
    facts += unique(map(_describe_origin, origins_of(rows)))
    return [Heading("Set-up"), Bullets(facts), *caveat_blocks(notes)]


def _describe_origin(origin: Origin) -> str:
    details = [origin.device or "device not recorded"]
    if origin.timer:
        details.append(origin.timer)
    details += [f"{name} {text}" for name, text in origin.details]
    return f"{PurePath(origin.file).name}: {'; '.join(details)}."
