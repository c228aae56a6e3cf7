import pytest

import kernelplots as kp


def test_points_that_group_thousands_are_recognised_without_any_comma(write):
    frame = kp.read(write("n\ta_ns\n1\t1.024\n2\t11.088.176\n")).to_frame()
    assert list(frame["value"]) == pytest.approx([1.024, 11088.176])


def test_a_point_beside_whole_numbers_in_another_column_is_asked_about(write):
    path = write("N;old_ns;new_ns\n1;1.200;900\n2;2.400;950\n")
    with pytest.raises(kp.InputError, match="--decimal"):
        kp.read(path)
    assert kp.compare(kp.read(path, decimal=",")).worst.speedup == pytest.approx(1200 / 900)


@pytest.mark.parametrize("rows", ["75,5;30.000;2;a\n", "75;30.000;2;a\n", "75;30,000;2;a\n"])
def test_a_mark_in_whole_nanoseconds_groups_thousands(write, rows):
    breakdown = kp.read_profiles(write("Time (%);Total Time (ns);Instances;Name\n" + rows))
    assert breakdown.profiles[0].total_us == 30
