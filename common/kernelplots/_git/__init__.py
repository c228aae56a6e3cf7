"""All use of git. It only reads, and only through commands that a user's settings cannot change."""

from .remotes import web_address
from .repository import SHALLOW_ADVICE, Commit, Entry, Repository, ignored_files

__all__ = ["SHALLOW_ADVICE", "Commit", "Entry", "Repository", "ignored_files", "web_address"]
