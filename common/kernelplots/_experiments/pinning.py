"""Requirements that install this very kernelplots, and the libraries that it draws with now.

It is not on PyPI, where its name could be anyone's, so it is never required by name alone.
"""

import base64
import hashlib
import io
import json
import re
import zipfile
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

_NAME = "kernelplots"
_WHEEL_FOLDER = "plots-wheel"
_PASSWORD = re.compile(r"(?<=://)[^/@:]*:[^/@]*@|(?<=https://)[^/@]*@")
_WHEEL = "Wheel-Version: 1.0\nGenerator: kernelplots\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


class Pins(NamedTuple):
    #: The first is that of kernelplots.
    lines: list[str]
    #: What they name within the repository, by its path there.
    files: dict[str, bytes]

    @property
    def is_local(self) -> bool:
        return "+file:" in self.lines[0]


def pin_installation() -> Pins:
    """Its commit where pip recorded one. Otherwise, as after `pip install .`, a wheel of itself."""
    installed = metadata.distribution(_NAME)
    libraries = []
    for requirement in installed.requires or ():
        if "extra ==" not in requirement:
            name = re.split(r"[^\w.-]", requirement)[0]
            # A distribution's own suffix names no release.
            libraries.append(f"{name}=={metadata.version(name).partition('+')[0]}")

    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if version_control := origin.get("vcs_info"):
        url = _PASSWORD.sub("", origin["url"])
        # The pip that comes with Python 3.11 refuses a URL without a host in a requirement.
        url = url.replace("file:///", "file://localhost/", 1)
        address = f"{version_control['vcs']}+{url}@{version_control['commit_id']}"
        if subdirectory := origin.get("subdirectory"):
            address += f"#subdirectory={subdirectory}"
        return Pins([f"{_NAME} @ {address}", *libraries], {})

    # Many repositories ignore `vendor/` or `*.whl`, so the wheel has its own folder and rule.
    path = f"{_WHEEL_FOLDER}/{_NAME}-{installed.version}-py3-none-any.whl"
    files = {path: _wheel_of(installed), f"{_WHEEL_FOLDER}/.gitignore": b"!*.whl\n"}
    return Pins([f"./{path}", *libraries], files)


def _wheel_of(installed: metadata.Distribution) -> bytes:
    package = Path(__file__).parents[1]
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    info = f"{_NAME}-{installed.version}.dist-info"
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            files[f"{info}/{name}"] = text.encode()
    files[f"{info}/WHEEL"] = _WHEEL.encode()

    record = [
        f"{name},sha256={_checksum(content)},{len(content)}" for name, content in files.items()
    ]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()

    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            # Without a date, the same code gives the same file.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return wheel.getvalue()


def _checksum(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
