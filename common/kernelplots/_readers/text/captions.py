"""The text around a table, which gives it its dimensions, its side or its unit."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import chain

from ..._collections import group_by
from ..._model import vocabulary
from ..._model.dim_kinds import is_size
from ..._model.enums import MetricKind
from ..._model.metric import Unit, parse_unit
from ..._model.names import find_name, unique_name
from ..._model.shape import SplitSettings
from .document import Document, Line
from .numbers import is_measured
from .table import Table

_PAIR = re.compile(
    # A compiler's option, such as `-std=c++17`, is no setting of the benchmark.
    r"(?<![\w.])(?<!\s-)(?P<key>[^\W\d][\w.]*+) ?= *+"
    r"(?P<value>\[[^\[\]]*+\]|\([^()]*+\)|[^\s,;:()\[\]=|]++(?: ?(?:[nuµm]s|sec)\b)?)"
)
_COLON_PAIR = re.compile(r"(?<![\w.])([^\W\d]\w*+) ?: *+(?=\d)")
_CHANGE = re.compile(r"(?<!\w)[-+−]\d++\.\d++%")
_RULE = re.compile(r"[\s\-=_+|:*#~.\u2500-\u257f]*+|\s*+(?:```|~~~)[\w-]*+\s*")
_CLOSING_RESULT = re.compile(r": +\d+\.\d{3,}$")
_DECORATION = " \t#=-*_:>`─═━"
#: Text further above a table than this many lines is other output.
_TITLE_LINES = 4
_SETTING_LINES = 12


def is_rule(text: str) -> bool:
    """Or a blank line, or a code fence."""
    return bool(_RULE.fullmatch(text))


def pairs_in(text: str) -> dict[str, str]:
    """The settings in a line such as `N=1024 K=2048`. A line that reports a result has none."""
    found = _PAIR.finditer(_with_equals_signs(text))
    pairs = {pair["key"]: pair["value"].rstrip(".") for pair in found}
    is_result = any(map(is_measured, pairs.values())) or _CHANGE.search(text[:1000])
    return {} if is_result else pairs


def _with_equals_signs(text: str) -> str:
    """`M: 128, N: 256` are settings too, whereas one colon may be part of a sentence."""
    text = text[:1000]
    sizes = [key for key in _COLON_PAIR.findall(text) if is_size(key)]
    return _COLON_PAIR.sub(r"\1=", text) if len(sizes) > 1 else text


def title_of(text: str) -> str:
    """What a line says besides its settings."""
    text = _PAIR.sub("", _with_equals_signs(text)) if pairs_in(text) else text[:1000]
    text = re.sub(r"\([\s,;]*\)|\[[\s,;]*\]", "", text).replace("`", "")
    text = text.strip(_DECORATION + ",;|")
    if text.count("<") > text.count(">") and re.search(r"<\w+$", text):
        text += ">"
    if text.startswith("[") and text.find("]") == len(text) - 1:
        text = text[1:-1].strip(_DECORATION)
    return " ".join(text.removeprefix("Benchmarking ").split())


def is_caption(text: str) -> bool:
    """Whether a line among rows opens a new section, rather than being other output."""
    text = text.strip()
    if re.search(r"(?i)warn|error|\.\.\.$", text):
        return False
    is_decorated = text.endswith(":") or text.startswith(("#", "==", "--", "**"))
    words = [word for word in text.split() if re.search(r"\w", word)]
    is_short = len(words) <= 3 and not text.endswith(".") and ": " not in text
    return is_decorated or bool(pairs_in(text)) or is_short


def with_settings(table: Table, settings: dict[str, str]) -> Table:
    for key, value in reversed(settings.items()):
        if not find_name(key, table.names):
            table = table.with_dim(key, value)
    return table


def with_names(tables: Sequence[Table], names: Sequence[str]) -> list[Table]:
    """Each table gets its name as `table`, and the settings that all the names give."""
    all_settings = list(map(pairs_in, names))
    shared = set.intersection(*map(set, all_settings))
    named = []
    for table, name, settings in zip(
        tables, _without_shared_ending(names), all_settings, strict=True
    ):
        own = {key: value for key, value in settings.items() if key in shared}
        # A title of nothing but settings can be selected, and is not shown beside them.
        is_only_settings = own and own == settings and not title_of(name).strip(" ,`")
        if is_only_settings and set(own).isdisjoint(table.names):
            name = SplitSettings(name)
            name.parts = tuple(own)
        named.append(with_settings(table, own).with_dim("table", name))
    return named


def _without_shared_ending(titles: Sequence[str]) -> Sequence[str]:
    """As in `Add FP16 - mean of 10 runs`, where every table's title ends so."""
    endings = Counter(title.rpartition(" - ")[2] for title in titles if " - " in title)
    for ending, count in endings.items():
        starts = [title.removesuffix(f" - {ending}") for title in titles]
        # One table, such as nvidia-smi's, may be about something else.
        is_shared = count >= max(len(titles) - 1, 3) or count == len(titles) > 1
        if is_shared and len(set(starts)) == len(set(titles)) > 1:
            return starts
    return titles


