import kernelplots as kp
from support.samples import triton_viz


def test_triton_viz_counters_are_cumulative_for_each_kernel(write):
    text = triton_viz(4096, 1896) + triton_viz(100, 0, "k.py:20") + triton_viz(8192, 1896)
    assert [(case.true, case.total) for case in kp.read_masks(write(text)).cases] == [
        (6296, 8192),
        (100, 100),
    ]


def test_a_line_that_leaves_the_top_five_is_still_the_same_kernel(write):
    def launch(total, false_by_line):
        ranked = sorted(false_by_line.items(), key=lambda item: -item[1])
        text = (
            "Profiler: Mask Ratio Statistics\nOverall Load Operations:\n"
            f"  Total mask elements: {6 * total}\n  False elements: {sum(false_by_line.values())}\n"
            "Overall Store Operations:\n  No store operations\n"
        )
        for rank, (line, false) in enumerate(ranked[:5], 1):
            text += f"#{rank}. LOAD at {'k' * 45}.py:{line}\n"
            text += f"  Total elements: {total}\n  False elements: {false} (1%)\n"
        return text + "".join(f"load {'k' * 40} {total} {false} 1.0%\n" for _, false in ranked)

    first = {line: 60 - line for line in range(6)}
    usage = kp.read_masks(write(launch(100, first) + launch(200, first | {5: 150}), "viz.txt"))
    assert sum(case.total for case in usage.cases) == 1200
