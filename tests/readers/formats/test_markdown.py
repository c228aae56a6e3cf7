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
