"""From an analysis's dataset to its public subclass."""

from dataclasses import fields
from typing import Any, TypeVar

from .._model.dataset import Dataset

Public = TypeVar("Public", bound=Dataset[Any])


def made_public(public_class: type[Public], data: Dataset[Any]) -> Public:
    return public_class(**{member.name: getattr(data, member.name) for member in fields(data)})
