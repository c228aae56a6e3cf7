"""The public `Results`, and the ways to get them."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from .._analysis.derive import derive
from .._errors import InputError
from .._model import results as model
from .._readers.read import read_results
from .._roles import Roles
from .._wording.text import plural
from .public import made_public

if TYPE_CHECKING:
    import pandas as pd


class Results(model.Results):
    """Measurements by implementation, shape and metric. Get them from `read` or a `Source`.

    They are immutable, can be pickled, and show as a table in a notebook.

    Example:
        >>> results = kp.read("results.csv")
        >>> results.impls, results.dims, results.metrics[0].unit
        (('base', 'new'), ('batch', 'N'), 'µs')
    """

    def derive(self, /, **formulas: object) -> "Results":
        """Add dimensions that follow from the others, and the rates that follow from those.

        Args:
            **formulas: For each new dimension, arithmetic on the others as text, or a function of
                them. `bytes` also adds the metric `bandwidth`, and `flops` adds `compute`.

        Example:
            >>> results = kp.read("results.csv").derive(bytes="4*batch*N")
            >>> ax = kp.sweep(results.where(batch=1), x="bytes", metric="bandwidth")
        """
        return public_results(derive(self, formulas))

    def to_frame(self) -> "pd.DataFrame":
        """A long table with a row for each sample, summary or failure, which `from_frame` reads.

        Returns:
            The dimensions, then `impl`, `run`, `trial`, `metric`, `unit`, `better`, `value`, `low`,
            `high`, `tolerance` and `status`. docs/api.md describes each.

        Example:
            >>> frame = kp.read("results.csv").to_frame()
            >>> frame.groupby("impl")["value"].count().to_dict()
            {'base': 180, 'new': 180}
        """
        from .frames import samples_frame

        return samples_frame(self)

    @classmethod
    def from_frame(cls, frame: "pd.DataFrame", **roles: Unpack[Roles]) -> "Results":
        """Read a wide or long DataFrame by the same rules as a CSV.

        Args:
            frame: The table. A named index counts as columns.
            **roles: As for `read`.

        Example:
            >>> frame = pd.DataFrame({"N": [128, 256], "torch_us": [9, 12], "mine_us": [6, 8]})
            >>> kp.Results.from_frame(frame).impls
            ('torch', 'mine')
        """
        from .._readers.frames import read_frame

        return public_results(read_frame(frame, roles))

    def _repr_html_(self) -> str:
        from .frames import as_html, measurements_frame

        summary = plural(len(self.rows), "measurement")
        return as_html(summary, measurements_frame(self), self.notes)


def public_results(results: model.Results) -> Results:
    return made_public(Results, results)


def read(path: str | Path, **roles: Unpack[Roles]) -> Results:
    """Read benchmark results in any supported format, which is detected from the content.

    Args:
        path: The file, which may be gzipped. `-` is standard input.
        **roles: What inference cannot know, such as `unit="ms"` or `impl="backend"`.
            docs/formats.md lists them.

    Example:
        >>> kp.read("results.csv", impl="impl", dims=["batch", "N"]).impls
        ('base', 'new')
    """
    if not isinstance(path, str | PathLike):
        raise InputError(
            f"read takes a file's path, and not a {type(path).__name__}. "
            "For a pandas frame, use Results.from_frame."
        )
    return public_results(read_results(path, roles))
