"""Where a repository can be seen on GitHub, or on a company's own GitHub Enterprise."""

import re
import subprocess
from contextlib import suppress

from .._collections import unique
from .process import git
from .repository import Repository

_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git|git\+ssh)://)?(?:[^/]*@)?(?P<host>\w[\w.-]+)"
    r"(?(scheme)(?P<port>:\d+)?/|:/?)(?P<name>[\w.-]+/[\w.-]+?)(?:\.git)?/?"
)
#: An Enterprise server can have any name, so every other host is taken for one.
_OTHER_SERVICES = re.compile("gitlab|bitbucket|gitee|gitcode|gitea|codeberg|huggingface|sr\\.ht")


def web_address(repository: Repository) -> str | None:
    """That of the remote which the branch is pushed to, or else of the first that has one."""
    top = repository.top
    branch = git(top, "symbolic-ref", "--quiet", "HEAD", may_say_no=True)
    pushed_to = branch and git(top, "for-each-ref", "--format=%(push:remotename)", branch)
    remotes = git(top, "remote").split()
    for remote in unique(name for name in [pushed_to, "origin", *remotes] if name in remotes):
        # `insteadOf` may turn the address into a mirror's, or a shorthand into the address.
        written = git(top, "config", "--get", f"remote.{remote}.url", may_say_no=True)
        expanded = git(top, "remote", "get-url", remote)
        if address := _address_of(written) or _address_of(expanded):
            return address
    return None


def _address_of(url: str) -> str | None:
    remote = _REMOTE.fullmatch(url)
    if not remote:
        return None

    host = remote["host"].lower()
    if remote["scheme"] in ("http", "https"):
        host += remote["port"] or ""
    else:
        host = _real_ssh_host(host)

    # An alias that ssh does not know here is usually named after its host, as `github.com-work` is.
    if re.fullmatch(r"(ssh\.|www\.)?github\.com([-_][\w-]*)?|[\w-]*github[\w-]*", host):
        host = "github.com"
    if "." not in host or _OTHER_SERVICES.search(host):
        return None
    return f"https://{host}/{remote['name']}"


def _real_ssh_host(alias: str) -> str:
    """`ssh -G` prints the settings for a host, and connects to nothing."""
    with suppress(OSError, subprocess.SubprocessError):
        settings = subprocess.run(["ssh", "-G", alias], capture_output=True, timeout=5, check=True)
        if found := re.search(rb"(?m)^hostname ([\w.-]+)", settings.stdout):
            return found[1].decode().lower()
    return alias
