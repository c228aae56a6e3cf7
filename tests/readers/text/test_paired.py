import kernelplots as kp


def test_two_numbers_a_cell_become_two_columns(write):
    results = kp.read(write("N,old / new (ms)\n1,4.0 / 2.0\n2,OOM\n"))
    assert [(row.impl, row.value) for row in results.rows if row.ok] == [
        ("old", 4000),
        ("new", 2000),
    ]
    assert sum(bool(row.failure) for row in results.rows) == 2
