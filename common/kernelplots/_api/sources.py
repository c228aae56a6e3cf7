"""The declared inputs of figures. Nothing heavy is imported until one is read."""

import copy
import glob
import os
import re
import sys
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from .._collections import unique
from .._errors import InputError, bad_file
from .._files import as_unicode
from .._roles import Roles, check_roles

if TYPE_CHECKING:
    from .._model import results as model
    from .._model.breakdown import Breakdown
    from .._model.counters import Counters
    from .._model.masks import MaskUsage
    from .._model.shape import Shape, Value
    from .._model.timeline import Timelines
    from .._readers.read import StoredFile
    from .results import Results


class FileSource:
    """Paths, globs or patterns with placeholders, relative to the script that names them."""

    def __init__(self, *patterns: str | Path) -> None:
        if not patterns:
            raise InputError(
                f"{type(self).__name__}() names no file. Give a path such as 'data/results.csv'."
            )
        self.patterns = tuple(map(str, patterns))
        self.folder = _folder_of_caller()
        #: Stays where it is when the source is pointed at a copy of earlier files.
        self._home = self.folder

    def read(self) -> Any:
        raise NotImplementedError

    @property
    def key(self) -> str:
        """What tells it from the script's other sources, and is the same in every build."""
        return " ".join(self.patterns)

    def files(self) -> dict[Path, dict[str, str]]:
        """Each file, with the text that stands in its name for each placeholder."""
        files: dict[Path, dict[str, str]] = {}
        for pattern in self.patterns:
            files |= match_files(self.folder, pattern)
        return files

    def relative_to(self, folder: Path) -> Self:
        """The same patterns in another folder."""
        moved = copy.copy(self)
        moved.folder = folder
        return moved

    def home_of(self, path: Path) -> Path:
        """Where one of its files is in the working tree."""
        return self._home / os.path.relpath(path, self.folder)

    def _shapes(self) -> dict[Path, "Shape"]:
        from .._model.shape import Shape, as_values

        files = self.files()
        shapes: dict[Path, dict[str, Value]] = {path: {} for path in files}
        for dim in unique(chain.from_iterable(files.values())):
            paths = [path for path in files if dim in files[path]]
            values = as_values(dim, [as_unicode(files[path][dim]) for path in paths])
            for path, value in zip(paths, values, strict=True):
                shapes[path][dim] = value
        return {path: Shape(shape) for path, shape in shapes.items()}


class Source(FileSource):
    """Benchmark results, as the input of a figure.

    A case that occurs in several files is pooled, with each file as one run.

    Args:
        *patterns: Paths or globs, relative to the script. `{name}` in one becomes a dimension,
            and `{impl}` names the implementation.
        reader: Your own function, for a format that is not supported. It is called with each
            file's Path, and returns a DataFrame, a list of dictionaries or Results.
        **roles: As for `read`. They also apply to the table that a `reader` returns.

    Example:
        >>> kp.Source("int{bits}.csv").read().values("bits")
        [4, 8]
    """

    def __init__(
        self,
        *patterns: str | Path,
        reader: Callable[[Path], object] | None = None,
        **roles: Unpack[Roles],
    ) -> None:
        super().__init__(*patterns)
        check_roles(roles)
        if reader is not None and not callable(reader):
            raise InputError(f"reader={reader!r} is not a function. Give one that takes a Path.")
        self.reader = reader
        self._roles = roles

    @property
    def key(self) -> str:
        parts = [super().key, *map(str, self._roles.items())]
        if self.reader:
            parts.append(getattr(self.reader, "__qualname__", "reader"))
        return " ".join(parts)

    def read(self) -> "Results":
        """Read the files now. In a `@figure`, the build does so."""
        from .._model.merging import merge, with_constant_dims
        from .._readers.read import read_each
        from .._saved_roles import overruled_notes
        from .results import public_results

        shapes = self._shapes()
        if self.reader:
            from .own_reader import read_with

            files = [read_with(self.reader, path, self._roles) for path in shapes]
        else:
            files = read_each(list(shapes), self._roles, homes=list(map(self.home_of, shapes)))
        files = [
            each.with_notes(*overruled_notes(self.home_of(path), self._roles))
            for each, path in zip(files, shapes, strict=True)
        ]
        return public_results(merge(list(map(with_constant_dims, files, shapes.values()))))

    def read_one(self, file: "Path | StoredFile") -> "model.Results":
        """One of its files, or an earlier version of one."""
        from .._readers.read import examine_file

        if self.reader and isinstance(file, Path):
            from .own_reader import read_with

            return read_with(self.reader, file, self._roles)
        return examine_file(file, self._roles).results


class ProfileSource(FileSource):
    """Profiles side by side, as the input of a figure.

    Args:
        *patterns: Paths or globs, relative to the script. `{name}` in one becomes a dimension.

    Example:
        >>> kp.ProfileSource("{run}.json").read().values("run")
        ['trace']
    """

    def read(self) -> "Breakdown":
        """Read the files now. In a `@figure`, the build does so."""
        from .._readers.profiles import read_profiles

        shapes = self._shapes()
        return read_profiles(*shapes).with_shapes(list(shapes.values()))


