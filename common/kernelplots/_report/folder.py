"""Write a report and its figures into a folder."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .._analysis.comparison import Comparison
from .._analysis.history.history import History
from .._analysis.ranking import Ranking
from .._charts.limits import TooLarge
from .._collections import unique
from .._files import FIGURE_FORMAT, FIGURE_FORMATS, figure_file
from .._model.names import unique_name
from .._outputs import REPORT_RECORD, OutputFolder
from .._style import current_style, using_style
from .._wording.text import listing
from .blocks import Block, Image, Links, Paragraph
from .comment import fit_comment
from .html import render_page
from .markdown import render_markdown

REPORT_FILE = "report.md"
FULL_REPORT_FILE = "report-full.md"
PAGE_FILE = "report.html"
_MAX_FIGURES = 6
_MAX_OPERATORS = 60
_MAX_WINNER_ROWS = 24

#: Figures that are still to be drawn, by the name of their file without its suffix.
Drawings = Mapping[str, Callable[[], object]]


class Written(NamedTuple):
    paths: list[Path]
    #: For the user, about the figures.
    warnings: list[str]


def comparison_drawings(
    comparison: Comparison, stem: str = "speedup", *, only_changed: bool = False
) -> Drawings:
    """One figure, or where two files hold a few implementations, one for each."""
    from .._charts.choice import choose_for_comparison

    parts = {str(impl): part for impl, part in comparison.by_impl.items() if part.cases}
    has_enough_cases = len(comparison.cases) >= 2 * len(parts)
    if not (1 < len(parts) <= _MAX_FIGURES and has_enough_cases):
        parts = {"": comparison}

    drawings: dict[str, Callable[[], object]] = {}
    for impl, part in parts.items():
        if only_changed and all(case.speedup == 1 for case in part.cases) and part.passes():
            continue
        drawings[figure_name(stem, impl, drawings)] = partial(
            choose_for_comparison(part).draw, part
        )
    return drawings


def further_drawings(comparison: Comparison, taken: Collection[str]) -> tuple[Drawings, Drawings]:
    """Those that go beside the main figure, and those further down: one for each operator."""
    from .._charts.choice import choose_for_comparison, choose_suite_heatmaps
    from .._charts.kinds.workload import workload_chart

    beside: dict[str, Callable[[], object]] = {}
    below: dict[str, Callable[[], object]] = {}

    def add(
        drawings: dict[str, Callable[[], object]], name: str, draw: Callable[[], object]
    ) -> None:
        drawings[figure_name("", name, [*taken, *beside, *below])] = draw

    if comparison.weighted:
        add(beside, "workload", partial(workload_chart, comparison))
    for choice in choose_suite_heatmaps(comparison):
        add(beside, f"speedup by {choice.options['x']}", partial(choice.draw, comparison))
    # One case has all its metrics on the main figure.
    if len(comparison.rows) > 1:
        for name, other in list(comparison.by_metric.items())[1:_MAX_FIGURES]:
            add(beside, name, partial(choose_for_comparison(other).draw, other))

    parts = {value: part for value, part in comparison.groups.items() if part.cases}
    for position, (value, part) in enumerate(parts.items()):
        draw = (
            partial(choose_for_comparison(part).draw, part)
            if position < _MAX_OPERATORS
            else _one_too_many
        )
        add(below, f"speedup {value}", draw)
    return beside, below


def ranking_drawings(ranking: Ranking) -> Drawings:
    """The measurements themselves where they fit a figure, the standings, and who wins where."""
    from .._charts.canvas.settings import current_settings, using_settings
    from .._charts.choice import Choice, choose_for_contenders, choose_for_ranking
    from .._charts.kinds.bars import bars
    from .._charts.kinds.standings import standings_bars

    results = ranking.as_results()
    # For one case the values say more than shares do.
    if len(ranking.rows) == 1:
        return {"ranking": partial(bars, results)}

    def draw_values(choice: Choice) -> object:
        # In the colours of the standings, where the best have the most distinct ones.
        best_first = [each.name for each in ranking.impls]
        with using_settings(current_settings()._replace(impl_order=best_first)):
            return choice.draw(results)

    drawings: dict[str, Callable[[], object]] = {}
    if of_values := choose_for_contenders(results):
        drawings["values"] = partial(draw_values, of_values)
    drawings["ranking"] = partial(standings_bars, ranking, None)

    # A row for each point of a long sweep would only repeat it, over several screens.
    winners = choose_for_ranking(ranking)
    if winners.options or not of_values or len(ranking.rows) <= _MAX_WINNER_ROWS:
        drawings["winners"] = partial(winners.draw, ranking)
    return drawings


def history_drawings(history: History) -> Drawings:
    from .._charts.kinds.history_map import history_map
    from .._charts.kinds.trend import urgent_trends

    drawings: dict[str, Callable[[], object]] = {"trends": partial(urgent_trends, history)}
    if len(history.rows) > 1:
        drawings["overview"] = partial(history_map, history)
    return drawings


def _one_too_many() -> object:
    raise TooLarge(
        f"Only {_MAX_OPERATORS} groups get a figure each. Select the others with --where."
    )


def figure_name(stem: str, subject: str, taken: Collection[str]) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", f"{stem} {subject[:60]}".lower()).strip("_") or "figure"
    return unique_name(name, taken)


def image_blocks(drawings: Drawings) -> list[Block]:
    return [Image(name.replace("_", " "), figure_file(name)) for name in drawings]


def write_report(
    folder: Path,
    blocks: Sequence[Block],
    drawings: Drawings,
    inputs: Sequence[str] = (),
    formats: Sequence[str] = (FIGURE_FORMAT,),
    tables: Mapping[str, str] = {},
    *,
    with_page: bool = False,
) -> Written:
    """All is drawn before anything is written, so a failure leaves an earlier report whole."""
    with_page = with_page or has_page(folder)
    figures = _draw(drawings, formats, with_page)
    shown = _with_stand_ins(blocks, figures.in_markdown)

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
    """A figure that is copied as Markdown takes the report's headline with it."""
    headlines = [block for block in blocks if isinstance(block, Paragraph) and block.is_strong]
    text = render_markdown(headlines).strip() if len(headlines) == 1 else ""
    shown = [
        block._replace(web=block.web._replace(text=text))
        if isinstance(block, Image) and block.web
        else block
        for block in blocks
    ]
    names = unique(Path(name).name for name in inputs if name != "-")
    return render_page(current_style().title or listing(names, 2) or "Benchmark report", shown)


