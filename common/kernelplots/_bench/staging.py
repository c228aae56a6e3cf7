"""Where a script's files go while it is one run of several, until all the runs are pooled."""

import hashlib
import os
from pathlib import Path

from .._files import write_files

#: Names the folder of the present run, which is called after its number.
RUN_FOLDER_VARIABLE = "KERNELPLOTS_RUN_FOLDER"
_TARGET = "target"


def run_number() -> int:
    """From 1, or 0 for a script that was started on its own."""
    folder = os.environ.get(RUN_FOLDER_VARIABLE)
    return int(Path(folder).name) if folder else 0


def staged_path(path: Path) -> Path:
    """Where to write what is meant for `path`."""
    run_folder = os.environ.get(RUN_FOLDER_VARIABLE)
    if not run_folder:
        return path
    target = os.fsencode(path.resolve())
    folder = Path(run_folder, hashlib.sha256(target).hexdigest()[:8])
    write_files({folder / _TARGET: target})
    return folder / "results.csv"


def staged_files(run_folder: Path) -> dict[Path, Path]:
    """Each file that the run wrote, by the path that it is meant for."""
    return {
        Path(os.fsdecode(target.read_bytes())): target.with_name("results.csv")
        for target in run_folder.glob(f"*/{_TARGET}")
    }
