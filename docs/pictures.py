"""Run the manual's examples that are marked as pictures, and save each `chart` into a folder.

Run it at the top of the repository. `make docs` does so for docs/pictures.
"""

import re
import sys
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

START = re.compile(r"<!-- start -->\n```python\n(.*?)```", re.DOTALL)
PICTURE = re.compile(r"<!-- picture: (\w+) -->\n```python\n(.*?)```", re.DOTALL)
PIXELS = 1280


def draw_pictures(page: Path, folder: Path) -> None:
    text = page.read_text("utf-8")
    start: dict[str, Any] = {}
    exec("".join(START.findall(text)), start)
    for name, code in PICTURE.findall(text):
        names = dict(start)
        # Seaborn scatters points at random, which would change the file each time.
        np.random.seed(0)
        exec(code, names)

        path, figure = folder / f"{name}.png", names["chart"].figure
        figure.savefig(path, dpi=PIXELS / figure.get_figwidth())
        plt.close(figure)
        # A palette makes the file a third of the size.
        Image.open(path).convert("RGB").quantize(256).save(path, optimize=True)


if __name__ == "__main__":
    mpl.use("agg")
    out = Path(sys.argv[1])
    out.mkdir(exist_ok=True)
    for each in sorted(Path(__file__).parent.glob("*.md")):
        draw_pictures(each, out)
