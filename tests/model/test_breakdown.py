from support.samples import trace


def test_groups_show_what_matched_nothing(cli, write):
    found = cli(
        "breakdown",
        write(trace()),
        "--group",
        "reduce=combine",
        "--group",
        "gemm=cutlass",
        "--json",
    ).json
    assert [(one["short_name"], one["time_us"]) for one in found["profiles"][0]["kernels"]] == [
        ("main", 30),
        ("reduce", 10),
    ]
    assert found["ungrouped"] == ["void ns::main<128>(Params)"]
    assert "Group gemm (cutlass) matched no kernel." in found["notes"]
    assert "regular expression" in cli("breakdown", "results.csv", "--group", "a=(").err
