"""The manual's commands and examples, run in a copy of the repository."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

from support.samples import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (file|not run|picture): (.+) -->\n)?```(\w+)\n((?s:.*?))```")
TOOLS = Path(sys.executable).parent
# Targets that are slow or need a GPU are only planned. The rest use the environment that runs the tests.
SHELL = f"""set -eo pipefail
git() {{ command git -c user.name=t -c user.email=t@example.com "$@"; }}
make() {{
  case $1 in site|test|bench|benchmark|ranges) command make -n "$@"; return;; esac
  command make -o .venv/plots BIN='{TOOLS}' -o .venv-plots/ready KERNELPLOTS='{TOOLS}/kernelplots' "$@"
}}
"""


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(sh|python)", page.read_text())],
    ids=lambda page: page.name,
)
def test_examples_run(page):
    for name in ("README.md", "Makefile", "pyproject.toml", "plot_style.py"):
        shutil.copy(ROOT / name, name)
    for folder in ("requirements", *(script.parent.name for script in ROOT.glob("*/plot.py"))):
        shutil.copytree(ROOT / folder, folder)
    start = "git init -qb main && git add . && git commit -qm Start"
    environment = os.environ | {"PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}", "MAKEFLAGS": ""}
    for note, name, language, code in [("", "", "sh", start), *BLOCK.findall(page.read_text())]:
        if note == "file":
            Path(name).write_text(code)
        elif not note and language in ("sh", "python"):
            command = (
                ["bash", "-c", SHELL + code] if language == "sh" else [sys.executable, "-c", code]
            )
            done = subprocess.run(command, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, code + done.stderr


@pytest.mark.parametrize(
    "page", [*PAGES, *ROOT.glob("[!.]*/README.md")], ids=lambda page: str(page.relative_to(ROOT))
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)(?:#([^)]+))?\)", prose):
        assert (page.parent / unquote(target)).exists()
        if anchor:
            text = (page.parent / target).read_text()
            headings = re.findall(r"^#+ (.+)", text, re.MULTILINE)
            anchors = [re.sub(r"[^\w-]", "", each.lower().replace(" ", "-")) for each in headings]
            assert anchor in anchors + re.findall(r'<a id="(.*?)">', text)


def test_the_examples_with_pictures_draw_those_that_are_shown(tmp_path):
    subprocess.run([sys.executable, "docs/pictures.py", tmp_path], cwd=ROOT, check=True)
    drawn = {path.name for path in tmp_path.glob("*.png")}
    shown = {name for page in PAGES for name in re.findall(r"pictures/(\w+.png)", page.read_text())}
    assert drawn == shown == {path.name for path in ROOT.glob("docs/pictures/*")}


def test_the_reference_is_what_the_code_says():
    generated = subprocess.check_output([sys.executable, "docs/reference.py"], cwd=ROOT)
    assert generated == (ROOT / "docs/reference.md").read_bytes(), "Run make docs."


def test_help_lists_every_target():
    listed = subprocess.run(
        ["make", "help"], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    targets = re.search(r"\.PHONY: (.*)", (ROOT / "Makefile").read_text())[1].split()
    assert re.findall(r"^  make (\w+)", listed, re.MULTILINE) == targets
