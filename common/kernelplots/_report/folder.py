"""Write a report and its figures into a folder."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from .._analysis.comparison import Comparison
from .._charts.choice import choose_for_comparison
from .._files import write_files
from .._model.names import unique_name
from .blocks import Block, Image
from .markdown import fit_comment, render

REPORT, WHOLE_REPORT = "report.md", "report-full.md"
_MAX_FIGURES = 6

Drawings = Mapping[str, Callable[[], object]]


def comparison_drawings(comparison: Comparison, stem: str = "speedup") -> Drawings:
    """One figure, or where two files hold a few implementations, one for each."""
    parts = {impl: part for impl, part in comparison.by_impl.items() if part.cases}
    if not (1 < len(parts) <= _MAX_FIGURES and len(comparison.cases) >= 2 * len(parts)):
        parts = {"": comparison}
    drawings: dict[str, Callable[[], object]] = {}
    for impl, part in parts.items():
        name = re.sub(r"[^a-z0-9]+", "_", f"{stem} {str(impl)[:40]}".lower()).strip("_")
        drawings[unique_name(name, list(drawings))] = partial(
            choose_for_comparison(part).draw, part
        )
    return drawings


def images(drawings: Drawings) -> list[Block]:
    return [Image(name.replace("_", " "), f"{name}.png") for name in drawings]


def write_report(folder: Path, blocks: Sequence[Block], drawings: Drawings) -> list[Path]:
    """Everything is drawn before anything is written, so a failure leaves an earlier report whole."""
    from .._charts.canvas.export import render_figure as draw

    text, cut = fit_comment(blocks, WHOLE_REPORT)
    files: dict[Path, bytes | str] = {folder / REPORT: text}
    if cut or (folder / WHOLE_REPORT).exists():
        files[folder / WHOLE_REPORT] = render(blocks)
    files |= {folder / f"{name}.png": draw(drawing).image for name, drawing in drawings.items()}
    write_files(files)
    return list(files)
