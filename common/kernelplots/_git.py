"""Read-only questions to git."""

import subprocess
from pathlib import Path


def git_bytes(folder: Path, *arguments: str) -> bytes | None:
    """The command's output, or None where git is missing or says no."""
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments], capture_output=True, check=False
        )
    except OSError:
        return None
    return None if done.returncode else done.stdout


def git(folder: Path, *arguments: str) -> str | None:
    output = git_bytes(folder, *arguments)
    return None if output is None else output.decode(errors="surrogateescape").strip()
