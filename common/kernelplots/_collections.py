"""Two ways to arrange items, both of which keep the order of first appearance."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Label = TypeVar("Label")


def unique(items: Iterable[Item]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys(items))


def group_by(items: Iterable[Item], label: Callable[[Item], Label]) -> dict[Label, list[Item]]:
    groups: dict[Label, list[Item]] = {}
    for item in items:
        groups.setdefault(label(item), []).append(item)
    return groups
