"""Benchmark formats. Each only makes tables, so units, failures and repeats are handled once."""

import re

from ..._errors import bad_file
from ..text.delimited import read_delimited
from ..text.document import Document
from ..text.table import Table
from . import flaggems, gbench, liger, markdown, nvbench, pto, pytest_benchmark, triton

#: Tried in order on the text. Each gives no table for a file that is not its own.
_TEXT_FORMATS = {
    "nvbench": nvbench.tables,
    "pytest-benchmark": pytest_benchmark.tables,
    "Google Benchmark JSON": gbench.tables,
    "FlagGems record log": flaggems.record_tables,
    "FlagGems log": flaggems.tables,
    "Markdown": markdown.tables,
    "Triton perf_report": triton.tables,
}
#: Then tried in order on a CSV. Each gives None for a table that is not its own.
_CSV_FORMATS = {
    "Google Benchmark CSV": gbench.adapt,
    "nvbench CSV": nvbench.adapt,
    "Liger-Kernel": liger.adapt,
    "pto-kernels": pto.adapt,
}


def detect(document: Document) -> tuple[str, list[Table]]:
    """The format's name, and the file's content as tables."""
    head = document.text[:2000].lstrip()
    if '"traceEvents"' in head or (head.startswith("[") and '"ph"' in head):
        fix = "Read it with `kernelplots breakdown`."
        raise bad_file(document.name, None, "it is a profiler trace", fix)

    for name, read_format in _TEXT_FORMATS.items():
        if tables := read_format(document):
            tables = [table for table in tables if table.row_count]
            if not tables:
                cause = f"it is {name} output with no results"
                raise bad_file(document.name, None, cause, "Run the benchmark again.")
            return name, tables

    if document.json or re.sub("[ \n]", "", head).startswith(("[{", "[[", "[]", "{}")):
        cause = "it is JSON, but not from Google Benchmark, nvbench or pytest-benchmark"
        raise bad_file(document.name, None, cause, "Write the results as CSV.")

    table = read_delimited(document)
    name, adapted = adapt_to_format(table) or ("TSV" if table.separator == "\t" else "CSV", table)
    return name, [adapted]


def adapt_to_format(table: Table) -> tuple[str, Table] | None:
    """The format that a table's header gives away, and the table as that format means it."""
    for name, adapt in _CSV_FORMATS.items():
        if adapted := adapt(table):
            return name, adapted
    return None
