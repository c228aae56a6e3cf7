"""Parse JSON, and report what is wrong with it as bad input."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from ..._errors import InputError, bad_file

MAX_JSON_DEPTH = 200
_DECODER = json.JSONDecoder()
_VALUE_START = re.compile(
    r'^[ \t]*+(?P<value>\{\s*+(?:"|\Z)|\[\s*+(?:\{|\[\s*+["{]))', re.MULTILINE
)
_KEYED_NUMBER = re.compile(r'" ?: ?\[?-?\d')
_NEXT_ON_THE_LINE = re.compile(r"[ \t,]*+\{")

_STRING_OR_NO_BRACKET = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"?|[^"\[\]{}]+', re.DOTALL)


def json_values(text: str, name: str) -> list[tuple[int, Any]]:
    """Each object or list that starts a line, with that line's number.

    Other output may come first only where the JSON is plainly the results.
    """
    if not _VALUE_START.match(text.lstrip()[:1000]) and not _is_amid_output(text):
        return []

    _refuse_deep_nesting(text, name)
    values: list[tuple[int, Any]] = []
    line, offset, end = 1, 0, 0
    while start := _VALUE_START.search(text, end):
        if values:
            _refuse_fragment(text, end, start.start(), name)
        line += text.count("\n", offset, start.start())
        offset = start.start()
        value, end = _decode(text, start.start("value"), name, 1)
        values.append((line, value))
        if _NEXT_ON_THE_LINE.match(text, end):
            raise bad_file(name, line, "another JSON value follows on its line", "Keep one to it.")
    if values:
        _refuse_fragment(text, end, len(text), name)
    return values


def _refuse_fragment(text: str, start: int, end: int, name: str) -> None:
    """Other output may follow a value, but a line with a key and a number is a damaged record."""
    if fragment := _KEYED_NUMBER.search(text, start, end):
        line = text.count("\n", 0, fragment.start()) + 1
        cause = "it holds part of a JSON record, but does not start with one"
        raise bad_file(name, line, cause, "Give each record a whole line of its own.")


def _is_amid_output(text: str) -> bool:
    if '"benchmarks"' in text:
        return "\n{" in text
    # Two whole records, or a value that ends the file. A table may have its settings over it.
    is_last = text[-100:].rstrip(" \n`").endswith(("\n}", "\n]")) and re.search(r"\n[{\[]\n", text)
    return bool(is_last) or text.count('\n{"') > 1


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    """The value that `text` starts with. Other output may follow it, but not a second object."""
    _refuse_deep_nesting(text, name)
    value, end = _decode(text, 0, name, first_line)
    second = text.find("{", end)
    if second >= 0:
        line = first_line + text.count("\n", 0, second)
        raise bad_file(name, line, "another JSON value follows the first", "Keep one to a file.")
    return value


def _refuse_deep_nesting(text: str, name: str) -> None:
    brackets = _STRING_OR_NO_BRACKET.sub("", text)
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    if max(depths, default=0) > MAX_JSON_DEPTH:
        raise too_deep(name)


def _decode(text: str, start: int, name: str, first_line: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = f"the JSON is broken or cut short ({error.msg})"
        line = first_line + error.lineno - 1
        raise bad_file(name, line, cause, "Write the file again.") from None
    except ValueError:
        cause = "the JSON holds a number that is too long"
        raise bad_file(name, first_line, cause, "Write the file again.") from None
    except RecursionError:
        raise too_deep(name) from None


def too_deep(name: str) -> InputError:
    cause = f"its JSON is nested more than {MAX_JSON_DEPTH} deep"
    return bad_file(name, None, cause, "No benchmark or profiler writes that; check the file.")


@contextmanager
def expecting(format_name: str, name: str, line: int | None = None) -> Iterator[None]:
    """Report JSON of the wrong structure as bad input."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:120]
        cause = f"it does not have the structure of {format_name} ({problem})"
        raise bad_file(name, line, cause, "Give the file as the tool wrote it.") from None
