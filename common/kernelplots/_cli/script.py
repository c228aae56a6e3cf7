"""What `python plot.py` runs."""

import sys
from pathlib import Path

from . import main as command_line


def main() -> None:
    """Build the calling script's folder and exit, as `kernelplots build` would.

    It takes no arguments, but reads `--force`, `--check` and `--jobs` from the command line. It
    does nothing where the script is imported, or is being run by a build.

    Example:
        >>> if __name__ == "__main__":
        ...     kp.main()
    """
    caller = sys._getframe(1).f_globals
    if caller["__name__"] == "__main__":
        command_line(["build", str(Path(sys.argv[0]).parent), *sys.argv[1:]])
