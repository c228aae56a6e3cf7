"""What a cell of a status column says of its row."""

import re
from collections.abc import Sequence

from ..._model import vocabulary
from ..._model.names import name_key, split_words
from ..schema import Outcome, Role
from .field import Field

#: How torch and numpy print a boolean: `tensor(False, device='cuda:0')`, `np.False_`, `[False]`.
_WRAPPED_BOOLEAN = re.compile(r"(?:[\w.]+\(|np\.)?\[*(?P<value>True|False)(?:_|[\],)].*)")

#: As in `PASSED (max_err = 0.0)`, which tells of no error.
_SIZE_OF_ERROR = re.compile(r"(?i) ?\([^()=:<]{0,40}err[^()=:<]{0,9}[=:<] ?\d[^()]{0,20}\)$")


#: What a yes means under a header that ends in one of these words.
FAULT_FLAGS = {
    **dict.fromkeys(("failed", "fail", "oom", "crashed", "timeout"), Outcome.FAILED),
    **dict.fromkeys(("wrong", "incorrect", "nan"), Outcome.WRONG),
    **dict.fromkeys(("skipped", "skip"), Outcome.SKIPPED),
}


def truth_of(text: str) -> bool | None:
    """None where the text is neither a yes nor a no."""
    if wrapped := _WRAPPED_BOOLEAN.fullmatch(text):
        text = wrapped["value"]
    if vocabulary.YES.fullmatch(text):
        return True
    return False if vocabulary.NO.fullmatch(text) else None


def is_plain_outcome(text: str) -> bool:
    return bool(vocabulary.PLAIN_OUTCOME.fullmatch(text))


def is_exit_code(field: Field) -> bool:
    return field.is_whole and bool(vocabulary.EXIT_CODE.fullmatch(name_key(field.name)))


def outcome_of(text: str, status: Field) -> Outcome:
    """A status is known by the good ones. Any other is a failure, a warning or a doubt."""
    if text and is_exit_code(status):
        return Outcome.FINE if truth_of(text) is False else Outcome.FAILED

    words = split_words(status.name)
    truth = truth_of(text)
    if truth is not None:
        return _outcome_of_flag(truth, text, status)

    text = _SIZE_OF_ERROR.sub("", text) if vocabulary.SUCCEEDED.match(text) else text
    if vocabulary.SUCCEEDED.fullmatch(text.strip("✓✔✅ ")) or vocabulary.NOTHING.fullmatch(text):
        return Outcome.FINE
    if vocabulary.SKIPPED.fullmatch(text):
        return Outcome.SKIPPED
    if text.casefold() == "unchecked":
        return Outcome.UNCHECKED
    # What follows the colon is an exception's own text, and may hold any word.
    if text.casefold().startswith("failed: ") and "status" in words:
        return Outcome.FAILED
    if status.role is Role.STATUS and "warn" in text.lower():
        return Outcome.WARNING
    if vocabulary.WRONG.search(text):
        return Outcome.WRONG
    if status.role is Role.FAILURE_REASON:
        return Outcome.FAILED
    if vocabulary.FAILED.search(text):
        return _meaning_of_no(words)
    return Outcome.WARNING if vocabulary.WARNING.search(text) else Outcome.UNKNOWN


def _outcome_of_flag(truth: bool, text: str, status: Field) -> Outcome:
    words = split_words(status.name)
    if status.role is Role.FAILURE_REASON:
        is_about_output = "mismatch" in words or "diff" in words
        fault = Outcome.WRONG if is_about_output else Outcome.FAILED
        return fault if truth else Outcome.FINE
    if words and words[-1] in FAULT_FLAGS:
        return FAULT_FLAGS[words[-1]] if truth else Outcome.FINE

    # A status of 0 is an exit code, whereas `valid` of 0 is a no. A status of 1 could be either.
    if "status" in words and text[0].isdigit():
        return Outcome.UNKNOWN if truth else Outcome.FINE
    return Outcome.FINE if truth else _meaning_of_no(words)


def _meaning_of_no(words: Sequence[str]) -> Outcome:
    """A column such as `correct` or `passed` is about the output, and `status` about the run."""
    is_about_run = not {"status", "ok", "success"}.isdisjoint(words)
    return Outcome.FAILED if is_about_run else Outcome.WRONG
