"""The mask statistics that triton-viz's profiler prints after each launch.

A block of statistics has overall counts for loads and for stores, then the five most wasteful
source lines, then perhaps a table of all lines.
"""

import re
from itertools import chain, pairwise
from typing import NamedTuple

from .._errors import bad_file
from .._model.masks import Lanes
from .._model.row import Origin
from .._model.shape import Shape, Value
from .._wording.notes import Note
from .text.document import Document

_TITLE = re.compile(r"Mask (?:Ratio|Usage) Statistics")
_COUNT = r"(\d[\d,]{0,24})"
_OVERALL = re.compile(
    rf"(Load|Store) Operations:\s+"
    rf"(?:Total mask elements: +{_COUNT}\s+False elements: +{_COUNT}\s|No )"
)
_TOP_SITE = re.compile(
    rf"#\d+\. (LOAD|STORE) at (.+)\s+Total elements: {_COUNT}\s+False elements: {_COUNT} "
)
_SITE_ROW = re.compile(rf"^(load|store) +(\S.{{0,80}}?) +{_COUNT} +{_COUNT} +[\d.]+%", re.MULTILINE)
_TOP_SITES = 5
#: The table cuts a site's name to this length, which loses its line number.
_CUT_LENGTH = 40
#: The site of an operation's overall counts.
_OVERALL_SITE = ""


class _Count(NamedTuple):
    total: int
    false: int


#: By operation and source line.
_Counts = dict[tuple[str, str], _Count]


def recognises(document: Document) -> bool:
    return bool(_TITLE.search(document.text))


def read_lanes(document: Document, origin: Origin) -> tuple[list[Lanes], list[Note]]:
    starts = [title.start() for title in _TITLE.finditer(document.text)]
    spans = pairwise([*starts, len(document.text)])
    blocks = [_read_block(document, start, end) for start, end in spans]
    kernels = _last_block_of_each_kernel(blocks)

    notes: list[Note] = [
        Note(
            "triton-viz counts one block of the grid unless PROFILER_ENABLE_BLOCK_SAMPLING=0 was "
            "set.",
            "The counts may cover only one block of the grid.",
        )
    ]
    names_sites = any(site for _, site in chain.from_iterable(kernels))
    if len(kernels) < len(blocks) and not names_sites:
        notes.append(
            Note(
                "The output names no source lines, so rising counts were taken as launches of "
                "one kernel."
            )
        )

    rows = []
    for number, counts in enumerate(kernels, 1):
        for (op, site), (total, false) in _without_double_counts(counts).items():
            shape: dict[str, Value] = {"kernel": number} if len(kernels) > 1 else {}
            shape["op"] = op
            if site:
                shape["site"] = site
            if total:
                rows.append(Lanes(Shape(shape), total - false, total, (origin,)))
    return rows, notes


def _read_block(document: Document, start: int, end: int) -> _Counts:
    text = document.text[start:end]
    counts: _Counts = {}
    overall = _OVERALL.findall(text)
    for op, total, false in overall:
        counts[op.lower(), _OVERALL_SITE] = _Count(_integer(total), _integer(false))

    # The table repeats the top sites. Lines whose names it cuts stay part of the overall counts.
    others = [row for row in _SITE_ROW.findall(text)[_TOP_SITES:] if len(row[1]) != _CUT_LENGTH]
    for op, site, total, false in _TOP_SITE.findall(text) + others:
        key = op.lower(), site.strip()
        so_far = counts.get(key, _Count(0, 0))
        counts[key] = _Count(so_far.total + _integer(total), so_far.false + _integer(false))

    adds_up = all(0 <= false <= total for total, false in _without_double_counts(counts).values())
    if len(overall) != 2 or not adds_up:
        cause = "these mask statistics are cut short or do not add up"
        raise bad_file(document.name, document.line_at(start), cause, "Save the whole output.")
    return counts


def _integer(text: str) -> int:
    return int(text.replace(",", "") or 0)


def _last_block_of_each_kernel(blocks: list[_Counts]) -> list[_Counts]:
    """Counters add up over a kernel's launches, so each block replaces that kernel's last."""
    kernels: list[_Counts] = []
    for block in blocks:
        for earlier in reversed(kernels):
            if _continues(earlier, block):
                earlier.clear()
                earlier.update(block)
                break
        else:
            kernels.append(block)
    return kernels


def _continues(earlier: _Counts, later: _Counts) -> bool:
    """Whether `later` is the same kernel after another launch: no line is gone, no counter fell."""
    # A line that has dropped out of the top five is among those that are not named.
    shares_a_site = any(site and (op, site) in later for op, site in earlier)
    unnamed = _without_double_counts(later) if shares_a_site else {}

    for (op, site), count in earlier.items():
        now = later.get((op, site)) or unnamed.get((op, _OVERALL_SITE))
        if now is None or now.total < count.total or now.false < count.false:
            return False
    return earlier != later


def _without_double_counts(counts: _Counts) -> _Counts:
    """Each line's counts, and in place of the overall counts what the lines leave of them."""
    remaining = dict(counts)
    for (op, site), count in counts.items():
        if site != _OVERALL_SITE and (rest := remaining.get((op, _OVERALL_SITE))):
            remaining[op, _OVERALL_SITE] = _Count(
                rest.total - count.total, rest.false - count.false
            )
    return remaining
