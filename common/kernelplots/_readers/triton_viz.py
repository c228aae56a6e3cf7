"""The mask statistics that triton-viz's profiler prints after each launch."""

import re

from .._errors import bad_file
from .._model.masks import Lanes
from .._model.row import Origin
from .._model.shape import Shape, Value
from .text.document import Document

_TITLE = re.compile(r"Mask (?:Ratio|Usage) Statistics")
_COUNT = r"(\d[\d,]{0,24})"
_OVERALL = re.compile(
    rf"(Load|Store) Operations:\s+(?:Total mask elements: +{_COUNT}\s+False elements: +{_COUNT}\s|No )"
)
_RANKED = re.compile(
    rf"#\d+\. (LOAD|STORE) at (.+)\s+Total elements: {_COUNT}\s+False elements: {_COUNT} "
)
_LISTED = re.compile(rf"^(load|store) +(\S.{{0,80}}?) +{_COUNT} +{_COUNT} +[\d.]+%", re.MULTILINE)

#: (total, false) lanes by operation and source line. The line is empty for an operation's overall counts.
Counts = dict[tuple[str, str], tuple[int, int]]


def recognises(document: Document) -> bool:
    return bool(_TITLE.search(document.text))


def lanes(document: Document, origin: Origin, notes: list[str]) -> list[Lanes]:
    """Counters add up over a kernel's launches, so only each kernel's last block counts."""
    starts = [title.start() for title in _TITLE.finditer(document.text)]
    kernels: list[Counts] = []
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        block = _block(document, start, end)
        earlier = next((counts for counts in reversed(kernels) if _continues(counts, block)), None)
        if earlier is None:
            kernels.append(block)
        else:
            earlier.update(block)
    notes.append(
        "triton-viz counts one block of the grid unless PROFILER_ENABLE_BLOCK_SAMPLING=0 was set."
    )
    if len(kernels) < len(starts) and not any(site for counts in kernels for _, site in counts):
        notes.append(
            "The output names no source lines, so rising counts were taken as launches of one kernel."
        )
    rows = []
    for number, counts in enumerate(kernels, 1):
        kernel: dict[str, Value] = {"kernel": number} if len(kernels) > 1 else {}
        for (op, site), (total, false) in _with_rest(counts).items():
            shape = {**kernel, "op": op, **({"site": site} if site else {})}
            rows += [Lanes(Shape(shape), total - false, total, (origin,))] * (total > 0)
    return rows


def _block(document: Document, start: int, end: int | None) -> Counts:
    text, line = document.text[start:end], document.text.count("\n", 0, start) + 1
    overall = [(op, "", total or "0", false or "0") for op, total, false in _OVERALL.findall(text)]
    sites = [*_RANKED.findall(text), *_LISTED.findall(text)[5:]]
    counts: Counts = {}
    for op, site, *numbers in overall + sites:
        total, false = (int(number.replace(",", "")) for number in numbers)
        before = counts.get((op.lower(), site.strip()), (0, 0)) if site else (0, 0)
        counts[op.lower(), site.strip()] = before[0] + total, before[1] + false
    if len(overall) != 2 or any(
        not 0 <= false <= total for total, false in _with_rest(counts).values()
    ):
        raise bad_file(
            document.name,
            line,
            "these mask statistics are cut short or do not add up",
            "Save the whole output.",
        )
    return counts


def _continues(earlier: Counts, later: Counts) -> bool:
    """Whether `later` is the same kernel after another launch: the same lines, and no counter has fallen."""
    grown = all(
        key in later and later[key][0] >= total and later[key][1] >= false
        for key, (total, false) in earlier.items()
    )
    return grown and earlier != later


def _with_rest(counts: Counts) -> Counts:
    """Each line's counts, and in place of the overall counts what the lines leave of them."""
    rest = {}
    for (op, site), (total, false) in counts.items():
        listed = [
            pair for (other, line), pair in counts.items() if other == op and line and not site
        ]
        rest[op, site] = (
            total - sum(pair[0] for pair in listed),
            false - sum(pair[1] for pair in listed),
        )
    return rest
