"""Cut a report down to what a GitHub comment holds, and say what was cut."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from .blocks import Block, Bullets, Paragraph, TableBlock
from .markdown import render_markdown

#: GitHub's limit, in characters.
COMMENT_LIMIT = 65_536
#: No table with more rows than this could fit, so none is rendered to find out.
_MAX_ROWS = 4000
#: An open table or list keeps at least this many rows.
_MIN_OPEN_ROWS = 5


class Comment(NamedTuple):
    markdown: str
    is_cut: bool


def fit_comment(blocks: Sequence[Block], where_the_rest_is: str) -> Comment:
    """Folded tables give way first, then the open ones, and only then whole sections."""
    row_counts = [len(block.rows) for block in blocks if isinstance(block, TableBlock | Bullets)]
    rows = max(row_counts, default=0)
    if rows <= _MAX_ROWS:
        whole = render_markdown(blocks)
        if len(whole.encode()) <= COMMENT_LIMIT:
            return Comment(whole, is_cut=False)

    rows = min(rows, _MAX_ROWS)
    cut = partial(_cut_report, blocks, where_the_rest_is)
    markdown = (
        _longest_fitting(lambda count: cut(folded_rows=count, open_rows=rows), rows)
        or _longest_fitting(lambda count: cut(open_rows=_MIN_OPEN_ROWS + count), rows)
        or _longest_fitting(lambda count: cut(kept_blocks=count), len(blocks))
    )
    return Comment(markdown, is_cut=True)


def _longest_fitting(attempt: Callable[[int], str], max_count: int) -> str:
    """The attempt with the highest count that fits. Empty if none does."""
    fitting = bisect_right(
        range(max_count + 1), COMMENT_LIMIT, key=lambda count: len(attempt(count).encode())
    )
    return attempt(fitting - 1) if fitting else ""


def _cut_report(
    blocks: Sequence[Block],
    where_the_rest_is: str,
    folded_rows: int = 0,
    open_rows: int = _MIN_OPEN_ROWS,
    kept_blocks: int | None = None,
) -> str:
    kept: list[Block] = []
    for block in blocks[:kept_blocks]:
        if isinstance(block, TableBlock) and block.fold:
            kept += _cut_rows(block, folded_rows, f'"{block.fold}"', where_the_rest_is)
        elif isinstance(block, TableBlock | Bullets):
            kept += _cut_rows(block, open_rows, "this list", where_the_rest_is)
        else:
            kept.append(block)

    if kept_blocks is not None and kept_blocks < len(blocks):
        notice = f"The report is cut here to fit a comment. The rest is in {where_the_rest_is}."
        kept.append(Paragraph(notice))
    return render_markdown(kept)


def _cut_rows(
    block: TableBlock | Bullets, limit: int, name: str, where_the_rest_is: str
) -> list[Block]:
    total = len(block.rows)
    if total <= limit:
        return [block]

    notice = Paragraph(
        f"Cut to fit a comment: {total - limit:,} of the {total:,} rows of {name}. "
        f"All are in {where_the_rest_is}."
    )
    if not limit:
        return [notice]
    if isinstance(block, Bullets):
        return [Bullets(block.rows[:limit]), notice]
    return [block._replace(rows=block.rows[:limit]), notice]