def _with_stand_ins(blocks: Sequence[Block], stand_ins: Mapping[str, list[Block]]) -> list[Block]:
    shown: list[Block] = []
    for block in blocks:
        shown += stand_ins.get(block.target, [block]) if isinstance(block, Image) else [block]
    return shown


def _draw(drawings: Drawings, formats: Sequence[str], with_page: bool) -> _Figures:
    from .._charts.canvas.export import render_figure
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
                    figures.on_page[file] = [Image(description, file, web.embedded(name))]
                else:
                    rendered = render_figure(draw, formats)
        except TooLarge as error:
            warning = f"The {description} figure was not drawn. {error}"
            figures.warnings.append(warning)
            figures.in_markdown[file] = figures.on_page[file] = [Paragraph(warning)]
            continue
        figures.files |= {figure_file(name, each): rendered.images[each] for each in formats}
        figures.in_markdown[file] = list(_figure_blocks(name, formats))
        figures.warnings += rendered.warnings
    return figures


def _figure_blocks(name: str, formats: Sequence[str]) -> Iterator[Block]:
    """One picture, and links to the other formats. Markdown cannot show a PDF."""
    files = [figure_file(name, each) for each in FIGURE_FORMATS if each in formats]
    if not files[0].endswith(".pdf"):
        yield Image(name.replace("_", " "), files.pop(0))
    if files:
        yield Links("Figure", [(file, file) for file in files])
