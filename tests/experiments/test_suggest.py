from pathlib import Path

import pytest

from support.building import changed, snapshot


def figures_of_new(cli, *files):
    assert cli("new", "exp", *files).status == 0
    assert cli("build", "--jobs", "1").err == ""
    return {path.stem for path in Path("exp/figures").glob("*.png")}


def test_another_block_dim_can_be_dropped_in(cli, write):
    text = "batch,N,duration_us\n" + "".join(
        f"{b},{n},{b * n}\n" for b in (1, 2) for n in (8, 16, 32)
    )
    names = figures_of_new(cli, write(text, "fht_bd20.csv"), write(text, "fht_bd24.csv"))
    assert names == {
        "block_dim_24_vs_block_dim_20",
        "runtime",
        "runtime_heatmap_bd20",
        "runtime_heatmap_bd24",
    }
    before = snapshot()
    write(text, "exp/data/fht_bd32.csv")
    assert cli("build", "--jobs", "1").status == 0
    assert "exp/figures/runtime.png" in changed(before)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n,op,true_lanes,total_lanes\n1,load,1,2\n", {"mask_usage"}),
        (
            "n,impl,fwd_ms,bwd_ms\n1,torch,2,4\n1,my,1,2\n2,torch,4,8\n2,my,2,4\n",
            {"my_vs_torch_fwd_time", "my_vs_torch_bwd_time", "fwd_runtime", "bwd_runtime"},
        ),
        (
            "n,torch_fwd_us,torch_bwd_us,my_fwd_us,my_bwd_us\n1,2,4,1,2\n2,4,8,2,4\n",
            {"my_fwd_vs_torch_fwd", "my_bwd_vs_torch_bwd", "runtime"},
        ),
        (
            "n,b_us,a_us,speedup_vs_a,error,tolerance\n1,1,2,2,0.1,1\n",
            {"overview", "accuracy"},
        ),
        ("n,us_old,us_pa,us_pa_kernel\n1,9,5,4\n", {"breakdown", "pa_vs_old", "runtime"}),
        (
            "bench,a,b,time_us\nx,1,,5\nx,2,,6\nz,1,,5\n"
            + "".join(f"y,,{n},{n}\n" for n in range(1, 140)),
            {"runtime_x", "runtime_y"},
        ),
    ],
    ids=range(6),
)
def test_new_picks_figures_that_make_sense(cli, write, text, expected):
    assert figures_of_new(cli, write(text)) == expected


def test_new_does_not_miss_the_best_of_many_kernels(cli, write):
    text = "N,torch_us,k1_us,k2_us,k3_us,k4_us,k5_us,k6_us\n" + "".join(
        f"{n},9,8,7,6,5,4,1\n" for n in (1, 2, 3)
    )
    assert {"k6_vs_torch", "all_vs_torch"} <= figures_of_new(cli, write(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("N,torch_us,a_us,b_us\n1,3,2,1\n2,3,1,2\n", {"ranking", "winners"}),
        (
            "N,tile,warps,time_us\n"
            + "".join(
                f"{n},{t},{w},{n + t / w}\n" for n in (1, 2) for t in (8, 16, 32) for w in (4, 8)
            ),
            {"tuning"},
        ),
        ("N,calls,torch_us,mine_us\n1,90,3,4\n2,1,30,10\n", {"mine_vs_torch_by_calls"}),
        ("N,time_us,tflops,bandwidth_gbs\n1,10,2,500\n2,10,4,900\n", {"roofline"}),
        ("M,N,time_us\n" + "".join(f"{n},{n * 7 % 101},{n}\n" for n in range(1, 100)), {"runtime"}),
    ],
    ids=range(5),
)
def test_new_suggests_the_analyses_that_suit(cli, write, text, expected):
    write('{"peak_tflops": 100, "peak_gbs": 1000}', "results.meta.json")
    assert expected <= figures_of_new(cli, write(text))
