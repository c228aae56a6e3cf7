"""The Python text of a new plot script."""

import json
import keyword
import re
from collections.abc import Mapping, Sequence

from .._charts.choice import Choice, FigureSpec
from .._collections import unique
from .._model.names import customary_baselines, unique_name
from .._report.markdown import templates

#: A longer call gets a line for each argument.
_MAX_DECLARATION_LENGTH = 90


def function_body(figure: FigureSpec) -> list[str]:
    # Anything more than a name gets a line of its own.
    if figure.code.isidentifier():
        return [f"return {_chart_call(figure.choice, figure.code)}"]
    return [f"data = {figure.code}", f"return {_chart_call(figure.choice, 'data')}"]


def _chart_call(choice: Choice, data: str) -> str:
    chart, options, by = choice
    function = f"kp.{chart.__name__}"
    if not by:
        return call_text(function, [data], options)
    dims = by[0] if len(by) == 1 else list(by)
    return call_text("kp.facet", [function, data], {"by": dims, **options})


def literal(value: object) -> str:
    """Text from a data file enters the script only as a literal, so it can never become code."""
    if isinstance(value, bool) or value is None:
        return repr(value)
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


def identifier(text: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", text.lower())[:80].strip("_")
    if name.isidentifier() and not keyword.iskeyword(name):
        return name
    return f"data_{name}".rstrip("_")


def call_text(function: str, arguments: Sequence[str], options: Mapping[str, object]) -> str:
    """`arguments` are code already, whereas `options` are values."""
    return f"{function}({', '.join(_argument_texts(arguments, options))})"


def declaration_text(function: str, path: str, options: Mapping[str, object]) -> str:
    arguments = [literal(path)]
    one_line = call_text(function, arguments, options)
    if len(one_line) <= _MAX_DECLARATION_LENGTH or not options:
        return one_line
    lines = [f"    {argument},\n" for argument in _argument_texts(arguments, options)]
    return f"{function}(\n{''.join(lines)})"


def _argument_texts(arguments: Sequence[str], options: Mapping[str, object]) -> list[str]:
    return [*arguments, *(f"{name}={literal(value)}" for name, value in options.items())]


def script_text(
    summary: str,
    declarations: Mapping[str, str],
    figures: Sequence[tuple[list[str], FigureSpec]],
) -> str:
    """`declarations` has each source's code by its variable. A figure has those that it uses."""
    functions: dict[str, tuple[list[str], FigureSpec]] = {}
    for variables, figure in figures:
        # Among several sources, a figure's name says which one it is of.
        prefix = variables[0] if len(variables) < len(declarations) else ""
        name = unique_name(identifier(f"{prefix} {figure.name}"), ["kp", *functions])
        functions[name] = variables, figure

    # A baseline with a customary name is drawn in grey anyway.
    baselines = list(unique(figure.baseline for _, figure in figures if figure.baseline))
    style = ""
    if len(customary_baselines(baselines)) < len(baselines):
        style = call_text("kp.style", [], {"baselines": baselines})

    template = templates().get_template("plot.py.j2")
    return template.render(
        summary=summary,
        style=style,
        declarations=declarations,
        functions=functions,
        literal=literal,
        function_body=function_body,
    )
