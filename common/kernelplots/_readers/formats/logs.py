"""Logs: lines of one repeated form, and blocks of `Name (unit): value`."""

import re
from bisect import bisect
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ..._collections import group_by
from ..._model import vocabulary
from ..._model.dim_kinds import describes_problem, is_setting, is_size
from ..._model.names import split_words
from ..._model.tally import LeftOut
from ..text.captions import is_caption, is_rule, pairs_in, with_captions
from ..text.delimited import noting_a_cut
from ..text.document import MAX_LINE, Document, Line
from ..text.headers import parse_header
from ..text.log_fields import LABEL, LogField, fields_of, has_failed
from ..text.numbers import digits_in, is_measured, looks_numeric, stands_for_a_number
from ..text.table import Record, Table, table_of_records

_COUNT = re.compile(r"(?<![\w.,=:-])(?<![=:] )(\d++) ([a-z]++)\b(?! ?[=:])")
_REPEAT = re.compile(r"(?i)\b(run|trial) #?(\d++)(?: ?(?:/|of) ?\d++)?(?![\w.]| \w)")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*+")

#: A line's number, its text and its fields.
_Parsed = tuple[int, str, list[LogField]]


class _Entry(NamedTuple):
    line: int
    fields: list[LogField]

    @property
    def form(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.fields)

    @property
    def case(self) -> list[LogField]:
        return [each for each in self.fields if not each.is_measured]


@dataclass
class _Section:
    caption: list[str]
    #: The caption without the text in code fences, of which only sizes and names are kept.
    prose: list[str]
    entries: list[_Entry] = field(default_factory=list)
    #: Its lines of one `Name: value` each, by name.
    block: dict[str, _Entry] = field(default_factory=dict)


def tables(document: Document) -> list[Table]:
    lines = _parsed_lines(document)
    sections = _sections(document, lines)
    forms = _result_forms(sections)

    # Where people pasted each output under words of their own, those name it best.
    has_prose = "```" in document.text and all(section.prose for section in sections)
    has_prose = has_prose and all(old.prose != new.prose for old, new in pairwise(sections))

    found = []
    unread = []
    for section in sections:
        own = []
        present = {entry.form for entry in section.entries}
        own_forms = [form for form in forms if form in present] or forms
        for form, entries in group_by(section.entries, partial(_form_of, forms=own_forms)).items():
            if form:
                table = table_of_records(document.name, list(map(_record, entries)))
                own.append(noting_a_cut(document, table))
            else:
                unread += entries
        if section.block:
            own.append(_block_table(document.name, list(section.block.values())))
        if own:
            found.append((own, section.prose if has_prose else section.caption))

    tables = with_captions(found)
    if tables:
        # A line that shares names with the results may be one that was cut short.
        names = {name for form in forms for name in form if name != LABEL and name[0] != "("}
        suspect = [each.line for each in unread if names.intersection(each.form)]
        others = [each.line for each in unread if each.line not in suspect]
        others += [number for number, _, fields in lines if _has_bare_figures(fields, names)]
        tables[0] = tables[0].with_unread_lines(LeftOut.UNREAD_TABLE, suspect)
        tables[0] = tables[0].with_unread_lines(LeftOut.TEXT, others)
    return tables


def _parsed_lines(document: Document) -> list[_Parsed]:
    lines = [
        (number, text, fields_of(text))
        for number, text in document.lines
        if len(text) <= MAX_LINE and not is_rule(text)
    ]
    return _with_names_measured_throughout(lines)


def _has_bare_figures(fields: list[LogField], result_names: set[str]) -> bool:
    """`N=1 eager=0.4465 graph=0.3239` names a case, and may be results that lack their unit."""
    if any(each.is_measured for each in fields):
        return False
    names_a_case = any(each.name in result_names for each in fields)
    return names_a_case and sum(is_measured(each.text) for each in fields) > 1


def _sections(document: Document, lines: list[_Parsed]) -> list[_Section]:
    sections: list[_Section] = []
    caption: list[str] = []
    prose: list[str] = []
    fences = [line.number for line in document.lines if line.text.lstrip().startswith("```")]
    # Where all such lines have one name, they are a repeated form like any other.
    has_blocks = len({fields[0].name for _, _, fields in lines if _is_block_line(fields)}) > 1

    for number, text, fields in lines:
        entry = None if vocabulary.PROGRESS.search(text) else _as_entry(number, text, fields)
        if entry is None:
            caption.append("" if vocabulary.PROGRESS.search(text) else _as_caption(text, fields))
            is_fenced = bisect(fences, number) % 2
            prose.append(_problem_in(caption[-1]) if is_fenced else caption[-1].removeprefix("- "))
            continue

        if sections and caption and _repeats_the_best(entry, caption[-1], sections[-1]):
            caption = []
            continue

        is_in_block = has_blocks and _is_block_line(entry.fields)
        if not sections or _ends_section(sections[-1], entry, caption, is_in_block):
            sections.append(_Section(list(filter(None, caption)), list(filter(None, prose))))
        caption, prose = [], []

        if is_in_block:
            sections[-1].block[fields[0].name] = entry
        else:
            sections[-1].entries.append(entry)
    return sections


def _with_names_measured_throughout(lines: list[_Parsed]) -> list[_Parsed]:
    """Where one line has `torch=1.2 ms`, another's `torch=0.44` is a result too."""
    names = {each.name for _, _, fields in lines for each in fields if each.is_measured}

    def promoted(each: LogField) -> LogField:
        is_figure = looks_numeric(each.text) or stands_for_a_number(each.text)
        return each._replace(is_measured=True) if each.name in names and is_figure else each

    return [(number, text, list(map(promoted, fields))) for number, text, fields in lines]


