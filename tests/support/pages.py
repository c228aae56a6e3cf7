"""Markdown as GitHub renders it."""

from html.parser import HTMLParser
from pathlib import Path

import cmarkgfm
from cmarkgfm.cmark import Options


class Page(HTMLParser):
    """Markdown as GitHub renders it: each piece of text with the tags around it."""

    def __init__(self, markdown):
        super().__init__()
        self.open, self.tags, self.pieces = [], [], []
        self.feed(
            cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)
        )

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.open.append(tag)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, text):
        self.pieces.append((text, set(self.open)))

    def text(self, inside=None, outside=None):
        return "".join(
            text
            for text, tags in self.pieces
            if outside not in tags and (not inside or inside in tags)
        )


def report(cli, *arguments):
    assert cli("compare", *arguments, "--out", "out").status == 0
    return Path("out/report.md").read_text()
