"""Write a report and its figures into a folder."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from .._analysis.comparison import Comparison
from .._files import figure_file, write_files
from .._model.names import unique_name
from .blocks import Block, Image
from .comment import fit_comment
from .markdown import render_markdown
from .own_files import SIGNATURE, is_own, refuse_to_replace

REPORT_FILE = "report.md"
FULL_REPORT_FILE = "report-full.md"
_MAX_FIGURES = 6

#: Figures that are still to be drawn, by the name of their file without its suffix.
Drawings = Mapping[str, Callable[[], object]]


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
        name = re.sub(r"[^a-z0-9]+", "_", f"{stem} {impl[:40]}".lower()).strip("_")
        drawings[unique_name(name, drawings)] = partial(choose_for_comparison(part).draw, part)
    return drawings


def image_blocks(drawings: Drawings) -> list[Block]:
    return [Image(name.replace("_", " "), figure_file(name)) for name in drawings]


def write_report(
    folder: Path, blocks: Sequence[Block], drawings: Drawings, inputs: Sequence[str] = ()
) -> list[Path]:
    """All is drawn before anything is written, so a failure leaves an earlier report whole."""
    from .._charts.canvas.export import render_figure

    comment = fit_comment(blocks, FULL_REPORT_FILE)
    files: dict[Path, bytes | str] = {folder / REPORT_FILE: comment.markdown + SIGNATURE}
    # One from an earlier run would contradict the new report.
    if comment.is_cut or is_own(folder / FULL_REPORT_FILE):
        files[folder / FULL_REPORT_FILE] = render_markdown(blocks) + SIGNATURE
    for name, draw in drawings.items():
        files[folder / figure_file(name)] = render_figure(draw).image

    refuse_to_replace(files, inputs, "Move it, or give --out another folder.")
    write_files(files)
    return list(files)