def _as_entry(number: int, text: str, fields: list[LogField]) -> _Entry | None:
    """None for a line with neither a measurement nor a failure."""
    if any(each.is_measured for each in fields):
        return _Entry(number, fields)
    if fields and (failure := _failure_in(text, fields)):
        return _Entry(number, [*fields, LogField("status", f"failed: {failure}", False)])
    return None


def _repeats_the_best(entry: _Entry, caption: str, section: _Section) -> bool:
    """A tuner ends by printing its winner again."""
    earlier_fields = (earlier.fields for earlier in section.entries)
    return bool(vocabulary.BEST_CAPTION.search(caption)) and entry.fields in earlier_fields


def _ends_section(section: _Section, entry: _Entry, caption: list[str], is_in_block: bool) -> bool:
    """`caption` has the lines of text since the last entry."""
    if not is_in_block:
        return any(map(is_caption, filter(None, caption))) or _starts_over(section, entry, caption)
    # A block has headings of its own, and ends where a name comes again.
    return entry.fields[0].name in section.block or (bool(caption) and caption[-1].endswith(":"))


def _starts_over(section: _Section, entry: _Entry, caption: list[str]) -> bool:
    """Where the first case comes again under other words, it is no sample of the same work."""
    words = [text for text in caption if text and not re.search("(?i)warn|error", text)]
    if not words or not section.entries or words[-1] in section.caption:
        return False
    return entry.case == section.entries[0].case


def _is_block_line(fields: list[LogField]) -> bool:
    return len(fields) == 1 and fields[0].is_measured and not fields[0].name.startswith("(")


def _failure_in(text: str, fields: list[LogField]) -> str:
    """Only a line that names a case can say that it failed."""
    names_a_case = any(describes_problem(each.name) for each in fields)
    if not names_a_case or (len(fields) == 1 and vocabulary.RUN_OUTCOME.search(fields[0].name)):
        return ""
    found = vocabulary.LOGGED_FAILURE.search(text)
    return text[found.start() :].strip() if found else ""


def _as_caption(text: str, fields: list[LogField]) -> str:
    """`Batch size: 32` is a setting. `Successful requests: 200` says nothing of what follows."""
    text = _MOMENT.sub("", text)
    text = _REPEAT.sub(lambda found: f"{found[1].lower()}={found[2]}", text)
    if "=" in text or not fields or any(each.name in (LABEL, "arg") for each in fields):
        # As in `Running with 1024 elements`.
        return _COUNT.sub(lambda found: _as_setting(*found.groups()), text.strip())
    pairs = []
    for name, value, _ in fields:
        is_chosen = describes_problem(name) or is_setting(name) or value.isidentifier()
        if is_chosen and not vocabulary.RUN_OUTCOME.search(name):
            pairs.append(f"{re.sub(r'[^0-9A-Za-z]+', '_', name)}={value.replace(' ', '')}")
    return " ".join(pairs)


def _problem_in(text: str) -> str:
    """Only the settings that say what was measured."""
    pairs = pairs_in(text).items()
    return " ".join(f"{key}={value}" for key, value in pairs if describes_problem(key))


def _as_setting(count: str, noun: str) -> str:
    return f"{noun}={count}" if is_size(noun) and len(noun) > 2 else f"{count} {noun}"


def _result_forms(sections: list[_Section]) -> list[tuple[str, ...]]:
    """Those that are repeated, or all of them where none is."""
    measured = [
        entry
        for section in sections
        for entry in section.entries
        if any(each.is_measured for each in entry.fields)
    ]
    by_form = group_by(measured, lambda entry: entry.form)
    repeated = [form for form, entries in by_form.items() if len(entries) > 1]
    has_blocks = sum(len(section.block) for section in sections) > 1
    return repeated or ([] if has_blocks else list(by_form))


def _form_of(entry: _Entry, forms: list[tuple[str, ...]]) -> tuple[str, ...]:
    """A line about a failure lacks some of its form's fields. Empty for a line of no form."""
    if entry.form in forms:
        return entry.form
    is_failure = entry.form[-1] == "status" or any(map(has_failed, entry.fields))
    names = set(entry.form) - {"status"}
    fitting = [form for form in forms if is_failure and names <= set(form)]
    return fitting[0] if len(fitting) == 1 else ()


def _record(entry: _Entry) -> Record:
    return Record(entry.line, {}, {each.name: each.text for each in entry.fields})


def _block_table(file: str, entries: list[_Entry]) -> Table:
    """The names are metrics in a serving report, and may otherwise be implementations."""
    words = {word for entry in entries for word in split_words(entry.fields[0].name)}
    if words.isdisjoint(vocabulary.SERVING_WORDS):
        fields = [entry.fields[0] for entry in entries]
        return table_of_records(file, [_record(_Entry(entries[0].line, fields))])

    records = []
    for line, ((name, text, _),) in entries:
        # A unit after the number moves into the name, where the other lines have theirs.
        number = digits_in(text) or text
        unit = text.removeprefix(number).strip()
        if unit.replace("/", "").isalpha() and not parse_header(name).unit:
            name, text = f"{name} ({unit})", number
        records.append(Record(line, {}, {"metric": name, "value": text}))
    return table_of_records(file, records)


def holds_a_measurement(line: Line) -> bool:
    """Of a very long line, the two ends are looked at."""
    ends = {line.text[:MAX_LINE], line.text[-MAX_LINE:]}
    return any(is_measured(each.text) for text in ends for each in fields_of(text))
