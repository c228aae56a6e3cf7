import kernelplots as kp
from support.pages import Page, report
from support.samples import RESULTS, grid


def test_the_report_leads_with_the_answer_and_shows_regressions(cli, write):
    text = report(cli, write(grid(lambda batch, n: 0.5 if (batch, n) == (8, 1024) else 2)))
    assert text.startswith(
        "**new is faster than base in 8 of 9 cases and slower in 1: geomean 1.71×"
    )
    assert Page(text).text(inside="td", outside="details").count("faster") == 8
    assert text.index("speedup.png") < text.index("with 1 regression") < text.index("Set-up")


def test_a_long_table_shows_its_regressions_and_folds_the_rest(cli, write):
    rows = [f"{n},{10.5 * n},{21.5 * n if n == 3 else 5.5 * n}\n" for n in range(1, 21)]
    text = report(cli, write("N,base_us,new_us\n" + "".join(rows)))
    page = Page(text)
    assert page.text(inside="td", outside="details").count("slower") == 1
    assert page.text(inside="details").count("faster") == 19
    assert text.index("Regressions (1)") < text.index("<details>") < text.index("Set-up")


def test_geomeans_by_dtype(cli, write):
    text = RESULTS["flaggems"][0]
    page = Page(
        report(
            cli, write(text + text.replace("float16", "float32").replace("0.005000", "0.020000"))
        )
    )
    table = page.text(inside="td", outside="details").split()
    assert "".join(table).startswith("torch.float164.00×8.00×2.00×20torch.float322.00×")


PAGE = """\
Measured on an RTX 4090.

| N | numel | impl | time_us | time_p50_us |
| --- | --- | --- | --- | --- |
| 16 | 256 | base | 2.5 | 2.4 |
| 16 | 256 | new | 5.5 | 5.4 |
| 16 | 256 | tiled | 3.5 | 3.4 |
| 32 | 1024 | base | 4.5 | 4.4 |
| 32 | 1024 | new | 8.5 | 8.4 |
"""


def test_a_report_says_what_it_read_and_what_it_left_aside(write):
    comparison = kp.compare(kp.read(write(PAGE, "page.md")), baseline="base", candidate="new")
    text = kp.to_markdown(comparison)
    assert "in both cases" in text and "worst 0.45× at N=16.**" in text
    assert "Not compared here: tiled." in text
    assert "from 'time_us'" in text
    assert "Device: RTX 4090, according to the file's text." in text
    assert text.count("| 32 | 1024 |") == 1


def test_of_two_devices_in_the_text_neither_is_given(write):
    results = kp.read(write(PAGE + "\nAn A100 is slower.\n", "page.md"))
    assert "Device" not in kp.to_markdown(kp.compare(results, baseline="base", candidate="new"))
