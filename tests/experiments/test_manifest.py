from pathlib import Path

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
