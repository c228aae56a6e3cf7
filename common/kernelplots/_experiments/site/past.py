"""The history of an experiment's data files, each as `kernelplots history FILE` has it."""

import tempfile
from functools import partial
from pathlib import Path

from ..._analysis.history.follow import follow
from ..._analysis.history.history import History
from ..._api.sources import Source
from ..._errors import InputError
from ..._files import meta_path, write_files
from ..._model.results import Results
from ..._readers.read import StoredFile
from ..experiment import Experiment
from ..versions import read_versions

#: Two versions are a comparison, which `report --base` makes.
_MIN_VERSIONS = 3
_MAX_VERSIONS = 200


def past_of(experiment: Experiment, source: Source, path: Path) -> History | None:
    """None where there are too few versions, or they have no case in common."""
    with experiment.helpers.importable():
        parts, runs, notes = read_versions(path, partial(_read, source), _MAX_VERSIONS)
    if len(parts) < _MIN_VERSIONS:
        return None
    try:
        return follow(parts, runs=runs).with_notes(*notes)
    except InputError:
        return None


def _read(source: Source, file: Path | StoredFile) -> Results:
    if isinstance(file, Path) or not source.reader:
        return source.read_one(file)

    # The user's own reader takes a path.
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, file.home.name)
        write_files({path: file.content, meta_path(path): file.meta or b"{}"})
        try:
            return source.read_one(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), file.name)) from None
