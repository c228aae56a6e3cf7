"""What a reader sees in place of a name from the data. JSON and error messages keep the name."""

from typing import Self

from .._style import current_style, key_for


class Compound(str):
    """A name that is made of others, such as `fused (before)`, each of which may have a label."""

    template: str
    parts: tuple[object, ...]

    def __new__(cls, template: str, *parts: object) -> Self:
        name = super().__new__(cls, template.format(*parts))
        name.template, name.parts = template, parts
        return name

    def __getnewargs__(self) -> tuple[object, ...]:  # type: ignore[override]
        return self.template, *self.parts


def declared_label(*names: object) -> str | None:
    """That of the first name which has one."""
    if labels := current_style().labels:
        for name in names:
            if (key := key_for(name, labels)) is not None:
                return labels[key]
    return None


def label(name: object) -> str:
    if (declared := declared_label(name)) is not None:
        return declared
    if isinstance(name, Compound):
        return name.template.format(*map(label, name.parts))
    return str(name)


def declared_value_label(dim: str, value: object) -> str | None:
    """Text may be labelled on its own. A number means nothing without its dimension: `bits=4`."""
    if not current_style().labels:
        return None
    if isinstance(value, str):
        return declared_label(f"{dim}={value}", value)
    return declared_label(f"{dim}={value}")
