"""Replace or remove a generated file only while it is still as kernelplots wrote it.

What a file looks like is no evidence, so the hash of each one is recorded when it is written. A
build keeps those in its manifest, and a report or a site in a hidden file of its folder.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ._errors import bad_file
from ._files import as_bytes, digest, require_writable, write_files

REPORT_RECORD = ".kernelplots-report"
SITE_RECORD = ".kernelplots-site"


def update_outputs(
    outputs: Mapping[Path, bytes | None],
    recorded: Mapping[Path, Collection[str]],
    records: Mapping[Path, bytes | str],
) -> None:
    """Write all of it, or refuse and write nothing.

    Args:
        outputs: The new content of each file, or None where it is to be removed.
        recorded: The hashes that each file may have, if nobody has changed it.
        records: The files that describe the outputs, which are written with them.
    """
    for path, content in outputs.items():
        if os.path.lexists(path) and not _holds(path, content):
            _require_unchanged(path, recorded.get(path, ()), is_removed=content is None)

    contents = {path: content for path, content in outputs.items() if content is not None}
    write_files({**contents, **records})
    for path in outputs.keys() - contents.keys():
        path.unlink(missing_ok=True)


def _holds(path: Path, content: bytes | None) -> bool:
    return path.is_file() and path.read_bytes() == content


def _require_unchanged(path: Path, hashes: Collection[str], *, is_removed: bool) -> None:
    if _hashes_of(path).isdisjoint(hashes):
        state = (
            "it was edited, or kernelplots did not write it"
            if hashes
            else "kernelplots has no record of it"
        )
        cause = f"{state}, and it would be {'removed' if is_removed else 'replaced'}"
        raise bad_file(path, None, cause, "Nothing was written. Move it away, or delete it.")
    require_writable(path)


def _hashes_of(path: Path) -> set[str]:
    if not path.is_file():
        return set()
    content = path.read_bytes()
    # Git may have changed the line ends at checkout.
    return {digest(content), digest(content.replace(b"\r\n", b"\n"))}


class OutputFolder:
    """Holds one report or one site, perhaps among files of the user's."""

    def __init__(self, folder: Path, record_name: str) -> None:
        self._folder = folder
        self._record = folder / record_name
        #: The hash of each file that was written last time, by its path within the folder.
        self._earlier: dict[str, str] = {}
        if self._record.is_file():
            for line in self._record.read_text("utf-8", "surrogateescape").split("\n"):
                stored, _, name = line.partition(" ")
                # The record may have come with a checkout, so it must not reach outside.
                if name and (folder / name).parent.resolve().is_relative_to(folder.resolve()):
                    self._earlier[name] = stored

    def has(self, name: str) -> bool:
        """Whether that file was written last time, and is still there."""
        return name in self._earlier and (self._folder / name).exists()

    def replace(self, files: Mapping[str, bytes | str], inputs: Iterable[str] = ()) -> None:
        """Write `files`, and remove the earlier ones that are not among them.

        No file among `inputs` is touched. An input of `-` is standard input.
        """
        outputs: dict[Path, bytes | None] = {}
        record = ""
        for name, content in files.items():
            path = self._folder / name
            if _is_among(path, inputs):
                cause = "it is an input, and the output would replace it"
                raise bad_file(path, None, cause, "Move it, or give --out another folder.")
            outputs[path] = as_bytes(content)
            # A file that was there already, and only happens to be the same, stays the user's.
            if name in self._earlier or not path.exists():
                record += f"{digest(as_bytes(content))} {name}\n"

        removed = [name for name in self._earlier if name not in files]
        for name in removed:
            if not _is_among(self._folder / name, inputs):
                outputs[self._folder / name] = None

        recorded = {self._folder / name: [stored] for name, stored in self._earlier.items()}
        update_outputs(outputs, recorded, {self._record: record})
        for name in removed:
            self._remove_empty_parents(name)

    def _remove_empty_parents(self, name: str) -> None:
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self._folder / parent).rmdir()


def _is_among(path: Path, inputs: Iterable[str]) -> bool:
    for name in inputs:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(0) if name == "-" else Path(name).stat()):
                return True
    return False
