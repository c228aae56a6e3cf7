"""Report: all that is said about some data, for the terminal, Markdown, HTML and JSON alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .._analysis.gate import Gate
from .._model.dataset import Dataset
from .blocks import Block, Bullets, Heading, caveat_blocks, doubt_blocks
from .folder import Drawings, drawings_of, image_blocks

if TYPE_CHECKING:
    from .._charts.choice import FigureSpec

#: Takes the `planner` module, which loads matplotlib and so is imported only for figures.
Planning = Callable[[Any], Sequence["FigureSpec"]]


@dataclass(frozen=True, kw_only=True)
class Report:
    """Its parts are functions, since most commands need only some of them."""

    data: Dataset[Any]
    #: The headline, then what matters most.
    answer: Callable[[], Sequence[Block]]
    #: What follows that in a terminal, and what follows the figures in a document.
    findings: Callable[[], Sequence[Block]]
    details: Callable[[], Sequence[Block]]
    fields: Callable[[], Mapping[str, object]]
    figures: Planning
    #: Further figures under a heading of their own.
    appendix: tuple[str, Planning] | None = None
    #: Further files, by name.
    tables: Callable[[], Mapping[str, str]] = dict
    #: None for data that has no gate.
    gate: Gate | None = None

    def opening(self) -> list[Block]:
        headline, *rest = self.answer()
        rules = [Bullets(self.gate.notes)] if self.gate and self.gate.notes else []
        return [headline, *doubt_blocks(self.data), *rules, *rest]

    def terminal(self) -> list[Block]:
        return [*self.opening(), *self.findings(), *caveat_blocks(self.data.remarks)]

    def text(self) -> list[Block]:
        """The document without its figures."""
        return [*self.opening(), *self.details()]

    def document(self) -> tuple[list[Block], Drawings]:
        figures = self.figures(_planner())
        title, plan_further = self.appendix or ("", lambda _: [])
        drawings = drawings_of([*figures, *plan_further(_planner())])
        images = image_blocks(drawings)

        blocks = [*self.opening(), *images[: len(figures)]]
        if further := images[len(figures) :]:
            blocks += [Heading(title), *further]
        return [*blocks, *self.details()], drawings

    def json(self) -> dict[str, object]:
        fields = {**self.fields(), "doubts": self.data.doubts}
        if self.gate:
            fields["passes"] = self.gate.passes
            fields["accepted"] = [each.json() for each in self.gate.accepted]
            fields["notes"] = (*self.data.notes, *self.gate.notes)
        return fields


def _planner() -> ModuleType:
    from . import planner

    return planner
