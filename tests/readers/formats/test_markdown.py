import pytest

import kernelplots as kp


@pytest.mark.parametrize(
    "rows",
    [
        "|f16|1|4|\n||2|5|\n|f32|1|6|\n||2|7|\n",
        "|**f16**|||\n|x|1|4|\n|x|2|5|\n|**f32**|\n|x|1|6|\n|x|2|7|\n",
    ],
)
def test_groups_of_markdown_rows_stay_apart(write, rows):
    frame = kp.read(write("|kind|n|a (us)|\n|-|-|-|\n" + rows)).to_frame()
    assert list(frame["section" if "x" in rows else "kind"]) == ["f16", "f16", "f32", "f32"]
    assert list(frame["trial"]) == [0] * 4


def test_footnote_marks_and_remarks_do_not_hide_a_result(write):
    page = """| Kernel | GFLOP/s | Effect |
|---|---|---|
| naive | 2.5 † | walks down each column |
| blocked | 5.0 ± 0.1 | keeps a tile in cache |
"""
    comparison = kp.compare(kp.read(write(page)))
    assert (comparison.baseline, comparison.geomean) == ("naive", pytest.approx(2))


def test_a_bold_line_names_a_table_that_has_the_same_caption_as_another(write):
    table = "Averages:\n\n| N | old (ms) | new (ms) |\n|---|---|---|\n| 1 | 2.5 | 1.5 |\n\n"
    path = write(f"## Apple\n\n**M1**\n\n{table}**M3**\n\n{table}", "a.md")
    assert kp.read(path).values("table") == ["Apple / M1", "Apple / M3"]
