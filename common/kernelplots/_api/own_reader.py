"""Turn what a user's own reader function returns into Results."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from .._errors import InputError, bad_file
from .._model.results import Results
from .._readers.frames import read_frame
from .._readers.meta import read_origin
from .._roles import Roles
from .._wording.text import listing


def read_with(reader: Callable[[Path], object], path: Path, roles: Roles) -> Results:
    name = getattr(reader, "__name__", "the reader")
    try:
        content = reader(path)
    except InputError:
        raise
    except Exception as error:
        cause = f"{name} raised {type(error).__name__}: {error}"
        raise bad_file(path, None, cause, "Correct the file or the reader.") from error

    if isinstance(content, Results):
        if roles:
            cause = f"{name} returns Results, so {listing(roles)} would have no effect"
            raise bad_file(path, None, cause, "Give the roles where the reader reads the file.")
        return content

    if isinstance(content, list | Iterator):
        content = pd.DataFrame(list(content))
    if not isinstance(content, pd.DataFrame):
        cause = f"{name} returned {type(content).__name__}"
        raise bad_file(path, None, cause, "Return a DataFrame, a list of dictionaries or Results.")
    return read_frame(content, roles, read_origin(path))
