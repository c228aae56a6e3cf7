"""The options for how figures look, which every command that draws takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from .._collections import unique
from .._errors import InputError
from .._files import FIGURE_FORMAT, FIGURE_FORMATS
from .._style import SIZES, THEMES, Style, key_for, set_style, using_style
from .._wording.text import listing, quote

if TYPE_CHECKING:
    from .._model.dataset import Dataset

_OPTIONS = (
    click.option(
        "--title",
        metavar="TEXT",
        help="The figure's title. With several figures, each title starts with it.",
    ),
    click.option(
        "--label",
        "labels",
        metavar="NAME=TEXT",
        multiple=True,
        help="What to call an implementation, dimension, metric or value. May be repeated, and "
        "those named then take this order.",
    ),
    click.option(
        "--format",
        "formats",
        type=click.Choice(FIGURE_FORMATS, case_sensitive=False),
        multiple=True,
        help="The figures' format. May be repeated. Default: png.",
    ),
    click.option("--theme", type=click.Choice(THEMES), help="The figures' theme. Default: light."),
    click.option(
        "--size",
        type=click.Choice(SIZES),
        help="Lay the figures out for a pull request (the default), a phone, a paper's column or "
        "page, or a slide.",
    ),
)
#: For the commands that write a report. It goes above `look_options`, which takes it in.
html_option = click.option(
    "--html", is_flag=True, help="Also write report.html: one page with everything in it."
)


class Look(NamedTuple):
    title: str | None
    labels: Sequence[str]
    formats: Sequence[str]
    theme: str | None
    #: Whether a report is also to be a web page.
    html: bool = False
    size: str | None = None

    def style_for(self, datasets: Iterable["Dataset[Any]"], names: Iterable[str] = ()) -> Style:
        """`names` may have labels too, besides all that is in the data."""
        labels = {}
        if self.labels:
            known = unique([*names, *chain.from_iterable(map(_names_in, datasets))])
            labels = dict(_parse_label(text, known) for text in self.labels)
        return Style(title=self.title, labels=labels, theme=self.theme, size=self.size)

    def apply(self, *datasets: "Dataset[Any]", names: Iterable[str] = ()) -> None:
        """For the rest of the command."""
        set_style(self.style_for(datasets, names))


def look_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command gets them as one argument, `look`."""

    @wraps(command)
    def with_look(
        title: str | None,
        labels: Sequence[str],
        formats: Sequence[str],
        theme: str | None,
        size: str | None,
        html: bool = False,
        **others: Any,
    ) -> Any:
        flags = {"--title": title, "--format": formats, "--theme": theme, "--html": html}
        flags["--size"] = size
        for flag, value in flags.items():
            if value and "out" in others and not others["out"]:
                raise InputError(f"{flag} is about the figures, so it needs --out. Add that.")
        look = Look(title, labels, unique(formats) or (FIGURE_FORMAT,), theme, html, size)
        with using_style(Style()):
            return command(look=look, **others)

    for option in reversed(_OPTIONS):
        with_look = option(with_look)
    return with_look


def _parse_label(text: str, known: Sequence[str]) -> tuple[str, str]:
    """Both the name and the text may hold a `=`, as in `bits=4=int4`. The longest name wins."""
    splits = [(text[:at].strip(), text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    splits = [(name, shown) for name, shown in splits if name and shown.strip()]
    if not splits:
        raise InputError(f"--label {quote(text)} is not understood. Write it as --label NAME=TEXT.")
    for name, shown in reversed(splits):
        if key_for(name, known) is not None:
            return name, shown
    raise InputError(
        f"--label names {quote(splits[0][0])}, which is not in the data. "
        f"Choose from: {listing(known, 20)}."
    )


def _names_in(data: "Dataset[Any]") -> Iterator[str]:
    from .._model.breakdown import Breakdown
    from .._model.dataset import SideBySide
    from .._model.results import Results

    if isinstance(data, Results):
        yield from data.impls
    if isinstance(data, SideBySide):
        yield from (row.label for row in data.rows)
    if isinstance(data, Breakdown):
        yield from (*data.short_names.values(), *data.short_names)
    yield from data.dims
    if isinstance(data, Results):
        for metric in data.metrics:
            yield from (metric.name, metric.title, *sorted(metric.aliases))
    for dim in data.dims:
        for value in data.values(dim):
            yield f"{dim}={value}"
            if isinstance(value, str):
                yield value
