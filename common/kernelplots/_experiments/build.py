"""Bring figures and READMEs up to date with the data, or check that they are."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import InputError
from .._files import write_files
from .._source import Declared, Source, _Files
from . import manifest as manifests
from .experiment import Experiment, find_experiments
from .gallery import README, experiment_readme, top_readme
from .manifest import Entry, digest, files_of, manifest_path, png_digest, png_path, renderer_digest

if TYPE_CHECKING:
    from .drawing import Drawn

Progress = Callable[[int, int], None]


@dataclass
class BuildOutcome:
    figures: int = 0
    drawn: int = 0
    #: Files that did not match the data. A build has rewritten them; a check has not.
    stale: list[Path] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """Note bad input and carry on, so that one broken file stops nothing else."""
        try:
            yield
        except (InputError, OSError) as error:
            self.errors += [str(error)] * (str(error) not in self.errors)


class _Plan:
    """One experiment: what its manifest should say, and which figures that takes drawing."""

    def __init__(self, folder: Path, outcome: BuildOutcome) -> None:
        self.experiment, self.folder = Experiment(folder), folder
        self.manifest = manifests.read_manifest(folder)
        self.digests: dict[_Files, str] = {}
        known, self.manifest["impls"] = self.manifest["impls"], {}
        for source in self.experiment.sources:
            with outcome.surviving():
                self._examine(source, known)
        impls = dict.fromkeys(
            name for _, names in self.manifest["impls"].values() for name in names
        )
        self.slots = {name: slot for slot, name in enumerate(impls)}
        self.shared = digest(manifests.script_digest(folder), *impls)
        self.manifest["summary"] = self.experiment.summary

    def _examine(self, source: _Files, known: dict[str, tuple[str, list[str]]]) -> None:
        key = " ".join([*source._patterns, *map(str, getattr(source, "_roles", {}).items())])
        if key in known:
            self.manifest["impls"][key] = known[
                key
            ]  # While a file is broken, the other figures keep their colours.
        content = manifests.source_digest(source)
        if isinstance(source, Source) and known.get(key, ("",))[0] != content:
            self.manifest["impls"][key] = (
                content,
                sorted(self.experiment.data(source).impls, key=str.casefold),
            )
        self.digests[source] = content

    def inputs(self, figure: Declared) -> str:
        return digest(self.shared, *(self.digests[source] for source in figure.sources))

    def readable(self) -> list[Declared]:
        return [
            one
            for one in self.experiment.figures.values()
            if all(source in self.digests for source in one.sources)
        ]

    def matches(self, figure: Declared) -> bool:
        entry = self.manifest["figures"].get(figure.name)
        return bool(
            entry
            and entry["inputs"] == self.inputs(figure)
            and entry["png"] == png_digest(png_path(self.folder, figure.name))
        )

    def is_current(self, figure: Declared) -> bool:
        return (
            self.matches(figure)
            and self.manifest["figures"][figure.name]["renderer"] == renderer_digest()
        )

    def entry(self, figure: Declared, drawn: "Drawn") -> Entry:
        return Entry(
            caption=" ".join((figure.function.__doc__ or "").split()),
            featured=figure.featured,
            data=list(
                dict.fromkeys(
                    file for source in figure.sources for file in files_of(source, self.folder)
                )
            ),
            devices=drawn.devices,
            text=drawn.text,
            inputs=self.inputs(figure),
            renderer=renderer_digest(),
            png=digest(drawn.png),
        )


def build(
    folders: Sequence[Path],
    *,
    force: bool = False,
    check: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> BuildOutcome:
    outcome, plans = BuildOutcome(), []
    for folder in find_experiments(folders):
        with outcome.surviving():
            plans.append(_Plan(folder, outcome))
    outcome.figures = sum(len(plan.experiment.figures) for plan in plans)
    wanted = [
        (plan, one)
        for plan in plans
        for one in plan.readable()
        if force or check or not plan.is_current(one)
    ]
    try:
        with outcome.surviving():
            if wanted:
                _draw(wanted, outcome, check, jobs or _cores(), progress)
    finally:
        # Even after an interruption, the text must describe the pictures that are now on disk.
        _write_text(plans, outcome, check)
    return outcome


def _draw(
    wanted: list[tuple[_Plan, Declared]],
    outcome: BuildOutcome,
    check: bool,
    workers: int,
    progress: Progress | None,
) -> None:
    from .drawing import Job, draw_all

    plans = {plan.folder: plan for plan, _ in wanted}
    jobs = [Job(plan.folder, figure.name, plan.slots, pixels=not check) for plan, figure in wanted]
    experiments = {folder: plan.experiment for folder, plan in plans.items()}
    for done, (job, drawn) in enumerate(draw_all(jobs, experiments, workers), 1):
        plan, path = plans[job.folder], png_path(job.folder, job.name)
        figure, entries = plan.experiment.figures[job.name], plan.manifest["figures"]
        with outcome.surviving():
            if isinstance(drawn, InputError):
                raise drawn
            entry = plan.entry(figure, drawn)
            if not check:
                write_files({path: drawn.png})
                outcome.drawn += 1
            elif plan.matches(figure):
                # Pixels may differ between machines and versions, so a check takes them on trust from their inputs.
                entry["png"], entry["renderer"] = (
                    entries[job.name]["png"],
                    entries[job.name]["renderer"],
                )
            else:
                outcome.stale.append(path)
            entries[job.name] = entry
        if progress:
            progress(done, len(jobs))


def _write_text(plans: list[_Plan], outcome: BuildOutcome, check: bool) -> None:
    def update(path: Path, text: str | None) -> None:
        if text is None:
            return
        old = path.read_bytes() if path.is_file() else b""
        if old.replace(b"\r\n", b"\n") != text.encode(errors="surrogateescape").replace(
            b"\r\n", b"\n"
        ):
            outcome.stale.append(path)
            if not check:
                write_files({path: text})

    for plan in plans:
        entries = plan.manifest["figures"]
        plan.manifest["figures"] = {
            name: entries[name] for name in plan.experiment.figures if name in entries
        }
        for name in sorted(entries.keys() - plan.experiment.figures.keys()):
            # Only a picture that a build drew, and nobody has changed since, is deleted.
            if png_digest(path := png_path(plan.folder, name)) == entries[name]["png"]:
                outcome.stale.append(path)
                if not check:
                    path.unlink()
        with outcome.surviving():
            update(manifest_path(plan.folder), manifests.manifest_text(plan.manifest))
            update(plan.folder / README, experiment_readme(plan.folder, plan.manifest))
    fresh = {plan.folder.resolve(): plan.manifest for plan in plans}
    for root in dict.fromkeys(Path(os.path.normpath(plan.folder / "..")) for plan in plans):
        with outcome.surviving():
            update(root / README, top_readme(root, fresh))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
