"""Run git so that its answer depends on the repository alone."""

import os
import subprocess
from pathlib import Path

from .._errors import InputError

#: These say how to start git and how to reach a server. The others, such as the `GIT_DIR` that a
#: hook inherits, would point it at another repository or change what a path means.
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_SSH", "GIT_SSL", "GIT_ASKPASS", "GIT_TEST_")


class GitError(InputError):
    """Git failed, and the message is its own."""


def environment() -> dict[str, str]:
    """That of this process, without the variables that tie git to one repository."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }


def git_bytes(folder: Path, *arguments: str, stdin: bytes = b"", may_say_no: bool = False) -> bytes:
    """With `may_say_no`, exit status 1 is an empty answer."""
    command = ["git", "-C", str(folder), "-c", "core.autocrlf=false", *arguments]
    settings = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    try:
        done = subprocess.run(
            command, input=stdin, capture_output=True, env=environment() | settings, check=False
        )
    except OSError as error:
        raise GitError(f"git cannot be started ({error.strerror}). Install it.") from None

    if done.returncode == 1 and may_say_no:
        return b""
    if done.returncode:
        message = " ".join(done.stderr.decode(errors="replace").split())
        raise GitError(f"{folder}: git says: {message}")
    return done.stdout


def git(folder: Path, *arguments: str, may_say_no: bool = False) -> str:
    return os.fsdecode(git_bytes(folder, *arguments, may_say_no=may_say_no)).removesuffix("\n")


def git_fields(folder: Path, *arguments: str) -> list[str]:
    """The answer of a command that was given `-z`."""
    return [field for field in git(folder, *arguments).split("\0") if field]
