"""Notes: what a reader of the numbers should know about them.

Each kind is a small value whose `__str__` is its only wording. Code asks what type a note is, and
never what it says.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    def __str__(self) -> str:
        raise NotImplementedError
