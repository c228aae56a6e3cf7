"""Parse JSON, and report what is wrong with it as bad input."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from ..._errors import InputError, bad_file

MAX_JSON_DEPTH = 200

_STRING_OR_NO_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]+', re.DOTALL)


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    """The value that `text` starts with. Other output may follow it, but not a second object."""
    brackets = _STRING_OR_NO_BRACKET.sub("", text)
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    if max(depths, default=0) > MAX_JSON_DEPTH:
        raise too_deep(name)

    try:
        value, end = json.JSONDecoder().raw_decode(text)
    except json.JSONDecodeError as error:
        cause = f"the JSON is broken or cut short ({error.msg})"
        raise bad_file(
            name, first_line + error.lineno - 1, cause, "Write the file again."
        ) from None
    except ValueError:
        cause = "the JSON holds a number that is too long"
        raise bad_file(name, first_line, cause, "Write the file again.") from None

    second = text.find("{", end)
    if second >= 0:
        line = first_line + text.count("\n", 0, second)
        raise bad_file(name, line, "another JSON value follows the first", "Keep one to a file.")
    return value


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
