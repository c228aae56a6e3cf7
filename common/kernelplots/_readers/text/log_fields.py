"""Take a log line apart into its named values: `N=1024`, `torch: 1.2 ms`, `56.3 us/run`."""

import re
from typing import NamedTuple

from ..._model import vocabulary
from ..._model.dim_kinds import is_setting, is_size
from ..._model.enums import MetricKind
from ..._model.metric import Unit, parse_unit
from ..._model.names import names_a_latency, phase_of, split_words, unique_name
from .headers import parse_header
from .numbers import looks_numeric, stands_for_a_number

#: The column for a line's own words, which inference may take for the implementation.
LABEL = "kernel"

#: A date, a time of day, a level or a rank, as a logger puts before its message.
_PREFIX = re.compile(
    r"(?>(?:[\s\[\]|:-]*+(?:\d{4}-\d\d-\d\dT?|\d\d-\d\d(?= \d\d:)|\d\d:\d\d:\d\d[.,\d]*+Z?"
    r"|(?:INFO|DEBUG)\b|\w++\.py:\d++))+)[\s\[\]|:-]*+"
)
_NUMBER = r"[-+]?(?:\d{1,3}(?>(?:,\d{3})+)(?![\d=])|\d++)(?:\.\d++)?(?:[eE][-+]?\d++)?"
_UNIT = r"[^\W\d][\w/]*+(?!\s?=)"
_QUANTITY = re.compile(
    rf"(?P<number>{_NUMBER})(?: ?(?:±|\+/?-) ?{_NUMBER})?(?![.\d]\d)"
    rf"(?:(?P<gap> {{0,2}})(?P<unit>%|{_UNIT}))?"
)
_SPREAD = re.compile(rf" ?(\()?(?:±|\+/?-) ?{_NUMBER}(?: ?%| ?[nuµm]?s\b)?(?(1)\))")
_KEY = r"(?P<key>[^\W\d][\w./-]*+(?: ?[(\[][^()\[\]=]{1,24}[)\]])?)"
_BRACKETS = r"\[[^\[\]=]*+\]|\([\d, ]++\)"
_START = re.compile(
    rf"(?<![\w.]){_KEY} ?(?P<sign>=|:(?!:))\s*+|(?P<shape>\[[\d, ]++\]|\([\d, ]++\))"
    r"|(?<![\w./^])(?<![\w]-)(?=\d)"
)
_WORD = re.compile(rf"{_BRACKETS}|[^\s,;:()\[\]=|]++(?!\s?=)")
_FIELD_END = re.compile(r"\s*+(?:[,;|]|$)|\s\s")
_SEPARATOR = re.compile(r"[,;|()\[\]]|(?<!:):(?!:)| -++>? |\s\s")
#: A place in the source, which is no part of the message.
_SOURCE_LINE = re.compile(r"(?<![\w./-])[\w./-]+\.(?:c|cc|cpp|cu|cuh|h|hpp|rs|go):\d++")
#: A speedup that closes the line, as in `0.7 s (1.59)`.
_CLOSING_RATIO = re.compile(r"(?<=s) ++\( *+\d++\.\d++ ?[x×]?\)$")
#: As in `time: ( 0.25) s`.
_PADDED_NUMBER = re.compile(rf"(?<=[:=] )\( *+({_NUMBER})\)")
#: A kernel's first few outputs, printed beside its time.
_SOME_OUTPUTS = re.compile(r"\[[-+\d'e, ]*+\.[-+\d'e,. ]*+\]")
#: A program prints these while it works, or to lead the eye to the value as Rust's tests do.
_LEADER_DOTS = re.compile(r"(?<=:) *+\.{3,}|(?<=\S) ++\.{3} bench(?=:)")
_PER_SECOND = re.compile(r" per sec(?:ond)?\b")
_TIME_PER_ITEM = re.compile(rf"(?<![\d.])(?<![:=] )(?P<time>{_NUMBER} [num]?s) (?P<item>per \w+)")
_PERCENTILE = re.compile(r"\b(\d\d)(?:p|th|%)(?= ?[=:])")
#: As Go prints it, before the time that it was divided into.
_ITERATIONS = re.compile(rf"(?<=\s)(\d++)(?=\s++{_NUMBER} [num]?s/op\b)")
#: As criterion prints an estimate, between its bounds.
_TIME = rf"({_NUMBER} [pnuµμm]?s)"
_BOUNDED = re.compile(rf"(?:\btime: *+)?\[{_TIME} {_TIME} {_TIME}\]")
_TRAILING_NAME = re.compile(r" ([^\W\d]\w*+(?: \w++)?)(?=[,;]| \||$)")
_WORK_UNIT = re.compile(r" ?[KMGT]FLOPs?\b")
_FILLER = re.compile(r"(?i)\s*(?:\b(?:took|takes|is|was|in|at)|\.{3,})$")


