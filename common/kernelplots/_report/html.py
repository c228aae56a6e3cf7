"""Blocks as a web page that needs no network, and in which users' text stays text."""

import base64
import hashlib
import math
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote as quote_url

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from .._files import CREATOR
from .._wording.text import printable
from .blocks import Block, Cell, Image, NumberCell
from .markdown import render_markdown

_FOLDER = Path(__file__).with_name("templates") / "html"


class Link(NamedTuple):
    text: str
    #: Relative to the page, and not yet quoted.
    target: str


def render_page(title: str, blocks: Sequence[Block], trail: Sequence[Link] = ()) -> str:
    """`trail` leads from the site's index to the page above this one."""
    return render_template("report.html.j2", title=title, blocks=blocks, trail=trail)


def render_html(blocks: Sequence[Block]) -> str:
    """As part of a section, which has a heading of its own."""
    macros = _templates().get_template("blocks.html.j2").module
    return str(macros.render(blocks, is_page=False))  # type: ignore[attr-defined]


def render_template(name: str, **values: object) -> str:
    return _templates().get_template(name).render(**values)


def _as_text(value: object) -> object:
    """Control characters would turn text around, and a lone surrogate cannot be written."""
    return value if isinstance(value, Markup) else printable(value)


def _caption(docstring: str) -> Markup:
    # Splitting on a group leaves the code spans at the odd positions.
    pieces = re.split(r"`([^`]+)`", printable(" ".join(docstring.split())))
    return Markup().join(
        Markup("<code>%s</code>") % piece if position % 2 else escape(piece)
        for position, piece in enumerate(pieces)
    )


def _sort_value(cell: Cell) -> str:
    value = cell.value if isinstance(cell, NumberCell) else cell
    is_number = isinstance(value, int | float) and math.isfinite(value)
    return f"{value:.9g}" if is_number else ""


def _url(target: str) -> str:
    """Anything but our own addresses is a file's name, in which a colon starts no scheme."""
    if target.startswith("https://github.com/"):
        return target
    return quote_url(target, errors="surrogateescape")


def _as_markdown(image: Image) -> str:
    return render_markdown([image]).strip()


def _asset(name: str) -> tuple[Markup, str]:
    """Its text, and what lets it alone run under the page's content security policy."""
    text = (_FOLDER / name).read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return Markup(text), f"'sha256-{digest}'"


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        undefined=StrictUndefined,
        autoescape=True,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "caption": _caption,
        "kind": lambda block: type(block).__name__,
        "markdown": _as_markdown,
        "sort_value": _sort_value,
        "url": _url,
    }
    style, style_hash = _asset("page.css")
    script, script_hash = _asset("page.js")
    environment.globals |= {
        "creator": CREATOR,
        "style": style,
        "script": script,
        "policy": f"default-src 'none'; img-src 'self' file: data:; style-src {style_hash}; "
        f"script-src {script_hash} file:; base-uri 'none'",
    }
    return environment
