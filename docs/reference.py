"""Print docs/reference.md, from the commands' help and the public names' docstrings."""

import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from typing import Any

import click

import kernelplots as kp
from kernelplots._cli import kernelplots as command_group

OPENING = """# Reference

This page is generated from `--help` and the docstrings by `make docs`.
[Data and JSON](api.md) has the fields of each result.
"""
METHODS = {
    "Results": ["where", "values", "reduce", "derive", "exclude", "from_frame"],
    "Comparison": ["passes"],
    "Breakdown": ["group"],
    "MaskUsage": ["pool"],
}
#: An option that this many commands have is described once.
SHARED = 5


def commands() -> Iterator[str]:
    options = {name: _options_of(command) for name, command in command_group.commands.items()}
    every_option = [option for own in options.values() for option in own]
    shared = dict.fromkeys(each for each in every_option if every_option.count(each) >= SHARED)

    yield "## Commands"
    for name, command in command_group.commands.items():
        usage = " ".join(command.collect_usage_pieces(click.Context(command)))
        text, _, examples = inspect.cleandoc(command.help or "").partition("\b\nExamples:\n")
        yield from (f"### kernelplots {name}", f"`kernelplots {name} {usage}`", text.strip())
        if examples:
            yield f"```text\n{textwrap.dedent(examples)}\n```"
        if own := [option for option in options[name] if option not in shared]:
            yield _option_list(own)
        if common := [
            f"`{flag.split()[0]}`" for flag, text in options[name] if (flag, text) in shared
        ]:
            yield f"It also takes these [shared options](#shared-options): {', '.join(common)}."
    yield from ("### Shared options", _option_list(list(shared)))


def _options_of(command: click.Command) -> list[tuple[str, str]]:
    options = [each for each in command.params if isinstance(each, click.Option)]
    flags = [" ".join(filter(None, [each.opts[0], _value_of(each)])) for each in options]
    return [(flag, each.help or "") for flag, each in zip(flags, options, strict=True)]


def _value_of(option: click.Option) -> str:
    if isinstance(option.type, click.Choice):
        return "|".join(option.type.choices)
    return "" if option.is_flag else option.metavar or "VALUE"


def _option_list(options: list[tuple[str, str]]) -> str:
    return "\n".join(f"- `{flag}`: {text}" for flag, text in options)


def functions() -> Iterator[str]:
    yield "## Python"
    for name in sorted(dir(kp), key=str.casefold):
        yield from _entry(name, getattr(kp, name))
        for method in METHODS.get(name, ()):
            yield from _entry(f"{name}.{method}", getattr(getattr(kp, name), method))


def _entry(name: str, subject: Any) -> Iterator[str]:
    text, *sections = re.split(r"(?m)^(Args|Returns|Example):\n", inspect.getdoc(subject) or "")
    bodies = dict(zip(sections[::2], sections[1::2], strict=True))
    yield f"### {name}"
    yield f"`{name}{_signature(subject)}`" if "Args" in bodies else f"`{name}`"
    yield text.strip()
    if "Args" in bodies:
        arguments = re.findall(r"(?m)^    (\S+): (.*(?:\n {8}.*)*)", bodies["Args"])
        yield "\n".join(f"- `{each}`: {' '.join(words.split())}" for each, words in arguments)
    if "Returns" in bodies:
        yield f"Returns: {' '.join(bodies['Returns'].split())}"
    if "Example" in bodies:
        example = inspect.cleandoc("\n" + bodies["Example"]).replace("  # doctest: +SKIP", "")
        yield f"```pycon\n{example}\n```"


def _signature(subject: Any) -> str:
    """Without the types, whose spelling differs between versions of Python."""
    parameters = inspect.signature(subject).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(plain))


if __name__ == "__main__":
    page = "\n\n".join([OPENING.strip(), *commands(), *functions()])
    sys.stdout.buffer.write(f"{page}\n".encode())
