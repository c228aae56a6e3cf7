import io

import numpy as np
from PIL import Image

from kernelplots._charts.canvas.png import encode_png


def test_a_png_has_the_pixels_that_it_was_given():
    pixels = np.random.default_rng(0).integers(256, size=(7, 13, 4), dtype=np.uint8)
    Image.open(io.BytesIO(encode_png(pixels.data))).verify()
    assert (np.asarray(Image.open(io.BytesIO(encode_png(pixels.data)))) == pixels[..., :3]).all()
