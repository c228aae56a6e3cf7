"""Git LFS stores a pointer in place of each large file."""

import hashlib
import re
from pathlib import Path

from .process import GitError, git, git_bytes

_POINTER = re.compile(rb"version https://git-lfs\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\s")


def is_pointer(content: bytes | bytearray) -> bool:
    return bool(_POINTER.match(content))


def without_pointer(top: Path, path: str, content: bytes) -> bytes:
    """The file that `content` points to, or `content` itself if it is no pointer."""
    pointer = _POINTER.match(content)
    if not pointer:
        return content

    checksum = pointer[1].decode()
    store = top / git(top, "rev-parse", "--git-common-dir") / "lfs" / "objects"
    local = store / checksum[:2] / checksum[2:4] / checksum
    if local.is_file():
        return local.read_bytes()

    advice = f"{path} is stored with Git LFS. Install git-lfs, and run `git lfs fetch --all`."
    try:
        fetched = git_bytes(top, "lfs", "smudge", "--", path, stdin=content)
    except GitError as error:
        raise GitError(f"{advice} {error}") from None
    if hashlib.sha256(fetched).hexdigest() != checksum:
        raise GitError(advice)
    return fetched
