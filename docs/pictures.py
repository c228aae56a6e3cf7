"""Run the manual's examples that are marked as pictures, and save them into the given folder.

Run it at the top of the repository. `make pictures` does so for docs/pictures.
"""

import re
import sys
from pathlib import Path
from typing import Any

import matplotlib as mpl
from PIL import Image

START = re.compile(r"<!-- start -->\n```python\n(.*?)```", re.DOTALL)
PICTURE = re.compile(r"<!-- picture: (\w+) -->\n```python\n(.*?)```", re.DOTALL)
PIXELS = 1280


def draw_pictures(page: Path, folder: Path) -> None:
    text = page.read_text("utf-8")
    for name, code in PICTURE.findall(text):
        names: dict[str, Any] = {}
        exec("".join([*START.findall(text), code]), names)

        path = folder / f"{name}.png"
        names["figure"].savefig(path, dpi=PIXELS / names["figure"].get_figwidth())
        # A palette makes the file a third of the size.
        Image.open(path).convert("RGB").quantize(256).save(path, optimize=True)


if __name__ == "__main__":
    mpl.use("agg")
    out = Path(sys.argv[1])
    out.mkdir(exist_ok=True)
    for each in sorted(Path(__file__).parent.glob("*.md")):
        draw_pictures(each, out)
