"""Pixels as a PNG file.

Pillow tries five filters on every row, which for flat colours takes three times as long as all
the rest and saves nothing. So the rows are compressed as they are.
"""

import struct
import zlib

import numpy as np
from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGB = 8, 2
_COMPRESSION_LEVEL = 2


def encode_png(rgba: memoryview) -> bytes:
    """Without the alpha channel, and without any metadata."""
    assert rgba.shape
    height, width, _ = rgba.shape
    image = Image.frombuffer("RGBX", (width, height), np.asarray(rgba), "raw", "RGBX", 0, 1)

    # Each row opens with a zero, which says that it is not filtered.
    rows = np.zeros((height, 1 + 3 * width), dtype=np.uint8)
    rows[:, 1:] = np.frombuffer(image.tobytes("raw", "RGB"), np.uint8).reshape(height, -1)

    header = struct.pack(">IIBBxxx", width, height, _BITS, _RGB)
    pixels = zlib.compress(rows.data, _COMPRESSION_LEVEL)
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", pixels) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, content: bytes) -> bytes:
    checksum = zlib.crc32(content, zlib.crc32(kind))
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", checksum)
