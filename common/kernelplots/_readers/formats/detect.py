"""Tell which format a file is in, and refuse truly where it is in none."""

import re
from dataclasses import replace

from ..._errors import InputError, bad_file
from ..._model.tally import LeftOut
from ..._wording.text import quote
from ..text.captions import is_rule
from ..text.delimited import plainly_delimited_by, read_delimited, with_numbered_header
from ..text.document import MAX_LINE, Document
from ..text.headers import parse_header
from ..text.numbers import is_measured, looks_numeric
from ..text.table import Table
from . import (
    cutlass,
    flaggems,
    gbench,
    hipblaslt,
    html_tables,
    liger,
    logs,
    markdown,
    nvbench,
    nvbench_console,
    own_pattern,
    plain_json,
    printed,
    pto,
    pytest_benchmark,
    torch_compare,
    triton,
)

_LARGE = 2**20
_PLAIN_CSV = re.compile(r"\w+(?:,\w+)+\n(?:[\w.+-]*(?:,[\w.+-]*)+\n){20}")
#: Tried in order on the text. Each gives no table for a file that is not its own.
_TEXT_FORMATS = {
    "nvbench": nvbench.tables,
    "pytest-benchmark": pytest_benchmark.tables,
    "Google Benchmark JSON": gbench.tables,
    "FlagGems record log": flaggems.record_tables,
    "FlagGems log": flaggems.tables,
    "JSON": plain_json.tables,
    "Google Benchmark console": gbench.console_tables,
    "pytest-benchmark console": pytest_benchmark.console_tables,
    "torch.utils.benchmark": torch_compare.tables,
    "nvbench console": nvbench_console.tables,
    "Markdown": markdown.tables,
    "Triton perf_report": triton.tables,
}
#: These would find something in almost any text, so they are tried only on what is plainly no CSV.
_LOOSE_FORMATS = {"printed table": printed.tables, "log": logs.tables}
#: Tried in order on a CSV. Each gives None for a table that is not its own.
_CSV_FORMATS = {
    "Google Benchmark CSV": gbench.adapt,
    "nvbench CSV": nvbench.adapt,
    "Liger-Kernel": liger.adapt,
    "pto-kernels": pto.adapt,
    "CUTLASS profiler": cutlass.adapt,
    "hipblaslt-bench": hipblaslt.adapt,
}
#: The header of Nsight Compute's CSV, a section of its text, or msprof's row for each block.
_COUNTER_REPORT = re.compile(
    r'(?mi)^"?ID\W+Process ID\W.*Kernel Name|^ *Section: .*\n *-{3}|^\W?block_id\W+sub_block_id\W'
)


def detect(document: Document, pattern: str | None = None) -> tuple[str, list[Table]]:
    """The format's name, and the file's content as tables."""
    if pattern is not None:
        return "log", own_pattern.tables(document, pattern)
    if len(document.sheets) > 1:
        return "workbook", _tables_of_sheets(document)

    head = document.text[:2000].lstrip()
    is_trace = head.startswith("{") and '"traceEvents"' in document.text
    if is_trace or (head.startswith("[") and '"ph"' in head):
        fix = "Read it with `kernelplots breakdown` or `kernelplots timeline`."
        raise bad_file(document.name, None, "it is a profiler trace", fix)
    if _COUNTER_REPORT.search(document.text, 0, 2**16):
        cause = "it is a profiler's report of hardware counters, and not benchmark results"
        raise bad_file(document.name, None, cause, "Read it with `kernelplots counters`.")

    document = html_tables.as_markdown(document)

    # Each of the other formats would search all of it first.
    if len(document.text) > _LARGE and _PLAIN_CSV.match(document.text):
        return _delimited(document)

    for name, read_format in _TEXT_FORMATS.items():
        if tables := read_format(document):
            tables = [table for table in tables if table.row_count]
            if not tables:
                cause = f"it is {name} output with no results"
                raise bad_file(document.name, None, cause, "Run the benchmark again.")
            return _beside_code_blocks(document, tables) if name == "Markdown" else (name, tables)
    if document.json_values or re.sub("[ \n]", "", head).startswith(("[]", "{}")):
        raise bad_file(document.name, None, "its JSON holds no results", "Run the benchmark again.")

    separator = plainly_delimited_by(document)
    if not separator and (numbered := with_numbered_header(document)):
        table = read_delimited(numbered)
        return "CSV without a header", [replace(table, lines=table.lines - 1, header_line=1)]
    if separator in ("", "|") and (found := _loosely_read(document)):
        return found
    try:
        return _delimited(document)
    except InputError:
        if separator:
            raise
        raise _not_recognised(document) from None


