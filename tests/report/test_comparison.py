from pathlib import Path

import pytest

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
    assert text.count("| 32 |") == 1


def test_of_two_devices_in_the_text_neither_is_given(write):
    results = kp.read(write(PAGE + "\nAn A100 is slower.\n", "page.md"))
    assert "Device" not in kp.to_markdown(kp.compare(results, baseline="base", candidate="new"))


def test_a_case_is_named_by_its_kind_and_not_by_a_checksum(cli, write):
    rows = "name,seq,total,old_us,new_us\nrope,512,7,1,8\nrope,1024,9,4,2\nnorm,256,3,4,2\n"
    out = cli("compare", write(rows + "norm,128,5,4,2\n")).out
    assert "at rope, seq=512" in out and "total" not in out


def test_a_setting_of_one_side_says_whose_it_is(cli, write):
    path = write("impl,N,blocks,time_us\nold,8,,4\nnew,8,120,2\n")
    cli("compare", path, "--out", "report")
    assert "blocks=120 (only new)" in Path("report/report.md").read_text()


def test_the_steps_of_a_ladder_raise_no_doubt(cli, write):
    names = ["naive", "tiled", "padded", "vectorised"]
    rows = "".join(f"0{step},{name},{8 - step}.5\n" for step, name in enumerate(names))
    path = write(f"Step,Technique,time_us\n{rows}")
    sides = "--baseline", "naive", "--candidate", "tiled"
    assert cli("compare", path, *sides, "--fail-on-regression").status == 0


@pytest.mark.parametrize(("old", "new", "passes"), [(2, 0, True), (0, 0, True), (0, 2, False)])
def test_zero_memory_is_a_result_and_no_failure(write, old, new, passes):
    path = write(f"impl,N,time_us,peak_gb\nold,8,4,{old}\nnew,8,2,{new}\n")
    comparison = kp.compare(kp.read(path))
    assert comparison.passes() is passes
    assert "failed" not in kp.to_markdown(comparison)


def test_the_set_up_repeats_the_sizes_and_the_processor_that_the_text_states(write):
    table = "| impl | time_ms |\n| --- | --- |\n| old | 4.5 |\n| new | 2.5 |\n"
    text = kp.to_markdown(kp.compare(kp.read(write(f"Ryzen 9 5950X, M=N=64, K=8.\n\n{table}"))))
    assert "Sizes: M=N=64, K=8, according" in text and "Device: Ryzen 9 5950X, according" in text

    text = kp.to_markdown(kp.compare(kp.read(write(f"M=64, K=8, or try K=16.\n\n{table}"))))
    assert "Sizes" not in text


def test_an_interquartile_range_is_noise(write):
    path = write("impl,N,median_ms,iqr_ms\nold,8,1.000,0.001\nnew,8,1.040,0.001\n")
    assert [case.verdict for case in kp.compare(kp.read(path)).cases] == ["slower"]
