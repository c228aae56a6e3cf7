def test_different_problems_are_never_paired(cli, write):
    for column, first, second in (("N", 1, 2), ("topk", 3, 8), ("dtype", "fp16", "bf16")):
        a, b = (
            write(f"M,{column},time_us\n1,{value},5\n2,{value},9\n", f"{value}.csv")
            for value in (first, second)
        )
        assert "--ignore" in cli("compare", a, b).err
        assert cli("compare", a, b, "--ignore", column, "--json").json["geomean"] == 1


def test_a_dimension_that_only_one_file_has_is_said(cli, write):
    files = write("M,time_us\n1,5\n", "a.csv"), write("M,N,time_us\n1,1,5\n1,64,50\n", "b.csv")
    assert "Only one side has N" in cli("compare", *files, "--json").json["notes"][0]
    assert cli("compare", *files, "--where", "N=1", "--json").json["geomean"] == 1
