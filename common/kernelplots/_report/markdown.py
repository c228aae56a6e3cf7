"""Blocks as GitHub-flavoured Markdown in which users' text stays text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote as quote_url

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .._wording.text import printable, shorten
from .blocks import Block, Bullets, Paragraph, Rows

COMMENT_LIMIT = 65_536
_MAX_ROWS = 4000

_RISKY = re.compile(
    r"[\\`*\[\]<>|~&@#$]|(?<![^\W_])_|_(?![^\W_])|://|www\.|:[\w+-]+:|\bGH-\d|mailto:",
    re.IGNORECASE,
)
_STARTS_A_BLOCK = re.compile(r"[-+=]+|\d+[.)]")


@lru_cache(maxsize=2**16)
def escape(text: str, *, opens_line: bool = False) -> str:
    """Put each run of words that GitHub would act on into a code span. A backslash does not stop @mentions."""
    words = printable(text).split()
    runs: list[tuple[bool, list[str]]] = []
    for index, word in enumerate(words):
        risky = bool(
            _RISKY.search(word) or (opens_line and not index and _STARTS_A_BLOCK.fullmatch(word))
        )
        continues_list = runs and runs[-1][1][-1].endswith(",") and re.fullmatch(r"[\d.,]+", word)
        if runs and (runs[-1][0] == risky or continues_list):
            runs[-1][1].append(word)
        else:
            runs.append((risky, [word]))
    return " ".join(_code(" ".join(run)) if risky else " ".join(run) for risky, run in runs)


def _code(text: str) -> str:
    inner = text.rstrip(".,;:") or text
    fence = "`" * (max(map(len, re.findall("`+", inner)), default=0) + 1)
    padding = " " * ("`" in inner)
    return f"{fence}{padding}{inner}{padding}{fence}{text[len(inner) :]}"


def caption(docstring: str) -> str:
    """A docstring's own code spans stay code spans."""
    pieces = re.split(r"((?<!\S)\(?`[^`]+`[.,;:)]*(?!\S))", " ".join(docstring.split()))
    return " ".join(
        piece if i % 2 else escape(piece, opens_line=not i)
        for i, piece in enumerate(pieces)
        if piece.strip()
    )


def url(target: str) -> str:
    return target if target.startswith("https://") else quote_url(target)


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
        "text": lambda text: escape(shorten(text, 2000), opens_line=True),
        "cell": lambda text: escape(shorten(text, 200)).replace("|", r"\|"),
        "alt": lambda text: re.sub(r"[^\w ,.()=-]+|(?<!\w)_+|_+(?!\w)", " ", text).strip(),
        "url": url,
        "caption": caption,
        "kind": lambda block: type(block).__name__,
    }
    return environment


def render(blocks: Sequence[Block]) -> str:
    return templates().get_template("blocks.md.j2").render(blocks=blocks).strip() + "\n"


def fit_comment(blocks: Sequence[Block], rest: str) -> tuple[str, bool]:
    """Markdown that fits a GitHub comment, and whether anything was cut. `rest` says where that can be found.

    Folded tables give way first, then the open ones, and only then whole sections.
    """

    def text(folded: int, shown: int, kept: int = len(blocks)) -> str:
        cut = [
            part
            for one in blocks[:kept]
            for part in _cut(one, folded if getattr(one, "fold", "") else shown, rest)
        ]
        notice = Paragraph(f"The report is cut here to fit a comment. The rest is in {rest}.")
        return render(cut + [notice] * (kept < len(blocks)))

    def longest_fitting(attempt: Callable[[int], str], most: int) -> str:
        fitting = bisect_right(
            range(most + 1), COMMENT_LIMIT, key=lambda n: len(attempt(n).encode())
        )
        return attempt(fitting - 1) if fitting else ""

    rows = max(
        (len(block.rows) for block in blocks if isinstance(block, Rows | Bullets)), default=0
    )
    if rows <= _MAX_ROWS and len((whole := render(blocks)).encode()) <= COMMENT_LIMIT:
        return whole, False
    rows = min(rows, _MAX_ROWS)
    shortened = longest_fitting(lambda n: text(n, rows), rows) or longest_fitting(
        lambda n: text(0, n + 5), rows
    )
    return shortened or longest_fitting(lambda n: text(0, 5, n), len(blocks)), True


def _cut(block: Block, most: int, rest: str) -> list[Block]:
    if not isinstance(block, Rows | Bullets) or len(block.rows) <= most:
        return [block]
    name = f'"{block.fold}"' if isinstance(block, Rows) and block.fold else "this list"
    gone = f"{len(block.rows) - most:,} of the {len(block.rows):,} rows of {name}"
    notice = Paragraph(f"Cut to fit a comment: {gone}. All are in {rest}.")
    kept = (
        block._replace(rows=block.rows[:most])
        if isinstance(block, Rows)
        else Bullets(block.rows[:most])
    )
    return [kept, notice] if most else [notice]
