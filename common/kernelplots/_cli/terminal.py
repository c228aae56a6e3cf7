"""Blocks for a terminal. Rich never reads a `Text` as markup, so users' text stays text."""

import sys
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .._model.enums import Verdict
from .._report.blocks import Block, Bullets, Cell, Heading, Paragraph, TableBlock
from .._wording.text import printable, shorten

_CELL_STYLES: dict[object, str] = {
    Verdict.FASTER: "blue",
    Verdict.SLOWER: "red",
    Verdict.SAME: "dim",
    Verdict.INCONCLUSIVE: "dim",
    "FAIL": "red",
}


def print_blocks(blocks: Sequence[Block], max_rows: int) -> None:
    # Off a terminal, nothing is wrapped or coloured.
    is_terminal = sys.stdout.isatty()
    console = Console(
        highlight=False, force_terminal=is_terminal, width=None if is_terminal else 10_000
    )

    needs_gap = False
    for block in blocks:
        if needs_gap:
            console.line()
        needs_gap = not isinstance(block, Heading)

        if isinstance(block, Heading | Paragraph):
            is_bold = isinstance(block, Heading) or block.is_strong
            console.print(Text(printable(block.text), "bold" if is_bold else ""), soft_wrap=True)
        elif isinstance(block, Bullets):
            lines = [f"- {printable(row)}" for row in block.rows]
            console.print(Text("\n".join(lines)), soft_wrap=True)
        elif isinstance(block, TableBlock):
            console.print(_table(block, max_rows))
            if len(block.rows) > max_rows:
                hidden = len(block.rows) - max_rows
                console.print(f"and {hidden:,} more; --json and --out have them all", style="dim")


def _table(block: TableBlock, max_rows: int) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in block.columns:
        title = Text(shorten(printable(column.title), 60))
        table.add_column(
            title, justify="right" if column.is_right_aligned else "left", overflow="fold"
        )
    for row in block.rows[:max_rows]:
        table.add_row(*map(_cell_text, row))
    return table


def _cell_text(cell: Cell) -> Text:
    return Text(shorten(printable(cell), 110), _CELL_STYLES.get(str(cell), ""))
