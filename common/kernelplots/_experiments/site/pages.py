"""Draw every figure of some experiments, and make the pages that show them."""

import base64
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote as quote_url

from ..._api.sources import Source
from ..._arguments import meta_without_arguments
from ..._collections import unique
from ..._errors import InputError, describe_failure
from ..._files import as_unicode, figure_file, meta_path
from ..._model.names import unique_name
from ..._report.blocks import (
    Block,
    Caption,
    Heading,
    Image,
    Links,
    Paragraph,
    StoredMarkdown,
    WebImage,
)
from ..._report.folder import drawings_of
from ..._report.history import history_headline
from ..._report.html import Link, render_html, render_page, render_template
from ..._report.markdown import render_markdown
from ..._report.planner import history_figures
from ..._report.reports import history_report
from ..._report.summary import finding_of, summary_blocks
from ..._report.web_figure import WebFigure, draw_for_web
from ..._style import current_style
from ..._wording.text import listing
from ..build import Progress, count_cores
from ..drawing import Drawn, Job, run_jobs
from ..experiment import figure_title
from ..plan import Plan
from .past import past_of

INDEX = "index.html"
_HISTORY_PAGE = "history.html"

#: A browser saves these even from disk, so they need no script. page.js leaves them alone too.
_SAVED_BY_BROWSERS = (".csv", ".gz")


class Section(NamedTuple):
    """One figure of an experiment."""

    name: str
    title: str
    blocks: list[Block]
    #: None where it could not be drawn.
    image: WebImage | None


class HistoryLink(NamedTuple):
    title: str
    headline: str
    #: Within the experiment's folder.
    page: str
    anchor: str


@dataclass
class Page:
    """An experiment's."""

    name: str
    #: Within the site.
    folder: str
    summary: str
    sections: list[Section] = field(default_factory=list)
    #: Its figures that show a history, and the histories of its data.
    history_figures: list[HistoryLink] = field(default_factory=list)
    histories: list[HistoryLink] = field(default_factory=list)
    #: By their path within its folder.
    files: dict[str, bytes] = field(default_factory=dict)


@dataclass
class Site:
    #: By their path within it.
    files: dict[str, bytes] = field(default_factory=dict)
    figures: int = 0
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def make_site(
    folders: Sequence[Path], title: str, formats: Sequence[str], progress: Progress | None
) -> Site:
    """One broken experiment or figure stops nothing else."""
    site = Site()
    plans = []
    for folder in folders:
        try:
            plans.append(Plan(folder))
        except InputError as error:
            site.errors.append(str(error))
    drawn = _draw_all(plans, formats, progress)

    pages: list[Page] = []
    for plan in plans:
        name = as_unicode(plan.folder.resolve().name)
        taken = [INDEX, *(page.folder for page in pages)]
        page = Page(name, unique_name(name, taken), plan.experiment.summary)
        site.errors += [
            describe_failure(each) if isinstance(each, OSError) else str(each)
            for each in plan.errors
        ]
        for figure in plan.experiment.figures:
            _add_section(site, page, plan, figure, drawn.get((plan.folder, figure)))

        trail = [Link(title, f"../{INDEX}")]
        _add_history_page(page, plan, formats, [*trail, Link(name, INDEX)])
        html = render_template("experiment.html.j2", title=name, trail=trail, page=page)
        page.files[INDEX] = html.encode()
        site.files |= {f"{page.folder}/{path}": content for path, content in page.files.items()}
        pages.append(page)

    histories = [(page, link) for page in pages for link in page.history_figures + page.histories]
    index = render_template(
        "index.html.j2", title=title, trail=[], pages=pages, histories=histories
    )
    site.files[INDEX] = index.encode()
    return site


def _draw_all(
    plans: Sequence[Plan], formats: Sequence[str], progress: Progress | None
) -> dict[tuple[Path, str], Drawn | InputError]:
    jobs = [
        Job(plan.folder, figure.name, plan.impl_order, formats, current_style(), is_for_web=True)
        for plan in plans
        for figure in plan.readable_figures()
    ]
    drawn = {}
    for job, result in run_jobs(jobs, [plan.experiment for plan in plans], count_cores()):
        drawn[job.folder, job.name] = result
        if progress:
            progress(len(jobs))
    return drawn


