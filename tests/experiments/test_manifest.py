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
