"""The history of an experiment's data, from the commits that changed it."""

import tempfile
from pathlib import Path

from ..._analysis.history.follow import follow
from ..._analysis.history.history import History
from ..._analysis.history.run import described_run
from ..._api.patterns import fixed_prefix
from ..._api.sources import Source
from ..._errors import InputError
from ..._git import Repository
from ..checkout import source_at_commit
from ..digests import source_digest
from ..experiment import Experiment
from ..versions import UNCOMMITTED, log_notes, run_at

#: Two versions are a comparison, which `report --base` makes.
_MIN_VERSIONS = 3
_MAX_COMMITS = 200


def past_of(experiment: Experiment, source: Source) -> History | None:
    """None where there are too few versions, or they have no case in common."""
    repository = Repository.around(source.folder)
    if repository is None:
        return None
    paths = [repository.path_of(source.folder / fixed_prefix(each)) for each in source.patterns]
    inside = [path for path in paths if Path(path).parts[:1] != ("..",)]
    commits = repository.commits_changing(inside)[:_MAX_COMMITS][::-1] if inside else []
    if len(commits) + 1 < _MIN_VERSIONS:
        return None

    parts, runs = [], []
    faults = {}
    last_digest = ""
    for commit in commits:
        with tempfile.TemporaryDirectory() as scratch:
            earlier = source_at_commit(source, repository, commit.full_hash, Path(scratch))
            # A commit to another file of the same folder is no run.
            if earlier is None or source_digest(earlier) == last_digest:
                continue
            last_digest = source_digest(earlier)
            try:
                parts.append(experiment.data(earlier))
            except InputError as error:
                faults[commit.short_hash] = str(error).replace(f"{earlier.folder}/", "")
            else:
                runs.append(run_at(commit, parts[-1]))

    if source_digest(source) != last_digest:
        parts.append(experiment.data(source))
        runs.append(described_run(UNCOMMITTED, parts[-1].rows))
    if len(parts) < _MIN_VERSIONS:
        return None
    try:
        return follow(parts, runs=runs).with_notes(*log_notes(repository, faults))
    except InputError:
        return None
