from pathlib import Path

import pytest

from support.pages import Page, report


@pytest.mark.parametrize("slower", [5, 3000])
def test_a_long_report_fits_a_comment_and_says_what_it_cut(cli, write, slower):
    rows = "".join(f"shape_{n},10,{20 if n < slower else 5}\n" for n in range(3000))
    text = report(cli, write("name,base_us,new_us\n" + rows))
    assert 60_000 < len(text.encode()) <= 65_536
    assert "report-full.md" in text
    assert "shape_4" in Page(text).text(inside="td", outside="details")
    assert "Caveats" in text
    assert "shape_2999" in Path("out/report-full.md").read_text()
