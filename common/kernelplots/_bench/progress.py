"""How far a measurement has come. It goes to standard error, as the script's output is its own."""

import math
import sys
import time

from .._wording.text import plural, printable, rough_time

#: In a log, where each report takes a line.
_SECONDS_BETWEEN_LINES = 10
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    def __init__(self, name: str, shapes: int) -> None:
        self._name = printable(name)
        self._shapes = shapes
        self._done = 0
        self._start = time.monotonic()
        self._last_line = -math.inf
        self._is_terminal = sys.stderr.isatty()

    def advance(self) -> None:
        self._done += 1
        now = time.monotonic()
        elapsed = now - self._start
        if self._done == self._shapes:
            self.say(f"{plural(self._shapes, 'shape')} in {rough_time(elapsed)}")
            return

        left = elapsed / self._done * (self._shapes - self._done)
        text = f"{self._done:,} of {self._shapes:,} shapes, about {rough_time(left)} left"
        if self._is_terminal:
            self._write(text)
        elif now - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = now
            self.say(text)

    def say(self, text: str) -> None:
        """On a line that stays."""
        self._write(printable(text) + "\n")

    def _write(self, text: str) -> None:
        start = _CLEAR_LINE if self._is_terminal else ""
        sys.stderr.write(f"{start}{self._name}: {text}")
        sys.stderr.flush()
