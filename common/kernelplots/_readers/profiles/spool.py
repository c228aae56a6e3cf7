"""Rows of floats that are written once and read back in blocks, with little held in memory."""

from array import array
from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.typing import NDArray

_BLOCK = 2**15


class Spool:
    def __init__(self, file: IO[bytes], *columns: str) -> None:
        self._file = file
        self._dtype = np.dtype([(column, "f8") for column in columns])
        self._pending = array("d")

    def add(self, *row: float) -> None:
        self._pending.extend(row)
        if len(self._pending) >= _BLOCK:
            self._file.write(self._pending)
            del self._pending[:]

    def blocks(self) -> Iterator[NDArray[np.void]]:
        self._file.seek(0)
        while data := self._file.read(self._dtype.itemsize * _BLOCK):
            yield np.frombuffer(data, self._dtype)
        yield np.frombuffer(self._pending.tobytes(), self._dtype)
