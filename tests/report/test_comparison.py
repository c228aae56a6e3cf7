from PIL import Image

from support.pages import Page, report
from support.samples import RESULTS, grid


def test_the_report_leads_with_the_answer_and_shows_regressions(cli, write):
    text = report(cli, write(grid(lambda batch, n: 0.5 if (batch, n) == (8, 1024) else 2)))
    assert text.startswith(
        "**new is faster than base in 8 of 9 cases and slower in 1: geomean 1.71×"
    )
    page = Page(text)
    assert "slower" in page.text(inside="td", outside="details")
    assert page.text(inside="details").count("faster") == 8
    assert (
        text.index("speedup.png")
        < text.index("Regressions")
        < text.index("<details>")
        < text.index("Set-up")
    )
    assert Image.open("out/speedup.png").width == 1600


def test_geomeans_by_dtype(cli, write):
    text = RESULTS["flaggems"][0]
    page = Page(
        report(
            cli, write(text + text.replace("float16", "float32").replace("0.005000", "0.020000"))
        )
    )
    table = page.text(inside="td", outside="details").split()
    assert "".join(table).startswith("torch.float164.00×8.00×2.00×20torch.float322.00×")
