"""What every report ends with: how the data was measured, and its caveats."""

from collections.abc import Sequence
from pathlib import PurePath

from .._model.dimension import fixed_dims
from .._model.row import Row, origins_of
from .._wording.text import shape_label
from .blocks import Block, Bullets, Heading, caveats


def closing(rows: Sequence[Row], method: Sequence[str], notes: Sequence[str]) -> list[Block]:
    facts = list(method)
    if constants := fixed_dims(rows):
        facts.append(f"Fixed: {shape_label(constants)}.")
    for origin in origins_of(rows):
        details = [
            origin.device or "device not recorded",
            origin.timer,
            *(f"{name} {text}" for name, text in origin.details),
        ]
        facts.append(f"{PurePath(origin.file).name}: {'; '.join(filter(None, details))}.")
    return [Heading("Set-up"), Bullets(facts), *caveats(notes)]
