from support.samples import RESULTS


def test_inspect(cli, write):
    out = cli("inspect", write(RESULTS["pto"][0], "x_bd20.csv")).out
    for expected in (
        "pto-kernels",
        "fused, separate",
        "block_dim",
        "lower is better",
        "min to max",
        "ignored: a stored",
    ):
        assert expected in out
