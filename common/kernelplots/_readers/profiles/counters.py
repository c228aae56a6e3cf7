"""Read hardware counters from Nsight Compute's and msprof's files."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from ..._collections import group_by, unique
from ..._errors import InputError, bad_file
from ..._model.counters import CounterProfile, Counters, KernelCounters, is_percentage
from ..._wording.notes import Note
from ..._wording.text import duration, shorten
from ..meta import read_origin
from ..text.delimited import plainly_delimited_by, read_delimited
from ..text.document import Document, load
from ..text.non_data_rows import without_totals
from ..text.table import Table
from . import msprof, ncu
from .files import labelled_paths, read_side_by_side

#: The files of an output folder that hold counters, from the most detailed.
_FOLDER_FILES = ("PipeUtilization*.csv", "kernel_details*.csv", "op_summary*.csv")
#: Launches whose times are further apart than this probably solve different problems.
_MAX_ALIKE = 1.5
_MAX_SPREAD_NOTES = 3


def read_counters(*paths: str | Path, **labelled: str | Path) -> Counters:
    """Read the reports of Nsight Compute or msprof, to see what each kernel kept busy.

    Args:
        *paths: Files, or msprof's output folders, which are labelled by their names.
        **labelled: The same, labelled by their keywords.

    Example:
        >>> counters = kp.read_counters(before="ncu.txt", after="ncu.txt")
        >>> [profile.label for profile in counters.profiles]
        ['before', 'after']
    """
    return read_labelled_counters(labelled_paths(paths, labelled))


def read_labelled_counters(
    paths: Mapping[str, str | Path], encoding: str | None = None
) -> Counters:
    profiles, notes = read_side_by_side(paths, lambda path: _read_profile(path, encoding))
    return Counters(rows=tuple(profiles), dims=(), recorded_notes=tuple(notes))


def _read_profile(path: str | Path, encoding: str | None) -> tuple[CounterProfile, list[Note]]:
    launches: list[KernelCounters] = []
    origins = []
    notes: list[Note] = []
    for file in _files_in(path):
        origin = read_origin(file)
        document = load(file, encoding=encoding)
        if table := ncu.report_table(document):
            launches += ncu.counted_launches(table)
            device, timer = ncu.device_in(table), "Nsight Compute"
        else:
            table = _pipe_table(document)
            launches += _msprof_launches(table, Path(file))
            device, timer = "", "msprof"
        notes += table.caveats
        origins.append(origin._replace(device=origin.device or device, timer=origin.timer or timer))

    if not any(launch.counters for launch in launches):
        fix = "Run ncu with its default sections, or msprof with --aic-metrics=PipeUtilization."
        raise bad_file(origins[0].file, None, "it holds none of the counters that are read", fix)

    by_name = group_by(launches, lambda launch: launch.name).values()
    by_time = sorted(by_name, key=lambda own: -sum(launch.total_us for launch in own))
    notes += list(_unlike_launches(by_time))[:_MAX_SPREAD_NOTES]
    kernels = tuple(map(_pooled, by_time))
    return CounterProfile(label="", kernels=kernels, origins=tuple(origins)), notes


def _files_in(path: str | Path) -> Sequence[str | Path]:
    if path == "-" or not Path(path).is_dir():
        return [path]
    for pattern in _FOLDER_FILES:
        if files := sorted(Path(path).rglob(pattern)):
            return files
    cause = "the folder has no PipeUtilization, kernel_details or op_summary CSV"
    raise bad_file(path, None, cause, "Give msprof's output folder, or the report itself.")


def _pipe_table(document: Document) -> Table:
    try:
        table = without_totals(read_delimited(document))
    except InputError:
        # A broken table of ratios deserves the message about what is broken in it.
        if plainly_delimited_by(document) and "_ratio" in document.text[:5000].lower():
            raise
    else:
        if msprof.has_pipe_ratios(table):
            return table
    cause = "it is neither a report of Nsight Compute nor a table of msprof with pipe ratios"
    fix = "For counters in a table of results, use `kernelplots compare --out`."
    raise bad_file(document.name, None, cause, fix)


def _msprof_launches(table: Table, file: Path) -> list[KernelCounters]:
    if not msprof.is_by_block(table):
        return msprof.counted_launches(table)

    name = "kernel"
    for beside in sorted(file.parent.glob("OpBasicInfo*.csv"))[:1]:
        if names := read_delimited(load(beside)).column("opname"):
            name = " / ".join(unique(names.cells()))
    return [msprof.kernel_of_blocks(table, name)]


def _pooled(launches: Sequence[KernelCounters]) -> KernelCounters:
    if len(launches) == 1:
        return launches[0]

    timed = [launch for launch in launches if launch.time_us]
    total_us = math.fsum(launch.total_us for launch in timed)
    time_us = total_us / sum(launch.launches for launch in timed) if timed else None

    counters = {}
    for name in unique(name for launch in launches for name in launch.counters):
        own = [launch for launch in launches if name in launch.counters]
        values = [launch.counters[name] for launch in own]
        weights = [(launch.time_us or time_us or 1) * launch.launches for launch in own]
        counters[name] = fmean(values, weights) if is_percentage(name) else max(values)

    extremes = [launch.block_times_us for launch in launches if launch.block_times_us]
    most_uneven = max(extremes, key=lambda times: times[1] / times[0], default=None)
    count = sum(launch.launches for launch in launches)
    return KernelCounters(launches[0].name, time_us, counters, count, most_uneven)


def _unlike_launches(kernels: Sequence[Sequence[KernelCounters]]) -> Iterator[Note]:
    for launches in kernels:
        times = [launch.time_us for launch in launches if launch.time_us]
        if times and max(times) > _MAX_ALIKE * min(times):
            yield Note(
                f"The launches of {shorten(launches[0].name, 60)} take {duration(min(times))} to "
                f"{duration(max(times))}, so its means may mix different problem sizes.",
                "Means may mix problem sizes.",
            )
