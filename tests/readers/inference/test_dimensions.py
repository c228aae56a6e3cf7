import pytest

import kernelplots as kp


def speedups(write, text):
    return [case.speedup for case in kp.compare(kp.read(write(text))).cases]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sparsity", "0.9375 0.96875 0.99"),
        ("sparsity", "12.5% 37.5% 87.5%"),
        ("VS", "32000 64000 128000"),
        ("repeat", "1 2 64"),
        ("mlp_ratio", "2.667 3.5 4"),
        ("round", "nearest up down"),
        ("metric", "mean p90 p99"),
        ("host", "a b c"),
        ("", "128 256 512"),
    ],
)
@pytest.mark.parametrize("template", ["{x},N,{times}", "N,{times},{x}", "{x},{times}"])
def test_a_column_that_alone_tells_rows_apart_is_a_dimension(write, name, values, template):
    lines = [template.format(x=name, times="old_us,new_us")]
    for value, times in zip(values.split(), ["10,5", "12,6", "11,44"], strict=True):
        lines.append(template.replace("N", "7").format(x=value, times=times))
    assert speedups(write, "\n".join(lines) + "\n") == [2, 2, 0.25]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("speedup", "2.00 1.97 2.04"),
        ("gain", "100.0% 96.7% 103.8%"),
        ("util", "0.81234 0.79904 0.82858"),
        ("timestamp", "2026-01-01T10:00:01 2026-01-01T10:00:02 2026-01-01T10:00:03"),
        ("rep", "0 1 2"),
    ],
)
def test_outcomes_and_bookkeeping_leave_repeats_pooled_and_are_named(write, name, values):
    times = ["10.00,5.000", "10.00,5.083", "10.00,4.902"]
    rows = [f"7,{pair},{value}\n" for pair, value in zip(times, values.split(), strict=True)]
    comparison = kp.compare(kp.read(write(f"N,old_us,new_us,{name}\n" + "".join(rows))))
    assert len(comparison.cases) == 1
    opening = "rows that differ in" if name == "rep" else "They differ only in"
    assert f"{opening} '{name}'" in comparison.notes[0]


def test_a_swept_quantity_may_have_a_unit(write):
    assert speedups(write, "window_ms,old_us,new_us\n1,10,5\n10,12,48\n") == [2, 0.25]


@pytest.mark.parametrize(
    ("delta", "impls"), [("6", ("old", "new")), ("50", ("old", "new", "delta"))]
)
def test_a_stored_difference_is_one_that_agrees(write, delta, impls):
    assert kp.read(write(f"N,old_us,new_us,delta_us\n1,10,4,{delta}\n")).impls == impls


@pytest.mark.parametrize("template", ["{rank},{M},{tile},{time}", "{M},{tile},{time},{rank}"])
def test_a_rank_is_an_outcome_and_no_part_of_the_shape(write, template):
    rows = [(1, 8, 5.5, 1), (1, 16, 6.5, 2), (2, 8, 9.5, 2), (2, 16, 7.5, 1)]
    lines = [("M", "tile", "time_us", "rank_for_M"), *rows]
    text = "".join(template.format(M=m, tile=t, time=us, rank=r) + "\n" for m, t, us, r in lines)
    assert kp.read(write(text)).dims == ("M", "tile")


def test_a_rank_that_tells_rows_apart_is_a_dimension(write):
    assert kp.read(write("M,rank,time_us\n1,0,5\n1,1,6\n")).dims == ("M", "rank")


def test_a_count_of_flops_is_no_rate(write):
    results = kp.read(write("M,flops,time_us\n1,2048,5\n2,4096,6\n"))
    assert [metric.name for metric in results.metrics] == ["time"]


@pytest.mark.parametrize(("second", "dims"), [(11, ("n",)), (40, ("run", "n"))])
def test_named_runs_are_pooled_only_where_they_agree(write, second, dims):
    text = f"run,n,a_us,b_us\nfirst,1,10,10\nsecond,1,50,{second}\n"
    assert kp.read(write(text)).dims == dims


def test_a_column_that_names_the_faster_side_is_no_dimension(write):
    text = "N,naive_ms,fft_ms,Faster,GPU\n1,2,4,Naive,2.00x slower\n2,8,4,FFT,2.00x faster\n"
    assert kp.read(write(text)).dims == ("N",)


def test_a_kernel_that_is_a_shape_is_no_implementation(write):
    results = kp.read(write("kernel,N,time_us\n3x3,1,4\n5x5,1,8\n"))
    assert results.values("kernel") == ["3x3", "5x5"]


def test_a_parameter_with_a_statistics_name_is_known_by_its_place_in_the_grid(write):
    rows = [f"{n},{low},{n * (1 + low) + 0.37}" for n in (64, 128, 256) for low in (3, 1)]
    results = kp.read(write("\n".join(["N,min_us,time_us", *rows])))
    assert (results.dims, len(results.rows)) == (("N", "min_us"), 6)


def test_what_follows_the_measurements_and_was_not_chosen_keeps_no_case_apart(write):
    rows = ["N,impl,time_us,% of peak,power_samples,cuda_runtime,Idea"]
    for size in range(1, 5):
        rows.append(f"{size},base,{4.5 * size},40%,{149 + size % 2},12080,One thread a row")
        rows.append(f"{size},new,{2.5 * size},72%,150,12080,Tiles in shared memory")
    comparison = kp.compare(kp.read(write("\n".join(rows) + "\n")))
    assert len(comparison.cases) == 4 and not comparison.doubts
    assert not any("cuda_runtime" in note for note in comparison.notes)


def test_a_swept_fraction_before_the_measurements_is_a_dimension(write):
    path = write("N,density,old_us,new_us\n1,0.3333333333,4,2\n2,0.6666666667,8,4\n")
    assert kp.read(path).dims == ("N", "density")


def test_t_before_a_name_means_its_time(write):
    path = write("N,t_old_s,t_new_s\n1,0.004,0.002\n")
    assert [(row.impl, row.value) for row in kp.read(path).rows] == [("old", 4000), ("new", 2000)]