class LogField(NamedTuple):
    name: str
    text: str
    is_measured: bool


def fields_of(line: str) -> list[LogField]:
    """In their order, with distinct names. The words that name nothing come first, as `LABEL`."""
    prefix = _PREFIX.match(line)
    text = line[prefix.end() if prefix else 0 :].rstrip()
    text = _CLOSING_RATIO.sub("", _SOURCE_LINE.sub("", text) if ":" in text else text)
    text = _PADDED_NUMBER.sub(r"\1", _SOME_OUTPUTS.sub("", text))
    text = _PER_SECOND.sub("/s", _TIME_PER_ITEM.sub(r"\g<item> time: \g<time>", text))
    text = _PERCENTILE.sub(r"p\1", _LEADER_DOTS.sub("", text))
    text = _ITERATIONS.sub(r"iterations=\1", text)
    text = _BOUNDED.sub(r"time=\2, time_low=\1, time_high=\3", text)

    fields: list[LogField] = []
    words: list[str] = []
    done = position = 0
    while start := _START.search(text, position):
        before, phrase = _split_last_phrase(text[done : start.start()])
        read = _read_keyed if start["key"] else _read_bare
        found = None if start["shape"] else read(text, start, phrase)
        if found:
            field, done, unused = found
            # In `1.2 ms (padded to 8)` the number belongs to a remark.
            has_words = field.name == "arg" and (unused or before.endswith("]"))
            is_remark = has_words and any(each.is_measured for each in fields)
            if not is_remark:
                words += [before, unused]
                fields.append(field)
        position = max(done, start.end(), start.start() + 1)

    # A closing word or two may be the outcome, or whose line it is.
    closing = text[done:].strip(" ,;:|-.()[]") if fields else ""
    if closing.casefold() in vocabulary.CLOSING_OUTCOMES:
        fields.append(LogField("status", closing, False))
    elif re.fullmatch(r"[^\W\d][\w.-]*(?: [\w.-]+)?", closing) and text.endswith((")", "]")):
        words.append(closing)

    named_words = [word for word in " ".join(words).split() if re.search(r"\w", word)]
    return _named(fields, _unwrapped(" ".join(named_words)))


def _unwrapped(label: str) -> str:
    """Without the punctuation around it. A bracket that closes a part of it stays."""
    label = label.strip(" ,;:|-()[]")
    for opening, closing in ("()", "[]"):
        if label.rfind(opening) > label.rfind(closing):
            label += closing
    return label


def has_failed(field: LogField) -> bool:
    """`bias=None` is a setting."""
    return stands_for_a_number(field.text) and field.text.casefold() not in ("none", "null")


def _split_last_phrase(text: str) -> tuple[str, str]:
    """The words right before a value may be its name."""
    text = text.rstrip()
    phrase = _SEPARATOR.split(text)[-1]
    return text.removesuffix(phrase), phrase.strip(" -")


def _read_keyed(text: str, start: re.Match[str], phrase: str) -> tuple[LogField, int, str] | None:
    """The field, where it ends, and what of `phrase` is not in its name."""
    key = start["key"]
    value, unit, end = _quantity_at(text, start.end())
    if not value:
        word = _WORD.match(text, start.end())
        if not word:
            return None
        value, end = word[0], word.end()
        # In `softmax: torch 1.2 ms` the colon only ends a label.
        if start["sign"] == ":" and not _FIELD_END.match(text, end):
            return None

    name = f"{phrase} {key}".strip()
    header = parse_header(name)
    is_figure = looks_numeric(value) or stands_for_a_number(value)
    is_work = key.casefold() == "flops" and (value.isdigit() or bool(_WORK_UNIT.match(text, end)))
    # In `Time float16: 0.27` the quantity comes first.
    is_led_by_one = "." in value and header.names_a_quantity and header.name == key
    names_a_quantity = (bool(header.unit) and not is_work) or parse_header(key).names_a_quantity
    names_a_quantity = names_a_quantity or is_led_by_one
    is_measured = _is_rate_or_time(unit) or (is_figure and names_a_quantity)
    # `Torch time: 1.2 ms` has a name of two words, whereas `gemm N=128` has a label.
    are_words = len(key) > 1 and (phrase.islower() or phrase.istitle())
    is_one_name = is_measured or (are_words and not text[: start.start()].endswith("  "))
    if (start["sign"] == ":" or f"{key} =" in start[0]) and is_one_name:
        return LogField(name, value, is_measured), end, ""
    return LogField(key, value, is_measured), end, phrase


