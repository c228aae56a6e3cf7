"""Declaring figures and their inputs. Nothing heavy is imported until a source is read."""

import glob
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, Unpack

from ._errors import InputError
from ._roles import Roles, check_roles

if TYPE_CHECKING:
    from ._model.breakdown import Breakdown
    from ._model.masks import MaskUsage
    from ._model.results import Results
    from ._model.shape import Value

_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\}")


class _Files:
    """Paths, globs or patterns such as `data/fused_bd{block_dim}.csv`, relative to the script that names them."""

    def __init__(self, *patterns: str | Path) -> None:
        if not patterns:
            raise InputError(
                f"{type(self).__name__}() names no file. Give a path such as 'data/results.csv'."
            )
        self._patterns = tuple(map(str, patterns))
        frame = sys._getframe(1)
        while frame.f_globals is globals() and frame.f_back:
            frame = frame.f_back
        script = Path(frame.f_globals.get("__file__", "<none>"))
        self._folder = script.parent if script.is_file() else Path()

    def _files(self) -> dict[Path, dict[str, str]]:
        """Each file in natural order, with what its name holds for the placeholders."""
        files: dict[Path, dict[str, str]] = {}
        for pattern in self._patterns:
            if (self._folder / pattern).is_file():
                files[self._folder / pattern] = {}
                continue
            names = glob.glob(_PLACEHOLDER.sub("*", pattern), root_dir=self._folder, recursive=True)  # noqa: PTH207
            regex = _regex(Path(pattern).as_posix())
            matches = {
                self._folder / name: found.groupdict()
                for name in sorted(
                    names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
                )
                if not name.endswith(".meta.json")
                and (self._folder / name).is_file()
                and (found := regex.fullmatch(Path(name).as_posix()))
            }
            if not matches:
                raise InputError(
                    f"{self._folder / pattern}: no such file. Add it, or correct the path in the source."
                )
            files |= matches
        return files

    def _shapes(self) -> dict[Path, dict[str, "Value"]]:
        from ._model.shape import as_value

        return {
            path: {dim: as_value(text) for dim, text in named.items()}
            for path, named in self._files().items()
        }

    def read(self) -> Any:
        raise NotImplementedError


class Source(_Files):
    """Benchmark results. A placeholder becomes a dimension, or with `{impl}` names the implementation."""

    def __init__(self, *patterns: str | Path, **roles: Unpack[Roles]) -> None:
        super().__init__(*patterns)
        check_roles(roles)
        self._roles = roles

    def read(self) -> "Results":
        from ._api.results import public_results
        from ._model.merging import merge, with_constant_dims
        from ._readers.read import read_results

        shapes = self._shapes().items()
        parts = [
            with_constant_dims(read_results(path, self._roles), shape) for path, shape in shapes
        ]
        return public_results(merge(parts))


class ProfileSource(_Files):
    """Profiles, side by side. Placeholders become dimensions."""

    def read(self) -> "Breakdown":
        from dataclasses import replace

        from ._model.row import dims_of
        from ._model.shape import Shape
        from ._readers.profiles import read_profiles

        shapes = self._shapes()
        breakdown = read_profiles(*shapes)
        rows = tuple(
            replace(row, shape=Shape(shape))
            for row, shape in zip(breakdown.profiles, shapes.values(), strict=True)
        )
        return replace(breakdown, rows=rows, dims=dims_of(rows))


class MaskSource(_Files):
    """Lane counts. `true`, `false` and `total` name their columns where the headers do not."""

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
        from ._model.masks import merge_masks
        from ._readers.masks import read_masks

        return merge_masks(
            [(shape, read_masks(path, **self._columns)) for path, shape in self._shapes().items()]
        )


def _regex(pattern: str) -> re.Pattern[str]:
    seen: set[str] = set()

    def translate(part: str) -> str:
        if found := _PLACEHOLDER.fullmatch(part):
            repeated = found[1] in seen
            seen.add(found[1])
            return f"(?P={found[1]})" if repeated else f"(?P<{found[1]}>[^/]+?)"
        return {"**/": "(?:.*/)?", "*": ".*?", "?": "."}.get(part) or (
            "." if re.fullmatch(r"\[.+\]", part) else re.escape(part)
        )

    return re.compile(
        "".join(map(translate, re.split(r"(\{[A-Za-z_]\w*\}|\*\*/|[*?]|\[[^\]]+\])", pattern)))
    )


class Declared(NamedTuple):
    function: Callable[..., object]
    sources: tuple[_Files, ...]
    featured: bool

    @property
    def name(self) -> str:
        return self.function.__name__


Function = TypeVar("Function", bound=Callable[..., object])

#: The builder runs a plot script with a list under this name, and collects its figures there.
REGISTRY = "__kernelplots_figures__"


def figure(*sources: _Files, featured: bool = False) -> Callable[[Function], Function]:
    """Declare a figure. The function gets each source's data and returns a chart's Axes or Figure.

    Its name is the file's name and its docstring the caption. A featured figure also heads the top README.
    """
    if not sources or not all(isinstance(source, _Files) for source in sources):
        raise InputError(
            "@figure needs its inputs. Write it as @kp.figure(kp.Source('data/results.csv'))."
        )
    registry = sys._getframe(1).f_globals.get(REGISTRY, [])

    def declare(function: Function) -> Function:
        registry.append(Declared(function, sources, featured))
        return function

    return declare
