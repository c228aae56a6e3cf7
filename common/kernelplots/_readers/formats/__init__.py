"""Benchmark formats. Each module's `tables` returns nothing for a file that is not its own."""

from ..._errors import bad_file
from ..text.delimited import read_delimited
from ..text.document import Document
from ..text.table import Table
from . import flaggems, gbench, liger, markdown, nvbench, pto, pytest_benchmark, triton

_BY_TEXT = {
    "nvbench": nvbench.tables,
    "pytest-benchmark": pytest_benchmark.tables,
    "Google Benchmark JSON": gbench.tables,
    "FlagGems record log": flaggems.record_tables,
    "FlagGems log": flaggems.tables,
    "Markdown": markdown.tables,
    "Triton perf_report": triton.tables,
}
_BY_HEADER = {
    "Google Benchmark CSV": gbench.adapt,
    "Liger-Kernel": liger.adapt,
    "pto-kernels": pto.adapt,
}


def detect(document: Document) -> tuple[str, list[Table]]:
    """The format's name, and the file's content as tables."""
    head = document.text[:2000].lstrip()
    if '"traceEvents"' in head or (head.startswith("[") and '"ph"' in head):
        raise bad_file(
            document.name, None, "it is a profiler trace", "Read it with `kernelplots breakdown`."
        )
    for name, tables in _BY_TEXT.items():
        if found := tables(document):
            if not (filled := [table for table in found if len(table.lines)]):
                raise bad_file(
                    document.name,
                    None,
                    f"it is {name} output with no results",
                    "Run the benchmark again.",
                )
            return name, filled
    if document.json or head.replace(" ", "").replace("\n", "").startswith(
        ("[{", "[[", "[]", "{}")
    ):
        cause = "it is JSON, but not from Google Benchmark, nvbench or pytest-benchmark"
        raise bad_file(document.name, None, cause, "Write the results as CSV.")
    table = read_delimited(document)
    for name, adapt in _BY_HEADER.items():
        if adapted := adapt(table):
            return name, [adapted]
    return "TSV" if table.separator == "\t" else "CSV", [table]
