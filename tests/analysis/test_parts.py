def test_parts_from_columns_show_the_remainder(cli, write):
    path = write("ctx,us_other,us_pa,us_pa_kernel,us_reduce_kernel\n1,9,20,14,5\n2,9,20,18,4\n")
    found = cli("breakdown", path, "--json").json
    parts = [
        {one["name"]: one["time_us"] for one in profile["kernels"]} for profile in found["profiles"]
    ]
    assert parts == [
        {"pa_kernel": 14, "reduce_kernel": 5, "remainder": 1},
        {"pa_kernel": 18, "reduce_kernel": 4},
    ]
    assert "add up to more than pa" in found["notes"][0]
    assert "--part" in cli("breakdown", write("n,a_us,b_us\n1,2,3\n")).err
