"""What `python plot.py` runs."""

import sys
from pathlib import Path

from .._source import REGISTRY
from . import main as command_line


def main() -> None:
    """Build the calling script's folder and exit. Takes `--force`, `--check` and `--jobs` from the command line."""
    caller = sys._getframe(1).f_globals
    if REGISTRY not in caller and caller["__name__"] == "__main__":
        command_line(["build", str(Path(sys.argv[0]).parent), *sys.argv[1:]])