class TimelineSource(FileSource):
    """Traces on one time scale, as the input of a figure.

    Args:
        *patterns: Paths or globs, relative to the script. `{name}` in one becomes a dimension.
        core: As for `read_timelines`.
        step: As for `read_timelines`.

    Example:
        >>> kp.TimelineSource("trace.json", step=1).read().timelines[0].span_us
        120.0
    """

    def __init__(
        self, *patterns: str | Path, core: str | None = None, step: int | None = None
    ) -> None:
        super().__init__(*patterns)
        self._core = core
        self._step = step

    @property
    def key(self) -> str:
        return f"{super().key} timeline {self._core} {self._step}"

    def read(self) -> "Timelines":
        """Read the files now. In a `@figure`, the build does so."""
        from .._readers.profiles.timelines import read_timelines

        shapes = self._shapes()
        timelines = read_timelines(*shapes, core=self._core, step=self._step)
        return timelines.with_shapes(list(shapes.values()))


class CounterSource(FileSource):
    """Profiles with hardware counters side by side, as the input of a figure.

    Args:
        *patterns: Paths or globs, relative to the script, with the old profile first. `{name}` in
            one becomes a dimension.

    Example:
        >>> kp.CounterSource("ncu.txt").read().profiles[0].kernels[0].busiest
        'dram'
    """

    @property
    def key(self) -> str:
        return f"{super().key} counters"

    def read(self) -> "Counters":
        """Read the files now. In a `@figure`, the build does so."""
        from .._readers.profiles.counters import read_counters

        shapes = self._shapes()
        return read_counters(*shapes).with_shapes(list(shapes.values()))


class MaskSource(FileSource):
    """Lane counts, as the input of a figure.

    Args:
        *patterns: Paths or globs, relative to the script. `{name}` in one becomes a dimension.
        true: As for `read_masks`.
        false: As for `read_masks`.
        total: As for `read_masks`.

    Example:
        >>> kp.MaskSource("masks.csv").read().usage
        0.8
    """

    def __init__(
        self,
        *patterns: str | Path,
        true: str | None = None,
        false: str | None = None,
        total: str | None = None,
    ) -> None:
        super().__init__(*patterns)
        self._columns = {"true": true, "false": false, "total": total}

    def read(self) -> "MaskUsage":
        """Read the files now. In a `@figure`, the build does so."""
        from .._model.masks import merge_masks
        from .._readers.masks import read_masks

        shapes = self._shapes()
        return merge_masks(
            (shape, read_masks(path, **self._columns)) for path, shape in shapes.items()
        )


def _folder_of_caller() -> Path:
    """That of the first script outside this module. Without one, as in a notebook, the current."""
    frame = sys._getframe(1)
    while frame.f_globals is globals() and frame.f_back:
        frame = frame.f_back
    script = Path(frame.f_globals.get("__file__", "<none>"))
    return script.parent if script.is_file() else Path()


_PLACEHOLDER = re.compile(r"\{(?P<name>[A-Za-z_]\w*)\}")
_SPECIAL_PART = re.compile(r"(\{[A-Za-z_]\w*\}|\*\*/|[*?]|\[[^\]]+\])")
_WILDCARDS = {"**/": "(?:.*/)?", "*": ".*?", "?": "."}


def match_files(folder: Path, pattern: str) -> dict[Path, dict[str, str]]:
    """Each file in natural order, with the text that stands in its name for each placeholder."""
    # A file's real name may have brackets or braces in it.
    if (folder / pattern).is_file():
        return {folder / pattern: {}}

    # The glob finds the files, and the regular expression reads the placeholders.
    names = glob.glob(_PLACEHOLDER.sub("*", pattern), root_dir=folder, recursive=True)  # noqa: PTH207
    regex = _as_regex(Path(pattern).as_posix())
    files = {}
    for name in sorted(names, key=_natural_order):
        found = regex.fullmatch(Path(name).as_posix())
        if found and (folder / name).is_file() and not name.endswith(".meta.json"):
            files[folder / name] = found.groupdict()

    if not files:
        fix = "Add it, or correct the path in the source."
        raise bad_file(folder / pattern, None, "no such file", fix)
    return files


def fixed_prefix(pattern: str) -> str:
    """The file or folder that holds everything the pattern can match."""
    return re.split(r"[^/]*[*?{\[]", pattern)[0] or "."


def _natural_order(name: str) -> str:
    """`bd8` comes before `bd20`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _as_regex(pattern: str) -> re.Pattern[str]:
    pieces = []
    seen = set()
    for part in _SPECIAL_PART.split(pattern):
        if placeholder := _PLACEHOLDER.fullmatch(part):
            # A placeholder that occurs twice has the same value in both places.
            name = placeholder["name"]
            pieces.append(f"(?P={name})" if name in seen else f"(?P<{name}>[^/]+?)")
            seen.add(name)
        elif part in _WILDCARDS:
            pieces.append(_WILDCARDS[part])
        elif re.fullmatch(r"\[.+\]", part):
            pieces.append(".")  # The glob has checked the character already.
        else:
            pieces.append(re.escape(part))
    return re.compile("".join(pieces))
