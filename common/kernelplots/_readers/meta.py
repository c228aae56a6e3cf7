"""Read the optional `.meta.json` beside a data file."""

from pathlib import Path

from .._arguments import without_arguments
from .._errors import bad_file
from .._files import META_VERSION, meta_path
from .._model.row import Origin
from .text.document import Document, load, name_of
from .text.json_text import parse_json


def read_origin(path: str | Path) -> Origin:
    meta = meta_path(Path(path))
    if path == "-" or not meta.is_file():
        return Origin(name_of(path))
    return parse_origin(path, load(meta))


def parse_origin(path: str | Path, document: Document) -> Origin:
    meta = document.name
    entries = parse_json(document.text.lstrip(), meta)
    if not isinstance(entries, dict):
        fix = 'Write it as {"device": "..."}, or delete it.'
        raise bad_file(meta, 1, "it is not a JSON object", fix)
    version = entries.pop("format_version", META_VERSION)
    if version != META_VERSION:
        cause = f"its format_version is {version!r}, and this kernelplots reads {META_VERSION}"
        raise bad_file(meta, None, cause, "Upgrade kernelplots.")

    details = {name: _as_text(value) for name, value in entries.items() if value}
    if "command" in details:
        details["command"] = without_arguments(details["command"])
    device = details.pop("device", "")
    timer = details.pop("timer", "")
    return Origin(name_of(path), device, timer, tuple(details.items()))


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {part}" for name, part in value.items())
    return str(value)
