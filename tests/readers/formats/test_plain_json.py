import json

import pytest

import kernelplots as kp


def test_samples_stand_in_for_their_summaries(write):
    record = {"n_prompt": 512, "avg_ns": 9000, "stddev_ns": 1, "samples_ns": [1000, 2000, 6000]}
    frame = kp.read(write(json.dumps([record]))).to_frame()
    assert list(frame["value"]) == [1, 2, 6]


def test_lists_as_long_as_the_sizes_are_columns(write):
    text = json.dumps({"N": [1, 2], "old_us": [10.5, 84.0], "new_us": [5.25, 10.5]})
    assert [case.speedup for case in kp.compare(kp.read(write(text))).cases] == pytest.approx(
        [2, 8]
    )


def test_a_null_among_named_results_is_a_failure(write):
    before = write(json.dumps({"a": {"mean_ms": 2.5}, "b": {"mean_ms": 2.5}}), "before.json")
    after = write(json.dumps({"a": {"mean_ms": 2.5}, "b": None}), "after.json")
    comparison = kp.compare(kp.read(before), kp.read(after))
    assert [case.verdict for case in comparison.unmatched] == ["failed"]


def test_a_cut_line_is_refused_by_its_number(write):
    with pytest.raises(kp.InputError, match="line 2: the JSON is broken"):
        kp.read(write('{"N": 1, "time_us": 2.5}\n{"N": 2, "time_'))


@pytest.mark.parametrize("after", ["", '{"N": 4, "time_us": 2.5}\n'])
def test_a_record_that_lost_its_start_is_refused(write, after):
    with pytest.raises(kp.InputError, match="line 2: it holds part of a JSON record"):
        kp.read(write('{"N": 1, "time_us": 2.5}\n2, "time_us": 55.5}\n' + after))


def test_a_speedup_and_counts_beside_nested_results_are_no_table_of_their_own(write):
    def case(size):
        sides = {"torch": {"time_ms": 2.25 * size}, "mine": {"time_ms": 1.25 * size}}
        return {"size": size, "logical_flops": 2000 * size, **sides, "speedup": 1.81}

    results = kp.read(write(json.dumps({"results": [case(1), case(2)]}), "results.json"))
    assert results.impls == ("torch", "mine") and not results.tally.unread_rows


def test_the_key_benchmarks_is_not_only_google_benchmarks(write):
    text = '{"benchmarks": [{"N": 8, "torch": {"time_ms": 3.0}, "mine": {"time_ms": 1.5}}]}'
    assert kp.compare(kp.read(write(text))).geomean == pytest.approx(2)


def test_of_two_levels_of_names_the_inner_are_the_implementations(write):
    sides = '{"pytorch": {"time_ms": %s}, "triton": {"time_ms": 1.5}}'
    text = f'{{"single_step": {sides % 3.0}, "autoregressive": {sides % 6.0}}}'
    assert [case.speedup for case in kp.compare(kp.read(write(text))).cases] == [2, 4]


@pytest.mark.parametrize(("key", "dims"), [("points", ("N",)), ("matmul", ("name", "N"))])
def test_a_plural_over_all_records_is_no_dimension(write, key, dims):
    records = [{"N": n, "old_ms": 2.5, "new_ms": 1.5} for n in (1, 2)]
    assert kp.read(write(json.dumps({key: records}), "a.json")).dims == dims