def with_captions(sections: Sequence[tuple[Sequence[Table], Sequence[str]]]) -> list[Table]:
    """Each section is some tables and the lines between them and the last section.

    Settings become dimensions. Where sections share theirs, the titles go into `table`.
    """
    stated = _settings_of_each([lines[-_SETTING_LINES:] for _, lines in sections])
    # What is first said over a later table is other output, and would keep its cases unmatched.
    all_settings = [{key: each[key] for key in stated[0]} for each in stated]
    headings = _shared_headings([lines for _, lines in sections])
    captions = [_title_lines(lines, has_own_headings=not headings) for _, lines in sections]
    titles = _nested_titles(captions) or _title_of_each(captions)
    titles = list(_without_shared_ending(titles)) if titles else titles
    places = [
        (heading, *each.items())
        for heading, each in zip(headings or [""] * len(sections), all_settings, strict=True)
    ]
    if len(set(zip(places, titles, strict=True))) < len(sections):
        titles = _with_later_settings(titles, captions, stated[0])
    are_distinct = len(set(places)) == len(sections)
    are_names = len(set(titles)) > 1 and all(0 < len(title.split()) <= 3 for title in titles)
    needs_titles = not are_distinct or are_names or _repeats_differ(all_settings, titles)

    found = []
    taken: dict[object, list[str]] = {}
    for (tables, _), settings, title, place in zip(
        sections, all_settings, titles, places, strict=True
    ):
        namesakes = taken.setdefault(place, [])
        namesakes.append(unique_name(title or "table", namesakes))
        for table in tables:
            table = with_settings(table, settings)
            table = table.with_dim("table", namesakes[-1]) if needs_titles else table
            found.append(table.with_dim("section", str(place[0])) if headings else table)
    return found


def _with_later_settings(
    titles: Sequence[str], captions: Sequence[Sequence[str]], dims: Container[str]
) -> list[str]:
    """Settings that only some sections have are no dimensions, so they stay in the titles."""
    found = []
    for title, lines in zip(titles, captions, strict=True):
        settings = pairs_in(lines[-1]).items() if lines else ()
        words = [f"{key}={value}" for key, value in settings if key not in dims]
        found.append(" ".join([*words, title]).strip())
    return found


def _repeats_differ(all_settings: Sequence[dict[str, str]], titles: Sequence[str]) -> bool:
    """Numbered repeats are pooled, so their numbers must not stand in for titles that differ."""
    title_of_case: dict[object, str] = {}
    for settings, title in zip(all_settings, titles, strict=True):
        case = tuple(each for each in settings.items() if each[0] not in vocabulary.REPEAT_NUMBERS)
        if len(case) < len(settings) and title_of_case.setdefault(case, title) != title:
            return True
    return False


def _settings_of_each(captions: Sequence[Sequence[str]]) -> list[dict[str, str]]:
    """A setting holds until it is given again, as when loops are nested."""
    settings: dict[str, str] = {}
    found = []
    for lines in captions:
        for line in lines:
            settings = settings | pairs_in(line)
        found.append(settings)
    return found


def _title_lines(lines: Sequence[str], has_own_headings: bool) -> Sequence[str]:
    """A Markdown heading holds for all the output under it."""
    # A line with a result closes the section above, and would give each a title of its own.
    lines = [line for line in lines if not _CLOSING_RESULT.search(line)]
    headings = list(filter(_is_heading, lines))
    if not has_own_headings:
        # What stands over a heading closes the section above.
        start = lines.index(headings[-1]) + 1 if headings else 0
        return lines[start:][-_TITLE_LINES:]
    near = lines[-_TITLE_LINES:]
    return [*near, *headings[-1:]] if set(headings).isdisjoint(near) else near


