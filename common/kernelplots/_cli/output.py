"""Show a command's answer: in the terminal or as JSON, and with --out as files too."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from .._collections import unique
from .._errors import InputError
from .._wording.text import listing, printable
from .look import Look

if TYPE_CHECKING:
    from .._analysis.gate import Gate
    from .._report.report import Report


class Output(NamedTuple):
    """Where a command's report goes, and how its figures look."""

    folder: Path | None
    as_json: bool
    look: Look

    def deliver(
        self, report: "Report", inputs: Sequence[str], files: Mapping[str, bytes] = {}
    ) -> None:
        """`inputs` are never overwritten, and `files` are saved beside the report."""
        if self.folder:
            from .._report.folder import write_report

            blocks, drawings = report.document()
            tables: dict[str, bytes | str] = {**report.tables(), **files}
            written = write_report(
                self.folder,
                blocks,
                drawings,
                inputs,
                self.look.formats,
                tables,
                with_page=self.look.html,
            )
            list_written(written.paths)
            warn(written.warnings)

        if self.as_json:
            show_json(report.json())
        else:
            from .._report.reports import MAX_ROWS
            from .terminal import print_blocks

            print_blocks(report.terminal(), MAX_ROWS)


def gate_status(gate: "Gate") -> int:
    """Says on standard error why the gate does not pass."""
    for failure in gate.failures:
        click.echo(f"Not cleared: {printable(failure)}", err=True)
    if gate.doubts and not gate.failures:
        raise InputError(
            f"The gate cannot pass while the reading is in doubt. {' '.join(gate.doubts)}"
        )
    return 1 if gate.failures else 0


def show_json(content: Mapping[str, object]) -> None:
    click.echo(json.dumps(content, allow_nan=False, check_circular=False))


def warn(warnings: Iterable[str]) -> None:
    for warning in unique(warnings):
        click.echo(f"Warning: {printable(warning)}", err=True)


def list_written(paths: Sequence[Path]) -> None:
    click.echo(f"Wrote {listing(paths)}", err=True)
