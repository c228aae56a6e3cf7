import pytest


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


@pytest.mark.parametrize(("errors", "status"), [("0,0", 0), ("4,4", 1), ("4,0", 2), ("0,4", 2)])
def test_two_errors_decide_where_they_agree(cli, write, errors, status):
    header = "N,impl,time_us,abs_error,rel_error,tolerance\n"
    path = write(f"{header}1,torch,10,0,0,0.1\n1,mine,5,{errors},0.1\n")
    done = cli("compare", path, "--fail-on-regression")
    assert (done.status, "--error" in done.err) == (status, status == 2)
    chosen = cli("compare", path, "--fail-on-regression", "--error", "abs_error")
    assert chosen.status == int(errors.startswith("4"))
