import pytest

import kernelplots as kp

RULE = "----------  ----------  ----------  ----------  ----------\n"
TORCH = (
    f"{RULE}      Name  Self CPU %    Self CPU   Self CUDA  # of Calls\n{RULE}"
    "  aten::mm      99.00%    60.000us     1.500ms           2\n"
    "     sgemm       0.00%     0.000us     1.500ms           2\n"
    "Memcpy H2D       0.00%     0.000us    20.000us           1\n"
    f"{RULE}Self CPU time total: 60.000us\nSelf CUDA time total: 1.520ms\n"
)


@pytest.mark.parametrize(
    ("text", "kernels"),
    [
        (
            "layer,ms\nattn,3.0\nmlp,1.0\nattn,2.0\nTotal,6.0\n",
            [("attn", 2, 5000), ("mlp", 1, 1000)],
        ),
        ("kernel,calls,mean_us\na,10,2.5\n", [("a", 10, 25)]),
        ("|op|count|total (ms)|avg (us)|\n|-|-|-|-|\n|a|4|2.0|500|\n", [("a", 4, 2000)]),
        (TORCH, [("sgemm", 2, 1500)]),
    ],
)
def test_any_table_of_names_and_times(write, text, kernels):
    assert list(kp.read_profiles(write(text)).profiles[0].kernels) == kernels


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("op,N,time_us\na,1,2.0\na,2,4.0\n", "it is not a"),
        ("op,calls,time_us\na,10,2.0\n", "one call or of all"),
    ],
)
def test_a_sum_that_could_be_wrong_is_refused(write, text, cause):
    with pytest.raises(kp.InputError, match=cause):
        kp.read_profiles(write(text))


@pytest.mark.parametrize("cell", ["inf", "about 12.5", "-3.5"])
def test_a_cell_that_is_no_time_is_refused(cli, write, cell):
    result = cli("breakdown", write(f"name,total_us\nnorm,7.5\ngemm,{cell}\nadd,2.5\n"))
    assert (result.status, "line 3" in result.err) == (2, True)
