"""Keep the arguments of a benchmark script out of what is recorded and shown.

Any of them may be a token or a password, and neither its name nor its form tells which.
"""

import json
import re
import shlex
from collections.abc import Sequence

HIDDEN = "..."
#: The two commands that kernelplots records, as far as the script's name, which may be quoted.
_UP_TO_SCRIPT = re.compile(
    r"""(?:python|kernelplots bench --runs \d+) (?>(?:'[^']*'|"[^"]*"|\S)+)(?= )"""
)
_COMMAND_ENTRY = re.compile(r'("command"\s*:\s*)("(?:[^"\\]|\\.)*")')


def command_text(start: Sequence[str], arguments: Sequence[str]) -> str:
    """Says only whether there were any arguments."""
    return shlex.join([*start, HIDDEN] if arguments else start)


def without_arguments(command: str) -> str:
    """A `.meta.json` that an earlier release wrote has the whole command."""
    found = _UP_TO_SCRIPT.match(command)
    return f"{found[0]} {HIDDEN}" if found else command


def meta_without_arguments(meta: bytes) -> bytes:
    """For a copy of such a file. All else in it stays as it is."""

    def shortened(entry: re.Match[str]) -> str:
        return entry[1] + json.dumps(without_arguments(json.loads(entry[2], strict=False)))

    text = meta.decode(errors="surrogateescape")
    return _COMMAND_ENTRY.sub(shortened, text).encode(errors="surrogateescape")


def hide_values(message: str, arguments: Sequence[str]) -> str:
    """An exception may quote what the script was given."""
    values = [argument for argument in arguments if not argument.startswith("-")]
    values += [argument.partition("=")[2] for argument in arguments]
    for value in sorted(filter(None, values), key=len, reverse=True):
        message = re.sub(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", HIDDEN, message)
    return message
