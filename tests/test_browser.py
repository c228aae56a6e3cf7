"""The site and the report page in Chromium. `make browser` runs these, and `make test` does not."""

import contextlib
import functools
import http.server
import os
import shutil
import threading
from pathlib import Path

import pytest
from PIL import Image

from kernelplots._cli import run
from support.building import SCRIPT
from support.samples import grid

pytestmark = pytest.mark.browser

HOSTILE = "</script><img src=x onerror=alert(1)>&amp;"
PHONE = {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True}


def speedup(batch, n):
    return 0.5 if (batch, n) == (64, 8192) else 1 + batch / 8


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "exp/data").mkdir(parents=True)
    (folder / "exp/plot.py").write_text(SCRIPT)
    (folder / "exp/data/a.csv").write_text(grid(speedup))
    (folder / "exp/data/b.csv").write_text(grid(seed=1))
    (folder / "exp/data/b.meta.json").write_text('{"format_version": 1, "device": "Test"}')
    (folder / "hostile.csv").write_text(grid().replace("new", HOSTILE))
    with contextlib.chdir(folder):
        assert run(["site", "--out", "site"]) == 0
        assert run(["compare", "hostile.csv", "--out", "out", "--html"]) == 0
        # Away from its folder, as when it is mailed.
        shutil.move("out/report.html", "alone.html")
    return folder


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "Install Chromium, or name it with CHROMIUM=."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, root):
    """Whatever a test does, the page must raise no error, open no dialog and ask for no more."""
    faults, contexts = [], []

    def visit(path="site/exp/index.html", **options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1000, "height": 900}} | options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        # The request for a CSV is aborted when it turns into a download.
        page.on("requestfailed", lambda each: each.url.endswith(".csv") or faults.append(each))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        is_own = ("file:", "data:", "http://127.0.0.1:")
        page.on(
            "request", lambda request: request.url.startswith(is_own) or faults.append(request.url)
        )
        page.goto(path if path.startswith("http") else (root / path).as_uri())
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def red_cell(root, page):
    """Where the heatmap's one losing cell is on the page, going by the picture's own pixels."""
    shown = page.locator("#speedup img").evaluate(
        "image => image.decode().then(() => image.currentSrc)"
    )
    image = Image.open(root / "site/exp/figures" / shown.rpartition("/")[2])
    without_bar = range(0, int(image.width * 0.85), 4)
    red = [
        (x, y)
        for x in without_bar
        for y in range(0, image.height, 4)
        if image.getpixel((x, y))[0] > image.getpixel((x, y))[2] + 60
    ]
    xs, ys = zip(*red, strict=True)
    box = page.locator("#speedup img").bounding_box()
    scale = box["width"] / image.width
    # Near its corner, so that a hint which is a little out of place is noticed.
    return box["x"] + (min(xs) + 24) * scale, box["y"] + (min(ys) + 24) * scale


def hint(page):
    return " ".join(page.locator(".hint").first.inner_text().split())


def column(table, number):
    return table.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()


def test_hovering_a_cell_gives_its_shape_values_interval_and_verdict(visit, root):
    page = visit()
    page.mouse.move(*red_cell(root, page))
    assert (
        hint(page)
        == "batch=64, N=8192 base 5.25 ms new 10.5 ms Speedup 0.50× Interval 0.50 to 0.50 Verdict slower"
    )
    page.mouse.move(1, 1)
    assert hint(page) == ""


def test_on_a_phone_a_tap_does_the_same_and_nothing_overflows(visit, root):
    page = visit(**PHONE)
    page.touchscreen.tap(*red_cell(root, page))
    assert (
        page.locator("#speedup img")
        .evaluate("image => image.currentSrc")
        .endswith("phone-light.png")
    )
    assert hint(page).startswith("batch=64, N=8192")
    for summary in page.locator("summary:visible").all():
        summary.tap()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for path in ("site/index.html", "alone.html"):
        assert visit(path, **PHONE).evaluate("document.documentElement.scrollWidth") == 390


