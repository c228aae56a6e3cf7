"""What a cell of a status column says of its row."""

import re
from collections.abc import Sequence

from ..._model.names import name_key, split_words
from ..schema import Outcome, Role
from .field import Field

_YES = re.compile(r"(?i)true|t|yes|y|1(\.0*)?|[✓✔✅]|是")
_NO = re.compile(r"(?i)false|f|no|n|0(\.0*)?|[✗✘❌]|否")
#: How torch and numpy print a boolean: `tensor(False, device='cuda:0')`, `np.False_`, `[False]`.
_WRAPPED_BOOLEAN = re.compile(r"(?:[\w.]+\(|np\.)?\[*(?P<value>True|False)(?:_|[\],)].*)")

_SUCCEEDED = re.compile(
    r"(?i)ok(ay)?|success(ful)?|succeeded|pass(ed)?|done|valid|correct|measured"
    r"|complete(d)?|finished|good|fine|normal|verified|match(ed)?|stable|通过|成功"
    # These only repeat a comparison, as nvbench's do.
    r"|same|fast(er)?|slow(er)?"
)
#: As in `PASSED (max_err = 0.0)`, which tells of no error.
_SIZE_OF_ERROR = re.compile(r"(?i) ?\([^()=:<]{0,40}err[^()=:<]{0,9}[=:<] ?\d[^()]{0,20}\)$")
_NOTHING = re.compile(r"(?i)|none|-|n/a|ref(erence)?")
_SKIPPED = re.compile(r"(?i)skip.*|disabled|not[ _]run")
_FAILED = re.compile(
    r"(?i)fail|(?<![a-z])(err(or)?|oom|nan)(?![a-z])|error$|out[ _]of|time(d[ _])?out|crash|invalid"
    r"|unsupported|not[ _]supported|exception|abort|killed"
    r"|(?<!de)fault|segv|\bsig[a-z]{3,4}\b|signal|core.dump|illegal|hang|hung|assert|panic|fatal|died"
    r"|terminated|broken|\bbad\b|exit\D*[1-9]|失败"
)
_WARNING = re.compile(r"(?i)warn|nois|unstable|throttl")
_EXIT_CODE = re.compile(r"(exit|ret|return|error|err)(code|status)|rc|errno")
_WRONG = re.compile(r"(?i)incorrect|wrong|mismatch|diverge|inaccurate|differs?$")
#: A whole cell that can only be an outcome, whatever its column is called.
_PLAIN_OUTCOME = re.compile(
    r"(?i)[✓✔✅✗✘❌]? ?(ok|success|pass(ed)?|(in)?correct|wrong|mismatch|fail(ed|ure)?|oom"
    r"|crash(ed)?|skip(ped)?)([:(].*| \(.*)?|[✓✔✅✗✘❌]"
)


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
    if _YES.fullmatch(text):
        return True
    return False if _NO.fullmatch(text) else None


def is_plain_outcome(text: str) -> bool:
    return bool(_PLAIN_OUTCOME.fullmatch(text))


def is_exit_code(field: Field) -> bool:
    return field.is_whole and bool(_EXIT_CODE.fullmatch(name_key(field.name)))


def outcome_of(text: str, status: Field) -> Outcome:
    """A status is known by the good ones. Any other is a failure, a warning or a doubt."""
    if text and is_exit_code(status):
        return Outcome.FINE if truth_of(text) is False else Outcome.FAILED

    words = split_words(status.name)
    truth = truth_of(text)
    if truth is not None:
        return _outcome_of_flag(truth, text, status)

    text = _SIZE_OF_ERROR.sub("", text) if _SUCCEEDED.match(text) else text
    if _SUCCEEDED.fullmatch(text.strip("✓✔✅ ")) or _NOTHING.fullmatch(text):
        return Outcome.FINE
    if _SKIPPED.fullmatch(text):
        return Outcome.SKIPPED
    if text.casefold() == "unchecked":
        return Outcome.UNCHECKED
    # What follows the colon is an exception's own text, and may hold any word.
    if text.casefold().startswith("failed: ") and "status" in words:
        return Outcome.FAILED
    if status.role is Role.STATUS and "warn" in text.lower():
        return Outcome.WARNING
    if _WRONG.search(text):
        return Outcome.WRONG
    if status.role is Role.FAILURE_REASON:
        return Outcome.FAILED
    if _FAILED.search(text):
        return _meaning_of_no(words)
    return Outcome.WARNING if _WARNING.search(text) else Outcome.UNKNOWN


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
