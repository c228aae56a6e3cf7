"""What makes a folder an experiment."""

import os
from pathlib import Path

from .._git.repository import ignored_files

SCRIPT = "plot.py"


def experiments_in(root: Path) -> list[Path]:
    """At any depth, but not within another experiment, an environment or another checkout."""
    near, deeper = [], []
    for place, subfolders, files in os.walk(root):
        folder = Path(place)
        subfolders[:] = [name for name in subfolders if not _is_foreign(folder / name)]
        if folder == root:
            # A link to an experiment counts, though links are not followed further.
            near = [root / name for name in subfolders if (root / name / SCRIPT).is_file()]
            subfolders[:] = [name for name in subfolders if root / name not in near]
        elif SCRIPT in files and is_plot_script((folder / SCRIPT).read_bytes()):
            deeper.append(folder)
            subfolders.clear()

    ignored = ignored_files([folder / SCRIPT for folder in deeper])
    return sorted([*near, *(folder for folder in deeper if folder / SCRIPT not in ignored)])


def is_plot_script(content: bytes) -> bool:
    """Deep in a repository, a `plot.py` may be anyone's, and must not be run."""
    return b"kernelplots" in content


def _is_foreign(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in ("node_modules", "site-packages"):
        return True
    marker = folder / ".git"
    is_worktree = marker.is_file() and b"/worktrees/" in marker.read_bytes()
    return is_worktree and b"/modules/" not in marker.read_bytes()
