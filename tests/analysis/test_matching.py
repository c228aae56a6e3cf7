import pytest

import kernelplots as kp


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


@pytest.mark.parametrize("column", ["kernelName", "libtype", "backend", "impl"])
def test_what_a_tuner_chose_is_neither_an_implementation_nor_part_of_the_match(cli, write, column):
    header = f"M,{column},solidx,us\n"
    before = write(header + "1,small,7,10\n2,small,7,11\n4,large,9,12\n", "before.csv")
    after = write(header + "1,small,7,10\n2,huge,3,55\n4,large,9,12\n", "after.csv")
    done = cli("compare", before, after, "--fail-on-regression", "--json")
    assert done.status == 1
    assert [(case["shape"], case["speedup"]) for case in done.json["cases"]] == [
        ({"M": 1}, 1),
        ({"M": 2}, 0.2),
        ({"M": 4}, 1),
    ]


def test_a_number_that_changes_on_its_own_is_a_different_problem(write):
    before = kp.read(write("M,experts,us\n1,8,10\n2,16,11\n", "before.csv"))
    after = kp.read(write("M,experts,us\n1,8,10\n2,32,22\n", "after.csv"))
    assert [case.verdict for case in kp.compare(before, after).unmatched] == ["missing", "missing"]


def test_a_switch_that_differs_between_two_files_is_what_they_compare(write):
    def side(column, value, time):
        return kp.read(write(f"N,{column},time_us\n1,{value},{time}\n2,{value},{time}\n"))

    assert kp.compare(side("USE_FUSED", 0, 8.5), side("USE_FUSED", 1, 4.25)).geomean == 2
    with pytest.raises(kp.InputError, match="no case"):
        kp.compare(side("topk", 1, 8.5), side("topk", 2, 4.25))


def test_bytes_that_follow_from_each_sides_format_do_not_keep_cases_apart(write):
    rows = "impl,N,bytes,time_us\nold,64,128,4\nold,256,512,8\nnew,64,36,2\nnew,256,144,4\n"
    comparison = kp.compare(kp.read(write(rows)))
    assert (len(comparison.cases), comparison.geomean) == (2, 2)
    assert "bytes" in " ".join(comparison.notes)

    with pytest.raises(kp.InputError, match="no case"):
        kp.compare(kp.read(write(rows), ignore=["N"]))


def test_a_sensors_reading_does_not_keep_cases_apart(write):
    rows = "impl,N,max_temp_c,time_us\nold,1,41,4\nold,2,44,8\nnew,1,41,2\nnew,2,47,4\n"
    assert len(kp.compare(kp.read(write(rows))).cases) == 2


def test_a_column_that_repeats_each_sides_name_raises_no_doubt(write):
    rows = [f"{n},on_cpu,Xeon,real_on_cpu,9.5\n{n},on_gpu,H100,real_on_gpu,1.5\n" for n in (1, 2)]
    results = kp.read(write("N,impl,device,kind,time_us\n" + "".join(rows)))
    comparison = kp.compare(results, baseline="on_cpu", candidate="on_gpu")
    assert (len(comparison.cases), comparison.doubts) == (2, ())