def adapt_to_format(table: Table) -> tuple[str, Table] | None:
    """The format that a table's header gives away, and the table as that format means it."""
    for name, adapt in _CSV_FORMATS.items():
        if adapted := adapt(table):
            return name, adapted
    return None


def _loosely_read(document: Document) -> tuple[str, list[Table]] | None:
    for name, read_format in _LOOSE_FORMATS.items():
        tables = read_format(document)
        # A table of versions or settings may stand over a log of results.
        if any(map(_has_figures, tables)):
            too_long = [line for line in document.lines if len(line.text) > MAX_LINE]
            unread = [line.number for line in too_long if logs.holds_a_measurement(line)]
            return name, [tables[0].with_unread_lines(LeftOut.UNREAD_TABLE, unread), *tables[1:]]
    return None


def _beside_code_blocks(document: Document, tables: list[Table]) -> tuple[str, list[Table]]:
    """A page may describe the machine in Markdown, and paste its results in a code block."""
    # A tool's CSV may have been turned into Markdown as it stands.
    if len(tables) == 1 and (adapted := adapt_to_format(tables[0])):
        tables = [adapted[1]]
    if "```" not in document.text:
        return "Markdown", tables
    without_tables = Document(document.name, re.sub(r"(?m)^.*\|.*$", "", document.text))
    has_figures = any(map(_has_figures, tables))
    try:
        if not has_figures:
            return detect(without_tables)
        others = printed.tables(without_tables)
    except InputError:
        return "Markdown", tables

    lines = [table.header_line for table in others if _has_figures(table)]
    return "Markdown", [tables[0].with_unread_lines(LeftOut.UNREAD_TABLE, lines), *tables[1:]]


def _delimited(document: Document) -> tuple[str, list[Table]]:
    table = read_delimited(document, short_rows=gbench.has_short_rows(document))
    name, adapted = adapt_to_format(table) or ("TSV" if table.separator == "\t" else "CSV", table)
    return name, [adapted]


def _has_figures(table: Table) -> bool:
    for column in table.columns:
        header = parse_header(column.name)
        if header.unit or header.names_a_quantity or any(map(is_measured, column.texts[:100])):
            return True
    numeric = [column for column in table.columns if any(map(looks_numeric, column.texts[:100]))]
    return len(numeric) > 1 and len(table.columns) > 2


def _tables_of_sheets(document: Document) -> list[Table]:
    """A sheet of notes holds no table, but one with a broken table is refused."""
    found = {}
    for title, sheet in document.sheets.items():
        try:
            _, tables = _delimited(sheet)
            found[title] = tables[0]
        except InputError:
            if plainly_delimited_by(sheet):
                raise
    if not found:
        raise _not_recognised(document)
    if len(found) == 1:
        return list(found.values())
    return [table.with_dim("table", title) for title, table in found.items()]


def _not_recognised(document: Document) -> InputError:
    lines = [line for line in document.lines[:1000] if not is_rule(line.text)] or document.lines
    line = next((line for line in lines if re.search(r"\d\.\d", line.text)), lines[0])
    cause = (
        "the format was not recognised: it has no table under a header, no JSON, and no lines "
        f"with named measurements, only text such as {quote(line.text.strip())}"
    )
    fix = (
        "Describe a line with --pattern, as in --pattern '(?P<N>\\d+) (?P<time_ms>[\\d.]+)' "
        "(pattern= in a Source), or put a header over the rows."
    )
    return bad_file(document.name, line.number, cause, fix)
