import re
import shutil
from pathlib import Path

import pytest

from support.building import SCRIPT
from support.samples import grid


def test_a_version_1_folder_opens(cli, write):
    write(SCRIPT.replace("@kp.figure(B)", ""), "exp/plot.py")
    write(grid(), "exp/data/a.csv")
    write(
        '{"format_version": 1, "device": "Old GPU", "software": {"torch": "2.11"}, "commit": null}',
        "exp/data/a.meta.json",
    )
    entry = '{"caption": "", "featured": false, "data": [], "devices": [], "text": "", "inputs": "", "renderer": "", "png": ""}'
    write(
        f'{{"format_version": 1, "summary": "", "impls": {{}}, "figures": {{"speedup": {entry}}}}}',
        "exp/figures/manifest.json",
    )
    assert cli("build").status == 0
    assert "(Old GPU)" in Path("exp/README.md").read_text()


def test_a_version_1_manifest_passes_the_check_and_is_migrated_by_a_build(cli, write, built):
    path = "exp/figures/manifest.json"
    old = built[path].replace(b'"format_version": 2', b'"format_version": 1')
    write(old.replace(b'"png":', b'"renderer": "57c6bb1005ea4f79", "png":'), path)
    assert cli("build", "--check", "--jobs", "1").status == 0
    assert cli("build").out.startswith("Drew 0 of 2")
    assert Path(path).read_bytes() == built[path]


@pytest.mark.parametrize("base", [b"", b'||||||| base\n"inputs": "0",\n'])
def test_a_merge_conflict_drops_nothing_from_the_gallery(cli, write, built, base):
    shutil.copytree("exp", "other")
    cli("build")
    gallery = Path("README.md").read_bytes()
    path = "exp/figures/manifest.json"
    conflict = b"<<<<<<< HEAD\n\\g<0>" + base + b'=======\n"inputs": "1",\n>>>>>>> theirs\n'
    write(re.sub(rb' *"inputs".*\n', conflict, built[path]), path)

    assert cli("build", "other").status == 0
    assert Path("README.md").read_bytes() == gallery
    assert cli("build", "--check", "--jobs", "1").status == 1
    assert cli("build", "--jobs", "1").out.startswith("Drew 2 of 4")
    assert Path(path).read_bytes() == built[path]


def test_a_damaged_manifest_leaves_the_gallery_alone(cli, write, built):
    shutil.copytree("exp", "other")
    write("{", "exp/figures/manifest.json")
    assert "manifest.json: it is damaged" in cli("build", "other").err
    assert Path("README.md").read_bytes() == built["README.md"]
    assert cli("build", "--jobs", "1").status == 0