def _read_bare(text: str, start: re.Match[str], phrase: str) -> tuple[LogField, int, str] | None:
    value, unit, end = _quantity_at(text, start.end())
    if not value:
        return None
    if _is_rate_or_time(unit):
        # `9.8 ms ITL` has its name after it.
        after = None if phrase else _TRAILING_NAME.match(text, end)
        if after and (names_a_latency(after[1]) or parse_header(after[1]).names_a_quantity):
            return LogField(after[1], value, True), after.end(), ""
        return LogField(_FILLER.sub("", phrase), value, True), end, ""

    rest, _, word = phrase.rpartition(" ")
    if is_size(word) or is_setting(word) or (word and "." in value):
        return LogField(word, value, parse_header(word).names_a_quantity), end, rest
    # `17761 runs` has its name after it.
    if following := re.compile(rf" ({_UNIT})(?! ?[:\d])").match(text, end):
        return LogField(following[1], value, False), following.end(), phrase
    return LogField("arg", value, False), end, phrase


def _quantity_at(text: str, position: int) -> tuple[str, Unit | None, int]:
    """Its text with any unit and spread, the unit, and where it ends. Empty text for none."""
    found = _QUANTITY.match(text, position)
    if not found or text.startswith("^", found.end()):
        return "", None, position
    unit = parse_unit(found["unit"] or "")
    # These are a batch, a sequence length and a count of operations.
    if unit and not (found["gap"] and found["unit"] in ("B", "S", "flops")):
        spread = _SPREAD.match(text, found.end())
        end = spread.end() if spread else found.end()
        return text[position:end], unit, end
    if found["unit"] and not found["gap"] and found["unit"] not in ("x", "%"):
        return "", None, position  # A word such as `4bit` or `128x64`.
    end = found.start("gap") if found["gap"] and found["unit"] != "%" else found.end()
    return text[position:end], None, end


def _is_rate_or_time(unit: Unit | None) -> bool:
    """`4 MB` is more often a size."""
    return unit is not None and unit.kind is not MetricKind.MEMORY


def _without_shared_owner(fields: list[LogField]) -> tuple[str, list[LogField]]:
    """In `mine fwd: 1 ms, bwd: 2 ms` both are mine."""
    measured = [field for field in fields if field.is_measured and field.name]
    if len(measured) < 2:
        return "", fields
    first, *others = measured
    owner, _, name = first.name.rpartition(" ")
    owner = parse_header(owner).name
    names = [name, *(field.name for field in others)]
    if not owner or not all(_is_part_or_quantity(each) for each in names):
        return "", fields
    return owner, [field._replace(name=name) if field is first else field for field in fields]


def _is_part_or_quantity(name: str) -> bool:
    own = parse_header(name).name
    return phase_of(own) == set(split_words(own))


def _names_a_kernel(name: str, fields: list[LogField]) -> bool:
    """Whether a measurement's name says whose it is, and not what was measured."""
    header = parse_header(name)
    if header.names_a_quantity:
        return False
    if not header.unit:
        return header.name == name
    # In `gram NS  2.5 ms` the name only seems to have a unit, since the value has another.
    units = {_quantity_at(each.text, 0)[1] for each in fields if each.name == name}
    return None not in units and header.unit not in units


def _named(fields: list[LogField], label: str) -> list[LogField]:
    """A measurement with no name of its own takes the last one's, as in `ref=2 ms (8 GB/s)`."""
    if not label:
        label, fields = _without_shared_owner(fields)
    names = {field.name for field in fields if field.is_measured and field.name}
    if len(names) == 1 and not label and not any(map(has_failed, fields)):
        (name,) = names
        header = parse_header(name)
        # A line about one kernel has the same form as the next kernel's.
        if _names_a_kernel(name, fields):
            label = name
            fields = [each._replace(name="") if each.name == name else each for each in fields]
        elif len(fields) > 1 and header.name and name.startswith(f"{header.name} "):
            # A long name leaves only one space before `Time:`.
            label, rest = header.name, name.removeprefix(header.name).strip()
            fields = [each._replace(name=rest) if each.name == name else each for each in fields]

    named = [LogField(LABEL, label, False)] if label else []
    owner = ""
    for field in fields:
        name = field.name
        if field.is_measured and name.startswith("per "):
            name = f"{owner} {name}".strip()
        elif field.is_measured and name:
            owner = parse_header(name).name
        taken = [each.name for each in named]
        if field.is_measured and (not name or name in taken):
            _, unit, _ = _quantity_at(field.text, 0)
            name = f"{owner} ({unit.symbol})".strip() if unit else name
        named.append(field._replace(name=unique_name(name, taken)))
    return named
