"""A figure that has been chosen, and is still to be drawn or written out as code."""

from typing import Any, NamedTuple

from .._model.dataset import Dataset
from .choice import Choice


class FigureSpec(NamedTuple):
    name: str
    caption: str
    #: The expression that gives the chart's data in a plot script.
    code: str
    choice: Choice
    #: The parameters of its function there.
    arguments: str = "results"
    #: The implementation that it sets others against.
    baseline: str = ""
    #: None for a figure that is only written out.
    data: Dataset[Any] | None = None

    def draw(self) -> object:
        assert self.data is not None, "Only a figure with data is drawn."
        return self.choice.draw(self.data)
