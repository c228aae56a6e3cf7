"""Atomic writes, hashes, and the names of the files that go with data and figures."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath

from ._errors import bad_file

META_VERSION = 1
#: The entries of a `.meta.json` that hold a device's peak bandwidth and throughput.
PEAK_ENTRIES = ("peak_gbs", "peak_tflops")
#: The format that figures are written in by default, and all that they can be.
FIGURE_FORMAT = "png"
FIGURE_FORMATS = ("png", "svg", "pdf")
#: In the metadata of our SVGs and PDFs.
CREATOR = "kernelplots"
DIGEST_LENGTH = 16


def as_unicode(name: str) -> str:
    """With the bytes of a file's name that are not UTF-8 written out, as in `caf\\xe9`."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def figure_file(name: str, file_format: str = FIGURE_FORMAT) -> str:
    return f"{name}.{file_format}"


def data_stem(data: PurePath) -> str:
    """`x`, of both `x.csv` and `x.csv.gz`."""
    return Path(data.name.removesuffix(".gz")).stem


def meta_path(data: Path) -> Path:
    return data.with_name(f"{data_stem(data)}.meta.json")


def digest(*parts: bytes | str) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="replace") if isinstance(part, str) else part
        hashed.update(hashlib.sha256(data).digest())
    return hashed.hexdigest()[:DIGEST_LENGTH]


def as_bytes(content: bytes | str) -> bytes:
    return content.encode(errors="surrogateescape") if isinstance(content, str) else content


def require_writable(path: Path) -> None:
    """A rename would replace a read-only file, and root may write to any, so its mode is asked."""
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        fix = "Nothing was written. Make it writable, or move it away."
        raise bad_file(path, None, "it is read-only", fix)


def write_files(contents: Mapping[Path, bytes | str]) -> None:
    """Write every file in full before replacing any. Files that would not change are left alone."""
    staged: dict[Path, Path] = {}
    try:
        for given, content in contents.items():
            path = given.resolve()  # Write through a symbolic link, not over it.
            data = as_bytes(content)
            if path.is_file() and path.read_bytes() == data:
                continue

            require_writable(given)
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".{path.name}.{os.getpid()}.tmp")
            with _naming(given):
                staged[path].write_bytes(data)
                if path.exists():
                    shutil.copymode(path, staged[path])

        for path, temporary in staged.items():
            with _naming(path):
                temporary.replace(path)
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A full disk names no file, and other faults name the temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
