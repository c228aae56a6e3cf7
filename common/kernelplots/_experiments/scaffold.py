"""Start an experiment from a user's files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from .._charts.choice import FigureSpec, is_one_case
from .._collections import group_by, unique
from .._errors import InputError, bad_file
from .._files import meta_path, write_files
from .._git.repository import ignored_files
from .._model.breakdown import Breakdown
from .._model.merging import merge, with_constant_dims
from .._model.names import unique_name
from .._model.results import Results
from .._readers.formats.pto import BLOCK_DIM
from .._readers.lasting import lasting_roles
from .._readers.masks import read_masks
from .._readers.profiles import read_labelled, roles_on_profiles
from .._readers.profiles.counters import read_counters
from .._readers.profiles.timelines import is_simulator_trace, read_timelines
from .._readers.read import Reading, examine, read_each, read_results
from .._report.markdown import escape_markdown
from .._report.planner import breakdown_figures, counter_figures, timeline_figures
from .._roles import Roles
from .._saved_roles import overriding, save_roles, saved_roles, without_saved
from .._wording.text import listing
from .folders import SCRIPT
from .gallery import README, blank_readme
from .manifest import image_path
from .script_text import call_text, declaration_text, identifier, literal, script_text
from .suggest import (
    not_drawn,
    suggest_for_masks,
    suggest_for_results,
    suggest_for_two_files,
)
from .suggest_analyses import MIN_RUNS, column_of_runs, suggest_for_column, suggest_for_files


class Started(NamedTuple):
    written: list[Path]
    #: What has no figure.
    warnings: list[str]


class _Input(NamedTuple):
    #: The code of its source.
    declaration: str
    figures: list[FigureSpec]
    #: None for profiles and lane counts.
    results: Results | None = None


def start_experiment(
    folder: Path, files: Sequence[Path], roles: Roles, sides: Mapping[str, str]
) -> Started:
    """Nothing is written until every file has been understood."""
    originals = _plan_copies(folder, files)

    # Files that differ only in pto-kernels' BLOCK_DIM are one source.
    by_pattern = group_by(files, lambda file: BLOCK_DIM.sub("{block_dim}", file.name))
    inputs = _as_timelines_or_counters(files, roles)
    if not inputs and not sides and len(by_pattern) == len(files):
        inputs = _as_runs(files, roles)
    if not inputs:
        for pattern, matching in by_pattern.items():
            stem = pattern.replace("_bd{block_dim}", "").split(".")[0]
            variable = unique_name(identifier(stem).upper(), inputs)
            inputs[variable] = _understand(f"data/{pattern}", matching, roles, sides)

    figures = _all_figures(inputs)
    if not figures:
        fix = "See `kernelplots inspect`, and write plot.py yourself."
        raise bad_file(files[0], None, "no figure suits its data", fix)

    summary = f"Results from {listing(file.name for file in files)}."
    declarations = {variable: found.declaration for variable, found in inputs.items()}
    introduction = f"{escape_markdown(summary)} The figures are declared in [{SCRIPT}]({SCRIPT})."
    contents: dict[Path, bytes | str] = {
        **{target: original.read_bytes() for target, original in originals.items()},
        folder / SCRIPT: script_text(summary, declarations, figures),
        folder / README: blank_readme(folder.resolve().name, introduction),
    }
    ignored = ignored_files([*originals, image_path(folder, "figure")])
    write_files(contents)
    written = [*contents, *_save_roles_of_copies(folder, files, roles)]

    warnings = list(chain.from_iterable(map(_left_out, by_pattern, inputs.values())))
    for found in inputs.values():
        doubts = found.results.doubts if found.results else ()
        warnings += [f"{doubt} To do so, delete {folder} and run `new` again." for doubt in doubts]
    if ignored:
        warnings.append(
            f"git ignores {listing(ignored, 3)}, so they would not be committed, nor compared. "
            f"Add !*/data/** and !*/figures/** to .gitignore."
        )
    return Started(list(unique(written)), warnings)


def _save_roles_of_copies(folder: Path, files: Sequence[Path], flags: Roles) -> list[Path]:
    """The other commands must read the copies as they read the originals."""
    written = []
    for file in files:
        copy = folder / "data" / file.name
        saved = saved_roles(file).roles
        if saved and saved_roles(copy).roles != saved:
            roles = overriding(saved, flags)
            # This role cannot be saved, since it would hide columns that are added later.
            roles.pop("values", None)
            written.append(save_roles(copy, roles))
    return written


def _as_timelines_or_counters(files: Sequence[Path], roles: Roles) -> dict[str, _Input]:
    """One source for all the files, since these are read to be set side by side."""
    patterns = [f"data/{file.name}" for file in files]
    inputs = {}
    with suppress(InputError):
        figures = counter_figures(read_counters(*files))
        inputs["COUNTERS"] = _Input(_declaration("kp.CounterSource", patterns), figures)
        profiles = _as_profiles(files)
        if profiles and any(len(profile.kernels) > 1 for profile in profiles.rows):
            declaration = _declaration("kp.ProfileSource", patterns)
            inputs["PROFILES"] = _Input(declaration, breakdown_figures(profiles))
    if all(map(is_simulator_trace, files)):
        figures = timeline_figures(read_timelines(*files))
        inputs["TRACES"] = _Input(_declaration("kp.TimelineSource", patterns), figures)
    if inputs and roles:
        raise roles_on_profiles(files)
    return inputs


def _declaration(source: str, patterns: Sequence[str]) -> str:
    return call_text(source, list(map(literal, patterns)), {})


def _as_runs(files: Sequence[Path], roles: Roles) -> dict[str, _Input]:
    """One source, where the files are many runs of a benchmark whose names give their order."""
    suffixes = {
        "".join(file.suffixes[-2:] if file.suffix == ".gz" else [file.suffix]) for file in files
    }
    forms = {re.sub(r"\d+", "0", file.name) for file in files}
    if len(files) < MIN_RUNS or len(forms) > 1 or _as_profiles(files):
        return {}
    # Numbers in names may as well be sizes, unless they are dates or are said to count runs.
    if not re.search(r"(?i)0-0-0|run|night|build", forms.pop()):
        return {}
    figures = suggest_for_files(read_each(files, roles), "night")
    declaration = declaration_text("kp.Source", f"data/{{night}}{suffixes.pop()}", roles)
    return {"RUNS": _Input(declaration, figures)} if figures else {}


def _left_out(file: str, found: _Input) -> Iterator[str]:
    if not found.figures:
        yield f"{file} has no figure, as none suits its data. Select part of it in {SCRIPT}."
    elif found.results:
        for subject in not_drawn(found.results, found.figures):
            yield f"{file}: no figure shows {subject}. Add one to {SCRIPT} if it matters."


def _plan_copies(folder: Path, files: Sequence[Path]) -> dict[Path, Path]:
    """The original of each file in `data/`."""
    metas = [meta for meta in map(meta_path, files) if meta.is_file()]
    originals: dict[Path, Path] = {}
    for path in [*files, *metas]:
        earlier = originals.setdefault(folder / "data" / path.name, path)
        if earlier != path:
            cause = "another of the files has the same name"
            raise bad_file(earlier, None, cause, "Rename one of them.")

    for target in (folder / SCRIPT, folder / README, *originals):
        is_in_place = target in originals and target.resolve() == originals[target].resolve()
        if (target.exists() or target.is_symlink()) and not is_in_place:
            cause = "it exists, and nothing is ever overwritten"
            raise bad_file(target, None, cause, "Choose another folder.")
    return originals


def _all_figures(inputs: Mapping[str, _Input]) -> list[tuple[list[str], FigureSpec]]:
    """Each with the variables of its sources."""
    figures = []
    for variable, found in inputs.items():
        figures += [([variable], figure) for figure in found.figures]

    # Two files of results may be before and after.
    results = [found.results for found in inputs.values() if found.results]
    if len(inputs) == len(results) == 2:
        compared = [(list(inputs), figure) for figure in suggest_for_two_files(*results)]
        # On its own, one implementation's one case is a row of lone bars.
        if compared and all(is_one_case(each) and len(each.impls) == 1 for each in results):
            return compared
        figures = compared + figures
    return figures


def _understand(
    pattern: str, files: Sequence[Path], roles: Roles, sides: Mapping[str, str]
) -> _Input:
    # Profilers' tables have columns of times too, so they are tried first.
    if profiles := _as_profiles(files):
        if roles:
            raise roles_on_profiles(files)
        return _Input(
            declaration_text("kp.ProfileSource", pattern, {}), breakdown_figures(profiles)
        )

    try:
        reading = examine(files[0], roles)
    except InputError:
        # If they are no lane counts either, the message about results is the more useful.
        with suppress(InputError):
            figures = suggest_for_masks(read_masks(files[0]))
            return _Input(declaration_text("kp.MaskSource", pattern, {}), figures)
        raise

    over = None if sides or len(files) > 1 else column_of_runs(reading)
    if over and (figures := suggest_for_column(files[0], roles, over)):
        with_runs = {**roles, "dims": list(unique([*roles.get("dims", ()), over]))}
        return _Input(declaration_text("kp.Source", pattern, with_runs), figures)

    results = reading.results
    if "{block_dim}" in pattern:
        results = merge([_read_with_block_dim(file, roles) for file in files])
    # What is saved is not repeated in the script, where it would override a later correction.
    own = without_saved(lasting_roles(reading), saved_roles(files[0]).roles)
    declaration = declaration_text("kp.Source", pattern, own)
    figures = suggest_for_results(results, sides, _baselines_in_headers(reading, results))
    return _Input(declaration, figures, results)


def _as_profiles(files: Sequence[Path]) -> Breakdown | None:
    try:
        return read_labelled({str(file): file for file in files}, takes_any_table=False)
    except InputError:
        return None


def _read_with_block_dim(file: Path, roles: Roles) -> Results:
    block_dim = int(BLOCK_DIM.findall(file.name)[0])
    return with_constant_dims(read_results(file, roles), {"block_dim": block_dim})


def _baselines_in_headers(reading: Reading, results: Results) -> list[str]:
    """The implementations that a stored ratio, such as `speedup_vs_torch`, is set against."""
    headers = list(chain.from_iterable(layout.table.names for layout in reading.layouts))
    baselines = []
    for impl in results.impls:
        endings = f"vs {impl}".casefold(), f"vs_{impl}".casefold()
        if any(header.casefold().endswith(endings) for header in headers):
            baselines.append(impl)
    return baselines
