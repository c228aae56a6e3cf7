"""Let a function that takes Results take a pandas DataFrame as well."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def takes_frames(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Each frame among its positional arguments is read as `Results.from_frame` reads it."""

    @wraps(function)
    def with_frames_read(*arguments: Any, **options: Any) -> Returned:
        return function(*map(_as_results, arguments), **options)

    return with_frames_read


def _as_results(given: object) -> Any:
    # Nobody can hold a frame without having imported pandas, which is slow to import.
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(given, pandas.DataFrame):
        return given

    from .frames import read_frame

    return read_frame(given, {})
