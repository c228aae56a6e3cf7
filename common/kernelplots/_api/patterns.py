"""Find the files of a pattern such as `data/int{bits}/*.csv`, and what their names hold."""

import glob
import re
from pathlib import Path

from .._errors import bad_file

_PLACEHOLDER = re.compile(r"\{(?P<name>[A-Za-z_]\w*)\}")
_SPECIAL_PART = re.compile(r"(\{[A-Za-z_]\w*\}|\*\*/|[*?]|\[[^\]]+\])")
_WILDCARDS = {"**/": "(?:.*/)?", "*": ".*?", "?": "."}


def match_files(folder: Path, pattern: str) -> dict[Path, dict[str, str]]:
    """Each file in natural order, with the text that stands in its name for each placeholder."""
    # A file's real name may have brackets or braces in it.
    if (folder / pattern).is_file():
        return {folder / pattern: {}}

    # The glob finds the files, and the regular expression reads the placeholders.
    names = glob.glob(_PLACEHOLDER.sub("*", pattern), root_dir=folder, recursive=True)  # noqa: PTH207
    regex = _as_regex(Path(pattern).as_posix())
    files = {}
    for name in sorted(names, key=_natural_order):
        found = regex.fullmatch(Path(name).as_posix())
        if found and (folder / name).is_file() and not name.endswith(".meta.json"):
            files[folder / name] = found.groupdict()

    if not files:
        fix = "Add it, or correct the path in the source."
        raise bad_file(folder / pattern, None, "no such file", fix)
    return files


def fixed_prefix(pattern: str) -> str:
    """The file or folder that holds everything the pattern can match."""
    return re.split(r"[^/]*[*?{\[]", pattern)[0] or "."


def _natural_order(name: str) -> str:
    """`bd8` comes before `bd20`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _as_regex(pattern: str) -> re.Pattern[str]:
    pieces = []
    seen = set()
    for part in _SPECIAL_PART.split(pattern):
        if placeholder := _PLACEHOLDER.fullmatch(part):
            # A placeholder that occurs twice has the same value in both places.
            name = placeholder["name"]
            pieces.append(f"(?P={name})" if name in seen else f"(?P<{name}>[^/]+?)")
            seen.add(name)
        elif part in _WILDCARDS:
            pieces.append(_WILDCARDS[part])
        elif re.fullmatch(r"\[.+\]", part):
            pieces.append(".")  # The glob has checked the character already.
        else:
            pieces.append(re.escape(part))
    return re.compile("".join(pieces))
