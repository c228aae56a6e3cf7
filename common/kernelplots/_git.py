"""Read-only questions to git. The answer is empty where git is missing or says no."""

import subprocess
from pathlib import Path


def git_bytes(folder: Path, *arguments: str) -> bytes:
    command = ["git", "-C", str(folder), *arguments]
    try:
        return subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return b""


def git(folder: Path, *arguments: str) -> str:
    return git_bytes(folder, *arguments).decode(errors="surrogateescape").strip()
