def test_an_error_column_and_a_tolerance_from_flags(cli, write):
    path = write("n,base_us,new_us,new_abs_error,new_mean_diff\n1,4,2,0.01,9\n2,8,1,0.5,0\n")
    assert "--error" in cli("compare", path, "--tolerance", "0.1").err
    for error in ("abs_error", "new_abs_error"):
        done = cli(
            "compare",
            path,
            "--error",
            error,
            "--tolerance",
            "0.1",
            "--fail-on-regression",
            "--json",
        )
        assert (done.status, done.json["geomean"]) == (1, 2)
    assert (
        cli(
            "compare", path, "--error", "abs_error", "--tolerance", "0.5", "--fail-on-regression"
        ).status
        == 0
    )


def test_a_crash_is_not_accurate(cli, write):
    path = write("M,impl,time_us,error,status\n1,a,5,1e-4,ok\n1,b,,,crash\n")
    assert cli("accuracy", path, "--tolerance", "1e-3").status == 1


def test_a_nan_error_is_mentioned_without_a_tolerance(cli, write):
    assert "NaN" in cli("compare", write("M,impl,time_us,error\n1,torch,10,0\n1,mine,5,nan\n")).out


def test_an_infinite_tolerance_is_no_tolerance(cli, write):
    assert (
        "--tolerance" in cli("accuracy", write("n,impl,error,tolerance\n1,a,5,inf\n"), "--json").err
    )
