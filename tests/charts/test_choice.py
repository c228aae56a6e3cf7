import pytest

import kernelplots as kp
from kernelplots._charts.choice import choose_for_comparison, choose_for_results


@pytest.mark.parametrize(
    ("dims", "shapes", "chart", "by"),
    [
        ("M", [(1,), (2,), (4,)], "sweep_speedup", []),
        ("M,N", [(1, 1), (2, 2), (4, 4)], "sweep_speedup", []),
        ("M,N", [(1, 9), (2, 3), (4, 7)], "speedups", []),
        ("M,N", [(m, n) for m in (1, 2) for n in (1, 2)], "heatmap", []),
        (
            "M,N,dtype",
            [(m, n, d) for m in (1, 2) for n in (1, 2) for d in ("f16", "f32")],
            "heatmap",
            ["dtype"],
        ),
        ("model", [("llama",), ("qwen",)], "speedups", []),
        ("M,N", [(m, n) for m in range(101) for n in range(101)], "speedups", []),
        (
            "M,N,K",
            [(m, n, k) for m in (1, 2) for n in range(65) for k in range(65)],
            "speedups",
            [],
        ),
    ],
    ids=range(8),
)
def test_the_figure_suits_the_data(write, dims, shapes, chart, by):
    rows = "".join(f"{','.join(map(str, shape))},4,2\n" for shape in shapes)
    choice = choose_for_comparison(kp.compare(kp.read(write(f"{dims},base_us,new_us\n{rows}"))))
    assert (choice.chart.__name__, list(choice.by)) == (chart, by)


def test_a_panel_that_a_shared_scale_would_flatten_gets_its_own(write):
    def options(decode):
        rows = [
            f"{test},{n},{rate + n},{rate + 2 * n}"
            for test, rate in (("pp1", 800), ("pp2", 700), ("tg", decode))
            for n in (1, 2, 4)
        ]
        text = "\n".join(["test,N,old (tokens/s),new (tokens/s)", *rows])
        return choose_for_results(kp.read(write(text))).options

    assert options(40) == {"x": "N", "share": False}
    assert options(400) == {"x": "N"}


def test_sparse_shapes_get_no_heatmap(write):
    def chart_for(shapes):
        rows = [f"{m},{n},2.0,1.0" for m, n in shapes]
        results = kp.read(write("\n".join(["M,N,torch_us,mine_us", *rows])))
        return choose_for_comparison(kp.compare(results)).chart

    sizes = (64, 128, 256, 512)
    assert chart_for([(m, n) for m in sizes for n in sizes]) is kp.heatmap
    assert chart_for([(m, n) for m in sizes for n in sizes if 64 in (m, n)]) is kp.speedups
