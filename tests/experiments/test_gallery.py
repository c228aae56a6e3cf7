import shutil
from pathlib import Path

from PIL import Image


def test_the_gallery_is_computed_and_leaves_the_rest_alone(built):
    top = built["README.md"]
    assert top.startswith(b"Intro\r\n") and top.endswith(b"\r\nOutro \xff") and b"\nold" not in top
    assert top.count(b"\n") == top.count(b"\r\n")
    for expected in (
        "](figures/speedup.png)",
        "](data/a.csv)",
        "| new over base | 1.50× (",
        "| 9 | 0 |",
        "Costs `2*M*N`, as `@team` knows.",
    ):
        assert expected in built["exp/README.md"].decode()
    assert b'<a href="exp/README.md#speedup"><img src="exp/figures/speedup.png"' in top
    assert b"|" not in top
    assert "| 3 | 0 |" in built["exp/README.md"].decode()
    image = Image.open("exp/figures/speedup.png")
    assert (image.width, image.mode, image.getpixel((0, 0))) == (1600, "RGB", (255, 255, 255))


def test_a_readme_without_markers_is_mentioned_and_left_alone(cli, write, built):
    assert cli("build").err == ""
    write("# Mine\n", "README.md")
    done = cli("build")
    assert done.status == 0 and "README.md has no gallery markers" in done.err
    assert Path("README.md").read_text() == "# Mine\n"


def test_the_gallery_empties_with_its_last_experiment(cli, built):
    shutil.rmtree("exp")
    assert "no experiment yet" in cli("build").out
    assert b"exp/" not in Path("README.md").read_bytes()
