"""What a cell of a status column says of its row."""

import re
from enum import Enum, auto

from ..._model.names import split_words
from .field import Field, Role

_FINE = re.compile(
    r"(?i)|ok(ay)?|success(ful)?|succeeded|pass(ed)?|true|yes|done|valid|correct|measured|[✓✔✅]"
    r"|none|-|n/a|ref(erence)?"
)
_SKIPPED = re.compile(r"(?i)skip.*|disabled|not[ _]run")
_FAILED = re.compile(
    r"(?i)fail|(?<![a-z])(err(or)?|oom|nan)(?![a-z])|error$|out[ _]of|time(d[ _])?out|crash|invalid"
    r"|unsupported|not[ _]supported|exception|abort|killed|^(false|no|[✗✘❌])$"
)
_WRONG = re.compile(r"(?i)incorrect|wrong|mismatch")


class Outcome(Enum):
    FINE = auto()
    #: The measurement is valid, but is marked.
    WARNING = auto()
    #: The case was not run, which is no failure.
    SKIPPED = auto()
    FAILED = auto()
    WRONG = auto()


def outcome_of(text: str, status: Field) -> Outcome:
    if _FINE.fullmatch(text):
        return Outcome.FINE
    if _SKIPPED.fullmatch(text):
        return Outcome.SKIPPED
    if status.role is Role.FAILURE_REASON:
        return Outcome.WRONG if _WRONG.search(text) else Outcome.FAILED

    # A column such as `correct` or `passed` is about the output, and `status` about the run.
    words = set(split_words(status.name))
    negative = Outcome.FAILED if words & {"status", "ok", "success"} else Outcome.WRONG

    # A status of 0 is an exit code, whereas `valid` of 0 is a no. A status of 1 could be either.
    if text == "0":
        return Outcome.FINE if "status" in words else negative
    if text == "1":
        return Outcome.WARNING if "status" in words else Outcome.FINE

    if "warn" in text.lower():
        return Outcome.WARNING
    if _WRONG.search(text):
        return Outcome.WRONG
    return negative if _FAILED.search(text) else Outcome.WARNING
