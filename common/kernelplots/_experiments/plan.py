"""What one experiment's manifest should say, and which figures that takes drawing."""

import copy
import os
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from .._api.figure import DeclaredFigure
from .._api.sources import FileSource, Source
from .._collections import unique
from .._errors import InputError
from .._files import FIGURE_FORMAT, digest
from .._style import Style, current_style, in_asked_order
from .digests import files_digest, has_stamp, image_digest, source_digest
from .experiment import Experiment
from .manifest import (
    DamagedManifest,
    FigureEntry,
    empty_manifest,
    image_digests,
    image_path,
    read_manifest,
)

if TYPE_CHECKING:
    from .drawing import Drawn


class Plan:
    def __init__(self, folder: Path) -> None:
        """The present style is that of the command line, and counts among the figures' inputs."""
        self.folder = folder
        self.experiment = Experiment(folder)
        try:
            self.manifest = read_manifest(folder)
        except DamagedManifest:
            self.manifest = empty_manifest()
        self._as_stored = copy.deepcopy(self.manifest)
        self.manifest["summary"] = self.experiment.summary
        #: Why some sources cannot be read. Their figures are left as they are.
        self.errors: list[Exception] = []

        self._source_digests: dict[FileSource, str] = {}
        self._script_digest = files_digest(self.experiment.helpers.files())
        self._stored_impls = self.manifest["impls"]
        self.manifest["impls"] = {}
        for source in self.experiment.sources:
            try:
                self._examine(source)
            except (InputError, OSError) as error:
                self.errors.append(error)

        present = unique(chain.from_iterable(names for _, names in self.manifest["impls"].values()))
        earlier = [impl for impl in self.manifest["colours"] if impl in present]
        with self.experiment.styled():
            #: Every implementation of the experiment, in the order of their colours.
            self.impl_order = unique([*earlier, *in_asked_order(present)])
        self.manifest["colours"] = list(self.impl_order)

        restyling = [] if current_style() == Style() else [repr(current_style())]
        self._common_digest = digest(self._script_digest, *self.impl_order, *restyling)

    @property
    def changes_the_manifest(self) -> bool:
        return self.manifest != self._as_stored

    def readable_figures(self) -> list[DeclaredFigure]:
        return [
            figure
            for figure in self.experiment.figures.values()
            if all(source in self._source_digests for source in figure.sources)
        ]

    def matches_inputs(self, figure: DeclaredFigure) -> bool:
        """Whether the picture on disk is the one drawn from the present data and script."""
        entry = self.manifest["figures"].get(figure.name)
        if entry is None or entry["inputs"] != self._inputs_digest(figure):
            return False
        stored = image_digests(entry)
        return all(
            stored[each] == image_digest(image_path(self.folder, figure.name, each))
            for each in self.formats_of(figure.name)
        )

    def formats_of(self, name: str) -> tuple[str, ...]:
        """PNG, and any other that the figure still has a file in, so that none goes stale."""
        entry = self.manifest["figures"].get(name)
        drawn = image_digests(entry) if entry else {}
        return unique(
            [
                FIGURE_FORMAT,
                *(each for each in drawn if image_path(self.folder, name, each).exists()),
            ]
        )

    def is_current(self, figure: DeclaredFigure) -> bool:
        """Whether it was also drawn by the present code."""
        return self.matches_inputs(figure) and has_stamp(self.manifest["figures"][figure.name])

    def new_entry(self, figure: DeclaredFigure, drawn: "Drawn") -> FigureEntry:
        files = unique(chain.from_iterable(source.files() for source in figure.sources))
        digests = {each: digest(image) for each, image in drawn.images.items()}
        entry = FigureEntry(
            title=drawn.title,
            finding=drawn.finding,
            caption=figure.caption,
            featured=figure.featured,
            data=[Path(os.path.relpath(path, self.folder)).as_posix() for path in files],
            devices=drawn.devices,
            text=drawn.text,
            inputs=self._inputs_digest(figure),
            png=digests.pop(FIGURE_FORMAT, ""),
        )
        if digests:
            entry["exports"] = digests
        return entry

    def drop_removed_figures(self) -> list[Path]:
        """Forget the figures that the script no longer has. Returns their pictures."""
        entries = self.manifest["figures"]
        self.manifest["figures"] = {
            name: entries[name] for name in self.experiment.figures if name in entries
        }
        orphans = []
        for name in sorted(entries.keys() - self.experiment.figures.keys()):
            orphans += [
                image_path(self.folder, name, each) for each in image_digests(entries[name])
            ]
        return [path for path in orphans if path.exists()]

    def _examine(self, source: FileSource) -> None:
        # Kept first, so that while a file is broken the other figures keep their colours.
        stored = self._stored_impls.get(source.key)
        if stored:
            self.manifest["impls"][source.key] = stored

        content = source_digest(source)
        if isinstance(source, Source) and source.reader:
            # The script then has a say in which implementations there are.
            content = digest(content, self._script_digest)
        if isinstance(source, Source) and (not stored or stored[0] != content):
            impls = list(self.experiment.data(source).impls)
            self.manifest["impls"][source.key] = content, impls
        self._source_digests[source] = content

    def _inputs_digest(self, figure: DeclaredFigure) -> str:
        sources = [self._source_digests[source] for source in figure.sources]
        return digest(self._common_digest, *sources)
