import csv
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("=cmd()", "'=cmd()"),
        ("+A1", "'+A1"),
        ("-O3", "'-O3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("a;=cmd()", "a;'=cmd()"),
        ("a-b=c", "a-b=c"),
    ],
)
def test_names_stay_text_in_a_spreadsheet(cli, write, name, written):
    write(f"=N,mode,time_us\n-1,{name},4\n-1,plain,5\n")
    cli("tune", "results.csv", "--knob", "mode", "--out", "out")
    header, row = csv.reader(Path("out/winners.csv").read_text().splitlines())
    assert (header[:2], row[:2]) == (["'=N", "mode"], ["-1", written])
