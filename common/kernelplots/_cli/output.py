"""Show a command's answer: in the terminal or as JSON, and with --out as files too."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import click

from .._report.blocks import Block, Bullets, Heading, Paragraph, Rows
from .._wording.text import listing, printable, shorten

MAX_ROWS = 30
_STYLES = {"faster": "blue", "slower": "red", "FAIL": "red", "same": "dim", "inconclusive": "dim"}


def show_json(content: Mapping[str, object]) -> None:
    click.echo(json.dumps(content, allow_nan=False, check_circular=False))


def show(blocks: Sequence[Block], max_rows: int = MAX_ROWS) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    # Text objects are never read as markup. Off a terminal, nothing is wrapped or coloured.
    terminal = sys.stdout.isatty()
    console = Console(highlight=False, force_terminal=terminal, width=None if terminal else 10_000)
    for index, block in enumerate(blocks):
        if index and not isinstance(blocks[index - 1], Heading):
            console.line()
        if isinstance(block, Heading | Paragraph):
            console.print(
                Text(printable(block.text), "bold" if getattr(block, "strong", True) else ""),
                soft_wrap=True,
            )
        elif isinstance(block, Bullets):
            console.print(
                Text("\n".join(f"- {printable(row)}" for row in block.rows)), soft_wrap=True
            )
        elif isinstance(block, Rows):
            table = Table(
                box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
            )
            for title, side in zip(block.header, block.align, strict=True):
                table.add_column(
                    Text(shorten(printable(title), 60)),
                    justify="right" if side == "r" else "left",
                    overflow="fold",
                )
            for row in block.rows[:max_rows]:
                table.add_row(
                    *(Text(shorten(printable(cell), 110), _STYLES.get(cell, "")) for cell in row)
                )
            console.print(table)
            if len(block.rows) > max_rows:
                console.print(
                    f"and {len(block.rows) - max_rows:,} more; --json and --out have them all",
                    style="dim",
                )


def save(
    folder: Path,
    opening: Sequence[Block],
    drawings: Mapping[str, Callable[[], object]],
    rest: Sequence[Block],
) -> None:
    """The figures go between the opening and the rest."""
    from .._report.folder import images, write_report

    written(write_report(folder, [*opening, *images(drawings), *rest], drawings))


def written(paths: Sequence[Path]) -> None:
    click.echo(f"Wrote {listing(paths)}", err=True)
