"""`kernelplots.toml`: find the ones over a file, and check their form."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ._errors import InputError, bad_file

SETTINGS_FILE = "kernelplots.toml"
SETTINGS_VERSION = 1
_SECTIONS = ("read", "gate")


class SettingsTable(NamedTuple):
    """One `[[read]]` or `[[gate]]`."""

    file: Path
    entries: Mapping[str, Any]
    #: Its first line, and the text from there on.
    line: int
    text: str

    def fault(self, key: str, cause: str, fix: str) -> InputError:
        return bad_file(self.file, self.line + _line_of(key, self.text) - 1, cause, fix)

    def require_known_keys(self, known: list[str]) -> None:
        for key in self.entries:
            if key not in known:
                raise self.fault(key, f"{key!r} is not known", f"Choose from: {', '.join(known)}.")


def settings_files(folder: Path) -> Iterator[Path]:
    """From the nearest, as far up as the repository's top."""
    folder = folder.resolve()
    for each in (folder, *folder.parents):
        if (each / SETTINGS_FILE).is_file():
            yield each / SETTINGS_FILE
        marker = each / ".git"
        # A submodule is part of the repository around it.
        if marker.is_dir() or (marker.is_file() and b"/modules/" not in marker.read_bytes()):
            return


def settings_tables(folder: Path, section: str) -> Iterator[SettingsTable]:
    """From the outermost file to the nearest, and within a file from the top."""
    for file in reversed(list(settings_files(folder))):
        text, content = _load(file)
        header = rf"(?m)^[ \t]*\[\[\s*{section}\s*\]\]"
        starts = [found.start() for found in re.finditer(header, text)]
        for position, entries in enumerate(content.get(section, ())):
            start = starts[position] if position < len(starts) else 0
            yield SettingsTable(file, entries, text.count("\n", 0, start) + 1, text[start:])


def _load(file: Path) -> tuple[str, dict[str, Any]]:
    try:
        text = file.read_text("utf-8-sig")
        content = tomllib.loads(text)
    except UnicodeDecodeError:
        raise bad_file(file, 1, "it is not UTF-8 text", "Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.search(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        raise bad_file(file, line, f"it is not valid TOML ({cause})", "Correct it.") from None

    version = content.pop("format_version", SETTINGS_VERSION)
    if version != SETTINGS_VERSION:
        cause = f"its format_version is {version!r}, and this kernelplots reads {SETTINGS_VERSION}"
        raise bad_file(file, _line_of("format_version", text), cause, "Upgrade kernelplots.")
    for key, tables in content.items():
        are_tables = isinstance(tables, list) and all(isinstance(each, dict) for each in tables)
        if key not in _SECTIONS or not are_tables:
            fix = "Start each table with [[read]] or [[gate]], in double brackets."
            raise bad_file(file, _line_of(key, text), f"{key!r} is not understood here", fix)
    return text, content


def _line_of(key: str, text: str) -> int:
    """The first line that sets the key or opens its table, or else the first of all."""
    found = re.search(rf"""(?m)^[ \t\["']*{re.escape(key)}["']?\s*[=\].]""", text)
    return text.count("\n", 0, found.start()) + 1 if found else 1
