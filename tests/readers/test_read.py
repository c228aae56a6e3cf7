import gzip

import pytest

import kernelplots as kp
from support.samples import RESULTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("\x1b[32m", "empty"),
        ("n,a_us,b_us\n", "line 1: there are no rows"),
        ("n,a_us,b_us\n1,2,3\n2,3", "line 3: the last row is truncated"),
        ("n,a_us,b_us\n1,2,3\n2,3,4,5\n3,4,5\n", "line 3: the row has 4 cells"),
        ('n,a_us,b\n1,2,x\n2,3,"y\n3,4,z\n', "line 3: a quote"),
        ("n,a_us,b_us\n1,2,3\nn,b_us,a_us\n2,3,4\n", "line 3: a second header"),
        ("n\ta_us\tb_us\n1\t1,234\t2,345\n", "--decimal"),
        ("n;a_us;b_us\n1;1,5;2.5\n", "different decimal marks"),
        (
            "| n | a (us) | b (us) |\n|-|-|-|\n| 1 | 2 | 3 |\n| 2 | 3 | 4",
            "line 4: the last row is truncated",
        ),
        (RESULTS["flaggems"][0].partition(", {'f'")[0], "line 6: the row is truncated"),
        (RESULTS["flaggems record"][0][:-30], "line 2: the JSON is broken"),
        (RESULTS["triton printed"][0][:-12], "line 5: the row is truncated"),
        ('{"context": {}, "benchmarks": [1]}', "structure of Google Benchmark"),
        ('{"benchmarks": ' + "[" * 201 + "]" * 201 + "}", "nested more than 200"),
        (b"PK\x03\x04", "Save the table as CSV"),
        (gzip.compress(b"n,a_us\n1,2\n")[:-6], "gzip"),
    ],
    ids=range(17),
)
def test_bad_files_get_one_clear_message(cli, write, content, message):
    done = cli("compare", write(content))
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert "results.csv" in done.err
    assert message in done.err


def test_a_table_that_is_left_out_is_said(write):
    text = (
        RESULTS["markdown"][0] + "\n## Other\n\n| n | old | new |\n|-|-|-|\n| 1 | 1.25 | 2.75 |\n"
    )
    assert any("was left out" in note and "--unit" in note for note in kp.read(write(text)).notes)


def test_a_table_of_one_row_names_its_implementation_as_the_others_do(write):
    head = "| Kernel | time (ms) |\n|---|---|\n"
    page = f"## N=1\n{head}| naive | 4.5 |\n| tiled | 1.5 |\n\n## N=2\n{head}| tiled | 2.5 |\n"
    assert kp.read(write(page)).impls == ("naive", "tiled")
