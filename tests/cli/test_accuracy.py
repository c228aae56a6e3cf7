def test_errors_without_times(cli, write):
    done = cli(
        "accuracy",
        write("n,impl,max_err\n1,a,0\n1,b,nan\n"),
        "--tolerance",
        "1",
        "--json",
        "--out",
        "out",
    )
    assert [case["passed"] for case in done.json["cases"]] == [True, False]
