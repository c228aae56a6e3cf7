"""Blocks as GitHub-flavoured Markdown in which users' text stays text, cut to fit a comment."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote as quote_url

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .._files import figure_file
from .._wording.text import printable, shorten
from .blocks import Block, Bullets, Cell, Paragraph, TableBlock

#: What GitHub acts on: markup, an underscore at a word's edge, a link, an emoji or a reference.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|~&@#$]|(?<![^\W_])_|_(?![^\W_])|://|www\.|mailto:|:[\w+-]+:|\bGH-\d",
    re.IGNORECASE,
)
#: At the start of a line, these open a list or a rule.
_BLOCK_MARKER = re.compile(r"[-+=]+|\d+[.)]")
_BLOCK = re.compile(r"(?s)<details>.*?\n</details>|\S.*?(?=\n\n|\Z)")
_AS_ABOVE = "Its numbers are given above."
_CODE_SPAN = re.compile(r"((?<!\S)\(?`[^`]+`[.,;:)]*(?!\S))")


def render_markdown(blocks: Sequence[Block]) -> str:
    return templates().get_template("blocks.md.j2").render(blocks=blocks).strip() + "\n"


@lru_cache(maxsize=2**16)
def escape_markdown(text: str, *, opens_line: bool = False) -> str:
    """Put each run of words that GitHub would act on into a code span.

    A backslash would not do, as it does not stop @mentions.
    """
    runs: list[tuple[bool, list[str]]] = []
    previous = ""
    for word in printable(text).split():
        is_markup = bool(_MARKUP.search(word))
        if opens_line and not runs and _BLOCK_MARKER.fullmatch(word):
            is_markup = True

        # In `[64, 128, 256]` the middle number stays with its brackets.
        continues_list = previous.endswith((",", "->")) and re.fullmatch(r"\(?[\d.,)]+", word)
        if runs and (runs[-1][0] == is_markup or continues_list):
            runs[-1][1].append(word)
        else:
            runs.append((is_markup, [word]))
        previous = word

    pieces = []
    for is_markup, words in runs:
        piece = " ".join(words)
        pieces.append(_code_span(piece) if is_markup else piece)
    return " ".join(pieces)


def without_repeats(texts: Iterable[str]) -> list[str]:
    """The Markdown under each of several figures, less what an earlier one has said."""
    seen: set[str] = set()
    shortened = []
    for text in texts:
        kept = []
        for block in _BLOCK.findall(text):
            parts = block.split("\n") if block.startswith("- ") else [block]
            if new := [part for part in parts if part not in seen]:
                kept.append("\n".join(new))
            seen.update(parts)
        shortened.append("\n\n".join(kept) or (_AS_ABOVE if text else ""))
    return shortened


def _code_span(text: str) -> str:
    """Closing punctuation stays outside. The fence is longer than any run of backticks inside."""
    code = text.rstrip(".,;:") or text
    punctuation = text[len(code) :]
    if "`" not in code:
        return f"`{code}`{punctuation}"
    fence = "`" + max(re.findall("`+", code), key=len)
    return f"{fence} {code} {fence}{punctuation}"


def _caption(docstring: str) -> str:
    # Splitting on a group leaves the docstring's own code spans at the odd positions.
    pieces = []
    for position, piece in enumerate(_CODE_SPAN.split(" ".join(docstring.split()))):
        if position % 2:
            pieces.append(piece)
        elif piece.strip():
            pieces.append(escape_markdown(piece, opens_line=position == 0))
    return " ".join(pieces)


def _line(text: str) -> str:
    return escape_markdown(shorten(text, 2000), opens_line=True)


def _cell(cell: Cell) -> str:
    # A pipe ends a cell even inside a code span.
    return escape_markdown(shorten(str(cell), 200)).replace("|", r"\|")


def _alt_text(text: str) -> str:
    """An image's description cannot hold code spans, so what would need one is dropped."""
    text = text.replace(": ", ", ").replace("[", "(").replace("]", ")")
    return re.sub(r"[^\w ,.()='/;%+×-]+|(?<!\w)_+|_+(?!\w)", " ", text).strip()


def _url(target: str) -> str:
    """A whole address is quoted already."""
    return target if target.startswith("https://") else quote_url(target, errors="surrogateescape")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "text": _line,
        "inline": escape_markdown,
        "cell": _cell,
        "caption": _caption,
        "without_repeats": without_repeats,
        "alt": _alt_text,
        "attribute": lambda text: html.escape(printable(text), quote=False).replace('"', "&quot;"),
        "url": _url,
        "figure_file": figure_file,
        "kind": lambda block: type(block).__name__,
    }
    return environment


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