def test_the_keyboard_reaches_every_cell_and_point(visit):
    page = visit()
    for _ in range(6):
        if not hint(page):
            page.keyboard.press("Tab")
    assert hint(page).startswith("batch=1, N=128 ")
    for key in ("ArrowRight", "ArrowDown", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    assert hint(page).startswith("batch=64, N=1024 ")
    page.keyboard.press("Escape")
    assert hint(page) == ""

    page.locator("#runtime .plot").focus()
    seen = set()
    for _ in range(6):
        seen.add(page.locator("#runtime .hint").inner_text())
        page.keyboard.press("PageDown")
    assert len(seen) == 6 and all("faster" in text for text in seen)


def test_tables_sort_by_value_and_filter(visit):
    page = visit()
    page.get_by_text("All 9 cases").click()
    table = page.locator("#speedup details table")
    table.get_by_role("button", name="base").press("Enter")
    assert column(table, 3)[0].endswith("µs") and column(table, 3)[-1] == "5.25 ms"
    table.get_by_role("button", name="base").press("Enter")
    assert column(table, 3)[0] == "5.25 ms"
    page.locator("#speedup input").fill("SLOWER 64")
    assert column(table, 2) == ["8192"] and page.get_by_text("1 of 9 rows").is_visible()


@pytest.mark.parametrize(("scheme", "ground"), [("light", (255, 255, 255)), ("dark", (13, 17, 23))])
@pytest.mark.parametrize("path", ["site/exp/index.html", "alone.html"])
def test_page_and_picture_follow_the_colour_scheme(visit, path, scheme, ground):
    page = visit(path, color_scheme=scheme)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == f"rgb{ground}"
    picture = page.locator("img").first
    picture.scroll_into_view_if_needed()
    picture.evaluate("image => image.decode()")
    picture.screenshot(path="seen.png")
    assert picture.evaluate("image => image.naturalWidth") == 1600
    assert Image.open("seen.png").convert("RGB").getpixel((3, 3)) == ground


def test_without_javascript_every_number_is_there(visit):
    page = visit(java_script_enabled=False)
    page.get_by_text("All 9 cases").click()
    assert column(page.locator("#speedup details table"), 5)[-1] == "0.50×"
    page.locator("#speedup").get_by_text("As Markdown").click()
    assert (
        page.locator("#speedup textarea").is_visible() and not page.locator("button, input").count()
    )


def test_served_it_links_downloads_and_copies_whole_addresses(visit, root):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/site"
        page = visit(f"{address}/index.html", permissions=["clipboard-read", "clipboard-write"])
        page.get_by_role("link", name="runtime of base and new by N").click()
        assert page.url == f"{address}/exp/index.html#runtime"

        for text, original in (
            ("b.csv", "exp/data/b.csv"),
            ("SVG", "site/exp/figures/runtime.svg"),
        ):
            with page.expect_download() as download:
                page.locator("#runtime").get_by_role("link", name=text).click()
            assert Path(download.value.path()).read_bytes() == (root / original).read_bytes()

        page.locator("#runtime").get_by_role("button", name="Copy as Markdown").click()
        page.get_by_text("Copied").wait_for()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert (
            f"]({address}/exp/figures/runtime.png)" in copied
            and "| new over base | 1.50×" in copied
        )
        server.shutdown()


def test_users_text_stays_text(visit):
    page = visit("alone.html")
    assert page.locator(".lead").inner_text().startswith(HOSTILE)
    page.locator(".plot").focus()
    page.keyboard.press("ArrowRight")
    assert HOSTILE in hint(page)
    assert page.locator("img").count() == 1


@pytest.mark.parametrize("options", [{}, PHONE], ids=["wide", "phone"])
@pytest.mark.parametrize(("words", "sizes"), [("batch=8 8k", ["8192"]), ("n=1k", ["1024"] * 3)])
def test_the_filter_opens_folded_rows_and_knows_columns_and_prefixes(visit, options, words, sizes):
    page = visit(**options)
    page.locator("#speedup input").fill(words)
    assert column(page.locator("#speedup details table"), 2) == sizes


def test_the_speedup_and_the_verdict_stay_in_sight_beside_long_names(visit):
    page = visit("alone.html", **PHONE)
    for name in ("Speedup", "Verdict"):
        box = page.locator("th", has_text=name).bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 390


def test_a_hint_stays_within_a_zoomed_view(visit):
    page = visit(**PHONE)
    page.context.new_cdp_session(page).send("Emulation.setPageScaleFactor", {"pageScaleFactor": 3})
    page.locator("#speedup .plot").focus()
    page.keyboard.press("ArrowRight")
    box = page.locator("#speedup .hint").evaluate("hint => hint.getBoundingClientRect()")
    left, width = page.evaluate("[visualViewport.offsetLeft, visualViewport.width]")
    assert width == 130 and 0 < box["width"] <= width
    assert left - 1 <= box["left"] and box["right"] <= left + width + 1


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_a_figure_is_downloaded_from_disk(visit, root, kind):
    page = visit()
    with page.expect_download() as download:
        page.locator("#runtime").get_by_role("link", name=kind.upper(), exact=True).click()
    original = root / f"site/exp/figures/runtime.{kind}"
    assert download.value.suggested_filename == original.name
    assert Path(download.value.path()).read_bytes() == original.read_bytes()


@pytest.mark.parametrize("name", ["b.csv", "b.meta.json"])
def test_data_is_downloaded_from_disk(visit, root, name):
    page = visit()
    with page.expect_download() as download:
        page.locator("#runtime").get_by_role("link", name=name, exact=True).click()
    assert Path(download.value.path()).read_bytes() == (root / "site/exp/data" / name).read_bytes()
