import kernelplots as kp
from support.samples import RESULTS


def test_a_failed_flaggems_row_is_a_regression(write):
    text = RESULTS["flaggems"][0].replace(
        "1 passed", "FAILED   0.3   N/A   N/A   [torch.Size([7])]\nFAILED t.py::test - x"
    )
    assert [case.shape["shape"] for case in kp.compare(kp.read(write(text))).regressions] == ["[7]"]