def _is_heading(line: str) -> bool:
    return bool(re.match(r"#+ ", line) and title_of(line))


def _shared_headings(captions: Sequence[Sequence[str]]) -> list[str]:
    """The heading over each section, where there are several that each stand over several."""
    headings = []
    heading = ""
    for lines in captions:
        heading = title_of(next(filter(_is_heading, reversed(lines)), heading))
        headings.append(heading)
    return headings if all(headings) and 1 < len(set(headings)) <= len(headings) / 2 else []


def _nested_titles(captions: Sequence[Sequence[str]]) -> list[str]:
    """Each section's titles from the outermost, where the inner ones come round again.

    Nested loops print an outer title once, and it holds for the shorter captions that follow.
    """
    paths: list[list[str]] = []
    for lines in captions:
        own = list(filter(None, map(title_of, lines)))
        outer = paths[-1][: max(len(paths[-1]) - len(own), 0)] if paths else []
        paths.append([*outer, *own])

    innermost = {tuple(path[-1:]) for path in paths}
    if not 1 < len(innermost) < len(set(map(tuple, paths))) == len(paths):
        return []
    everywhere = set.intersection(*map(set, paths))
    return [" / ".join(text for text in path if text not in everywhere) for path in paths]


def _title_of_each(captions: Sequence[Sequence[str]]) -> list[str]:
    """The nearest line that does not stand over every table. It too holds until the next."""
    headings = [title_of(next(filter(_is_heading, reversed(lines)), "")) for lines in captions]
    if all(headings) and len(set(headings)) == len(headings) > 1:
        return headings

    candidates = [list(filter(None, map(title_of, lines))) for lines in captions]
    everywhere = set.intersection(*map(set, candidates)) if candidates else set()
    counts = Counter(chain.from_iterable(map(set, candidates)))
    common = {text for text, count in counts.items() if count > max(len(candidates) / 2, 2)}
    title = ""
    found = []
    for own in candidates:
        telling = [text for text in own if text not in everywhere]
        # `Before:` says more than the command line that follows it.
        sides = [text for text in telling if len(text.split()) <= 3 and text not in common]
        title = (sides or telling or [title])[-1]
        found.append(title)
    return found


_STATEMENT = re.compile(
    r"(?i)\b(?:(?:times?|timings?|results?|values?|numbers?|runtimes?|latenc(?:y|ies)|throughput"
    r"|performance|measured|reported|given)\b(?:[^.|]|\.(?=\w)){0,120}? (?P<sentence>in)"
    r"|units? ?(?:is|are|:)[^.|\d(]{0,12}?|单位 ?[:为是]?)"
    r" ?[(*`]*(?P<unit>[a-zµμ][a-z/]+)"
    r"(?=[)*`.,:;，。]|$| (?:to|and|per) |(?(sentence) (?:\(|on |for |with )|$))"
)
_MAX_LINES = 2000


def stated_unit(document: Document) -> tuple[str, Line] | None:
    """With the line that states it. None unless every such statement agrees."""
    found: dict[Unit, tuple[str, Line]] = {}
    for line in document.lines[:_MAX_LINES]:
        for statement in _STATEMENT.finditer(line.text[:1000]):
            unit = parse_unit(statement["unit"])
            if unit and unit.kind is not MetricKind.MEMORY:
                found.setdefault(unit, (statement["unit"], line))
    return next(iter(found.values())) if len(found) == 1 else None


#: As in `N=4096` and `M=N=K=4096`.
_STATED_SIZE = re.compile(r"(?<![\w.=-])((?:[A-Za-z_]++ ?= ?){1,4})(\d[\dx×]*+[kKM]?)(?![\w.]\w)")


def sizes_stated_once(text: str, columns: Sequence[str]) -> list[str]:
    """The sizes that the text gives only one value, and that no column holds."""
    if "=" not in text:
        return []
    # Where some size has several values, the others may belong to only a part of the results.
    values = group_by(_STATED_SIZE.findall(text), lambda found: found[0].replace(" ", ""))
    stated = []
    for keys, found in values.items():
        name = keys.partition("=")[0]
        if is_size(name) and not find_name(name, columns):
            if len({value for _, value in found}) > 1:
                return []
            stated.append(f"{keys}{found[0][1]}")
    return stated
