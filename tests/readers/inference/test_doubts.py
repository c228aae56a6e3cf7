"""Each reading here was once wrong with exit 0."""

import pytest

import kernelplots as kp


def gate(cli, write, before, after, *flags):
    return cli("compare", write(before, "a.txt"), write(after, "b.txt"), "--strict", *flags)


@pytest.mark.parametrize(
    ("column", "good", "bad", "status"),
    [
        ("status", "ok", "SIGBUS", 1),
        ("status", "ok", "illegal memory access", 1),
        ("exit_code", "0", "-11", 1),
        ("outputs_close", "True", "False", 1),
        ("status", "ok", "purple", 2),
        ("status", "ok", "warning: clocks moved", 0),
        ("arithmetic", "exact", "fast", 2),
        ("dropout", "0.123", "0.456", 2),
    ],
)
def test_a_gain_with_another_change_beside_it(cli, write, column, good, bad, status):
    start = f"N,time_us,{column}\n1,10.1,{good}\n"
    done = gate(cli, write, f"{start}2,20.2,{good}\n", f"{start}2,2.3,{bad}\n")
    assert done.status == status, done.err


def test_the_flags_that_a_doubt_names_settle_it(cli, write):
    sides = (
        "N,math,time_us\n1,exact,10.1\n2,exact,20.2\n",
        "N,math,time_us\n1,fast,5.1\n2,fast,9.9\n",
    )
    assert "--ignore math if that is meant, or --dim math" in gate(cli, write, *sides).err
    assert gate(cli, write, *sides, "--ignore", "math").status == 0
    assert "math=exact" in gate(cli, write, *sides, "--dim", "math").err


@pytest.mark.parametrize(("counter", "status"), [("row", 1), ("lfd", 2)])
def test_a_row_number_does_not_pair_two_kernels(cli, write, counter, status):
    before = f"{counter},kernel,time_us\n1,gemm,100.1\n2,scan,20.2\n"
    after = f"{counter},kernel,time_us\n1,scan,90.1\n2,gemm,19.2\n"
    assert gate(cli, write, before, after).status == status


def test_repeats_that_agree_raise_no_doubt(write):
    rows = "".join(f"{n},{k},{n + k / 100}\n" for n in (8, 16) for k in range(3))
    assert kp.read(write("N,iter,time_us\n" + rows)).doubts == ()


@pytest.mark.parametrize("placeholder", ["1e20", "999999", "1000000000", "3.4e38"])
def test_a_placeholder_is_no_time(write, placeholder):
    results = kp.read(write(f"tile,time_ms\n16,0.5\n32,0.4\n64,{placeholder}\n"))
    assert [bool(row.failure) for row in results.rows] == [False, False, True]


def test_a_column_that_copies_another_row_is_a_reference(write):
    text = "step,N,time_ms,first_ms\na,1,8.5,8.5\nb,1,4.5,8.5\na,2,18.5,18.5\nb,2,6.5,18.5\n"
    assert len(kp.read(write(text)).rows) == 4


def test_versions_keep_their_order(write):
    rows = "".join(f"0.{minor},{10 if minor < 10 else 13}.0{minor % 3}\n" for minor in range(6, 14))
    (step,) = kp.history(kp.read(write("lib,time_us\n" + rows)), over="lib").steps
    assert (step.at, round(step.speedup, 1)) == ("0.10", 0.8)
