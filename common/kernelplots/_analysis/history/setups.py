"""Notes on a set-up that changed between runs, which may be all that a step is."""

from collections.abc import Iterator, Sequence

from ..._model.row import Origin, origins_of
from ..._wording.notes import Note
from ..._wording.text import listing
from ..caveats import SETUP_ENTRIES
from .runs import MeasuredRun


def setup_changes(measured: Sequence[MeasuredRun]) -> Iterator[Note]:
    changes: dict[str, list[str]] = {}
    latest: dict[tuple[str, str], str] = {}
    for run, rows in measured:
        # Each device has series of its own, and so a set-up of its own.
        setups = {origin.device: _setup_of(origin) for origin in origins_of(rows)}
        for device, setup in setups.items():
            for entry, text in setup.items():
                if latest.setdefault((device, entry), text) != text:
                    latest[device, entry] = text
                    changes.setdefault(entry, []).append(str(run))
    for entry, runs in changes.items():
        what = entry.replace("_", " ")
        yield Note(
            f"The {what} changed at {listing(runs, 5)}.",
            f"The {what} changed at {listing(runs, 1)}.",
        )


def _setup_of(origin: Origin) -> dict[str, str]:
    setup = {entry: origin.detail(entry) for entry in (*SETUP_ENTRIES, "software")}
    return {entry: text for entry, text in (setup | {"timer": origin.timer}).items() if text}
