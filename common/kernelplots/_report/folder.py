"""Write a report and its figures into a folder."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .._charts.limits import TooLarge
from .._collections import unique
from .._files import FIGURE_FORMAT, FIGURE_FORMATS, figure_file
from .._model.names import unique_name
from .._outputs import REPORT_RECORD, OutputFolder
from .._style import current_style, using_style
from .._wording.text import listing
from .blocks import Block, Heading, Image, Links, Paragraph
from .html import render_page
from .markdown import fit_comment, render_markdown

if TYPE_CHECKING:
    from .._charts.choice import FigureSpec

REPORT_FILE = "report.md"
FULL_REPORT_FILE = "report-full.md"
PAGE_FILE = "report.html"

#: Figures that are still to be drawn, by the name of their file without its suffix.
Drawings = Mapping[str, Callable[[], object]]


class Written(NamedTuple):
    paths: list[Path]
    #: For the user, about the figures.
    warnings: list[str]


def drawings_of(figures: Iterable["FigureSpec"]) -> Drawings:
    drawings: dict[str, Callable[[], object]] = {}
    for figure in figures:
        name = re.sub(r"[^a-z0-9]+", "_", figure.name[:80].lower()).strip("_") or "figure"
        drawings[unique_name(name, drawings)] = figure.draw
    return drawings


def image_blocks(drawings: Drawings) -> list[Block]:
    return [Image(name.replace("_", " "), figure_file(name)) for name in drawings]


def write_report(
    folder: Path,
    blocks: Sequence[Block],
    drawings: Drawings,
    inputs: Sequence[str] = (),
    formats: Sequence[str] = (FIGURE_FORMAT,),
    tables: Mapping[str, bytes | str] = {},
    *,
    with_page: bool = False,
) -> Written:
    """All is drawn before anything is written, so a failure leaves an earlier report whole."""
    with_page = with_page or has_page(folder)
    title = current_style().title
    figures = _draw(drawings, formats, with_page)
    shown = _with_stand_ins([Heading(title), *blocks] if title else blocks, figures.in_markdown)

    comment = fit_comment(shown, FULL_REPORT_FILE)
    files: dict[str, bytes | str] = {REPORT_FILE: comment.markdown}
    if comment.is_cut:
        files[FULL_REPORT_FILE] = render_markdown(shown)
    if with_page:
        files[PAGE_FILE] = _page(_with_stand_ins(blocks, figures.on_page), inputs)
    files |= {**figures.files, **tables}

    OutputFolder(folder, REPORT_RECORD).replace(files, inputs)
    return Written([folder / name for name in files], list(unique(figures.warnings)))


def has_page(folder: Path) -> bool:
    """Once a report has a web page, later reports in its folder keep that up to date."""
    return OutputFolder(folder, REPORT_RECORD).has(PAGE_FILE)


@dataclass
class _Figures:
    files: dict[str, bytes] = field(default_factory=dict)
    #: The blocks that take the place of each image's, by its file.
    in_markdown: dict[str, list[Block]] = field(default_factory=dict)
    on_page: dict[str, list[Block]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def _page(blocks: Sequence[Block], inputs: Sequence[str]) -> str:
    names = unique(Path(name).name for name in inputs if name != "-")
    return render_page(current_style().title or listing(names, 2) or "Benchmark report", blocks)


def _with_stand_ins(blocks: Sequence[Block], stand_ins: Mapping[str, list[Block]]) -> list[Block]:
    shown: list[Block] = []
    for block in blocks:
        shown += stand_ins.get(block.target, [block]) if isinstance(block, Image) else [block]
    return shown


def _draw(drawings: Drawings, formats: Sequence[str], with_page: bool) -> _Figures:
    from .._charts.canvas.export import render_figure
    from .summary import finding_of, summary_blocks
    from .web_figure import draw_for_web

    style = current_style()
    if len(drawings) > 1 and style.title:
        style = style._replace(kernel=style.title, title=None)

    figures = _Figures()
    for name, draw in drawings.items():
        file, description = figure_file(name), name.replace("_", " ")
        try:
            with using_style(style):
                if with_page:
                    rendered, web = draw_for_web(draw, formats)
                else:
                    rendered, web = render_figure(draw, formats), None
                summary = summary_blocks(rendered.plotted)
                finding = finding_of(rendered, summary)
        except TooLarge as error:
            warning = f"The {description} figure was not drawn. {error}"
            figures.warnings.append(warning)
            figures.in_markdown[file] = figures.on_page[file] = [Paragraph(warning)]
            continue
        figures.files |= {figure_file(name, each): rendered.images[each] for each in formats}
        figures.in_markdown[file] = list(_figure_blocks(name, finding, formats))
        if web:
            image = web.embedded(name)._replace(text=render_markdown(summary).strip())
            figures.on_page[file] = [Image(finding, file, image)]
        figures.warnings += rendered.warnings
    return figures


def _figure_blocks(name: str, description: str, formats: Sequence[str]) -> Iterator[Block]:
    """One picture, and links to the other formats. Markdown cannot show a PDF."""
    files = [figure_file(name, each) for each in FIGURE_FORMATS if each in formats]
    if not files[0].endswith(".pdf"):
        yield Image(description, files.pop(0))
    if files:
        yield Links("Figure", [(file, file) for file in files])
