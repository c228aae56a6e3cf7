"""Bring figures and READMEs up to date with the data, or check that they are."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from .._collections import unique
from .._errors import InputError, describe_failure
from .._files import FIGURE_FORMAT, as_bytes
from .._outputs import update_outputs
from .._style import current_style
from .digests import add_stamp
from .experiment import find_experiments
from .folders import SCRIPT
from .gallery import README, experiment_readme, has_gallery, missing_gallery_advice, top_readme
from .manifest import image_path, manifest_path, manifest_text, recorded_digests
from .plan import Plan

if TYPE_CHECKING:
    from .drawing import Drawn

#: Called after each figure, with the number that are to be drawn.
Progress = Callable[[int], None]


@dataclass
class BuildOutcome:
    figures: int = 0
    drawn: int = 0
    #: Files that did not match the data. A build has rewritten them; a check has not.
    stale: list[Path] = field(default_factory=list)
    #: One message for each fault, however many figures it stopped.
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add_error(self, error: Exception) -> None:
        message = describe_failure(error) if isinstance(error, OSError) else str(error)
        if message not in self.errors:
            self.errors.append(message)


def build(
    paths: Sequence[Path],
    *,
    force: bool = False,
    check: bool = False,
    jobs: int | None = None,
    formats: Sequence[str] = (),
    progress: Progress | None = None,
) -> BuildOutcome:
    """With `check`, nothing is written, and the text of every figure is computed again.

    `formats` are drawn beside the PNG, which the gallery needs.
    """
    builder = _Builder(check, formats)
    for folder in find_experiments(paths):
        builder.add_experiment(folder)
    try:
        builder.draw_figures(force or check, jobs or count_cores(), progress)
    finally:
        # The figures that were finished before an interruption are kept, with their text.
        builder.update_text([path for path in paths if has_gallery(path)])
        if not check:
            builder.write()
    return builder.outcome


class _Builder:
    def __init__(self, only_check: bool, formats: Sequence[str]) -> None:
        self._formats = formats
        self.outcome = BuildOutcome()
        self._only_check = only_check
        self._plans: dict[Path, Plan] = {}
        #: What is to be written. A picture that is to be removed has None.
        self._pictures: dict[Path, bytes | None] = {}
        self._texts: dict[Path, bytes] = {}

    def add_experiment(self, folder: Path) -> None:
        with self._carrying_on():
            plan = Plan(folder)
            self._plans[folder] = plan
            self.outcome.figures += len(plan.experiment.figures)
            for error in plan.errors:
                self.outcome.add_error(error)

    def draw_figures(self, draw_all: bool, workers: int, progress: Progress | None) -> None:
        wanted = []
        for plan in self._plans.values():
            for figure in plan.readable_figures():
                if draw_all or self._lacks_format(plan, figure.name) or not plan.is_current(figure):
                    wanted.append((plan, figure))
        if not wanted:
            return

        # Only now are numpy and matplotlib needed.
        from .drawing import Job, run_jobs

        jobs = []
        for plan, figure in wanted:
            formats = (
                () if self._only_check else unique([*plan.formats_of(figure.name), *self._formats])
            )
            jobs.append(Job(plan.folder, figure.name, plan.impl_order, formats, current_style()))
        experiments = [plan.experiment for plan in self._plans.values()]
        with self._carrying_on():
            for job, result in run_jobs(jobs, experiments, workers):
                with self._carrying_on():
                    if isinstance(result, InputError):
                        raise result
                    self._accept(self._plans[job.folder], job.name, result)
                if progress:
                    progress(len(jobs))

    def update_text(self, galleries: Sequence[Path]) -> None:
        """`galleries` are rewritten even if their last experiment has gone."""
        for plan in self._plans.values():
            for orphan in plan.drop_removed_figures():
                self.outcome.stale.append(orphan)
                self._pictures[orphan] = None
            with self._carrying_on():
                # To a check, an older version that says the same is as good.
                if not self._only_check or plan.changes_the_manifest:
                    self._update(manifest_path(plan.folder), manifest_text(plan.manifest))
                self._update(plan.folder / README, experiment_readme(plan.folder, plan.manifest))

        manifests = {folder.resolve(): plan.manifest for folder, plan in self._plans.items()}
        parents = [folder / ".." for folder in self._plans]
        for root in unique(Path(os.path.normpath(each)) for each in [*parents, *galleries]):
            with self._carrying_on():
                if text := top_readme(root, manifests):
                    self._update(root / README, text)
                elif (root / README).is_file() and not (root / SCRIPT).exists():
                    self.outcome.warnings.append(missing_gallery_advice(root))

    def write(self) -> None:
        by_folder = {
            manifest_path(folder).parent: recorded_digests(folder) for folder in self._plans
        }
        recorded = {path: by_folder[path.parent] for path in self._pictures}
        update_outputs(self._pictures, recorded, self._texts)

    def _lacks_format(self, plan: Plan, name: str) -> bool:
        return not set(self._formats) <= set(plan.formats_of(name))

    def _accept(self, plan: Plan, name: str, drawn: "Drawn") -> None:
        figure = plan.experiment.figures[name]
        earlier = plan.manifest["figures"].get(name)
        entry = plan.new_entry(figure, drawn)
        if not self._only_check:
            paths = {each: image_path(plan.folder, name, each) for each in drawn.images}
            self._pictures |= {paths[each]: image for each, image in drawn.images.items()}
            self.outcome.drawn += 1
            self.outcome.warnings += [f"{paths[FIGURE_FORMAT]}: {text}" for text in drawn.warnings]
            # Without a stamp it is drawn again, and so gains from a font that has been installed.
            if not drawn.warnings:
                add_stamp(entry)
        elif earlier and plan.matches_inputs(figure) and not self._lacks_format(plan, name):
            # Pixels may differ between machines and versions, so a check takes them on trust.
            entry["png"] = earlier["png"]
            if "exports" in earlier:
                entry["exports"] = earlier["exports"]
        else:
            self.outcome.stale.append(image_path(plan.folder, name))
        plan.manifest["figures"][name] = entry

    def _update(self, path: Path, text: str) -> None:
        """Line ends do not count as a difference, since git may change them at checkout."""
        old = path.read_bytes() if path.is_file() else b""
        new = as_bytes(text)
        if old.replace(b"\r\n", b"\n") != new.replace(b"\r\n", b"\n"):
            self.outcome.stale.append(path)
            self._texts[path] = new

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        """Note bad input and go on, so that one broken file stops nothing else."""
        try:
            yield
        except (InputError, OSError) as error:
            self.outcome.add_error(error)


def count_cores() -> int:
    # In a container, fewer may be allowed than the machine has.
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