def _add_section(
    site: Site, page: Page, plan: Plan, name: str, drawn: Drawn | InputError | None
) -> None:
    figure = plan.experiment.figures[name]
    title = figure_title(name)
    if not isinstance(drawn, Drawn):
        # The message has paths of this machine, which are not for a public page.
        site.errors += [str(drawn)] if drawn else []
        page.sections.append(Section(name, title, [Paragraph("It could not be drawn.")], None))
        return

    assert drawn.web, "It was drawn for the web."
    title = drawn.title or title
    image = _add_figure(page, name, drawn.web, drawn.finding, drawn.text)
    paths = unique(chain.from_iterable(source.files() for source in figure.sources))
    blocks: list[Block] = [
        Caption(figure.caption),
        image,
        StoredMarkdown(drawn.text, drawn.html),
        Links("Data", _add_data(page, plan.folder, paths)),
    ]
    if drawn.devices:
        blocks.append(Paragraph(f"Measured on: {listing(drawn.devices)}."))
    page.sections.append(Section(name, title, blocks, image.web))
    if drawn.history_headline:
        page.history_figures.append(HistoryLink(title, drawn.history_headline, INDEX, name))
    site.figures += 1
    site.warnings += drawn.warnings


def _add_figure(page: Page, name: str, figure: WebFigure, description: str, text: str) -> Image:
    files = figure.files(name)
    page.files |= {f"figures/{file}": content for file, content in files.items()}
    for file_format, content in figure.images.items():
        page.files[f"figures/{figure_file(name, file_format)}.js"] = _as_script(content)
    urls = {file: quote_url(f"figures/{file}") for file in files}
    web = figure.as_image(name, urls)._replace(text=text)
    return Image(description, f"figures/{figure_file(name)}", web)


def _as_script(content: bytes) -> bytes:
    """A page that was opened from disk may load a script, but may not download another file."""
    return b'saveDownload("%s");\n' % base64.b64encode(content)


def _add_data(page: Page, folder: Path, paths: Sequence[Path]) -> list[tuple[str, str]]:
    """Copies each file with its metadata, and gives their links."""
    links = []
    for data in paths:
        for path in filter(Path.is_file, (data, meta_path(data))):
            # A file of another experiment keeps that one's name, under this one's data.
            parts = [part for part in Path(os.path.relpath(path, folder)).parts if part != ".."]
            target = as_unicode(Path("data", *parts[parts[0] == "data" :]).as_posix())
            content = path.read_bytes()
            if path != data:
                content = meta_without_arguments(content)
            while page.files.setdefault(target, content) != content:
                target = target.replace("data/", "data/other/", 1)
            if not target.endswith(_SAVED_BY_BROWSERS):
                page.files[f"{target}.js"] = _as_script(content)
            links.append((as_unicode(path.name), target))
    return links


def _add_history_page(page: Page, plan: Plan, formats: Sequence[str], trail: list[Link]) -> None:
    experiment = plan.experiment
    # A source that holds runs of its own is followed by its figures already.
    followed = [experiment.figures[link.anchor].sources for link in page.history_figures]
    readable = unique(chain.from_iterable(figure.sources for figure in plan.readable_figures()))

    files = {
        path: source
        for source in readable
        if isinstance(source, Source) and source not in chain.from_iterable(followed)
        for path in source.files()
    }

    blocks: list[Block] = []
    for number, (path, source) in enumerate(files.items(), 1):
        with experiment.styled():
            history = past_of(experiment, source, path)
            if history is None:
                continue
            images = []
            for kind, draw in drawings_of(history_figures(history)).items():
                rendered, figure = draw_for_web(draw, formats, plan.impl_order, experiment.kernel)
                summary = summary_blocks(rendered.plotted)
                finding, numbers = finding_of(rendered, summary), render_markdown(summary).strip()
                name = f"history-{number}-{kind}"
                images.append(_add_figure(page, name, figure, finding, numbers))

            title = as_unicode(Path(os.path.relpath(path, source.folder)).as_posix())
            report = history_report(history)
            answer, details = report.opening(), report.details()
            blocks += [Heading(title), _as_html(answer), *images, _as_html(details)]
            anchor = f"history-{number}-trends"
            page.histories.append(
                HistoryLink(title, history_headline(history), _HISTORY_PAGE, anchor)
            )

    if blocks:
        opening = Paragraph("Each run is a commit that changed the file.")
        html = render_page(f"History of {page.name}", [opening, *blocks], trail)
        page.files[_HISTORY_PAGE] = html.encode()


def _as_html(blocks: Sequence[Block]) -> StoredMarkdown:
    """Now, while the experiment's own labels are in force."""
    return StoredMarkdown("", render_html(blocks))
