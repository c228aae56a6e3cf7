import gzip
import io

import pytest

import kernelplots as kp
from kernelplots._readers.text import document
from support.samples import RESULTS


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(RESULTS["flaggems"][0].encode())))
    )
    assert cli("compare", "-", "--json").json["geomean"] == pytest.approx(4)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_counts_decompressed_bytes(write, monkeypatch, pack):
    monkeypatch.setattr(document, "MAX_BYTES", 5000)
    assert kp.read(write(pack(b"n,a_us\n" + b"1,2\n" * 1200))).impls == ("a",)
    with pytest.raises(kp.InputError, match="limit"):
        kp.read(write(pack(b"n,a_us\n" + b"1,2\n" * 1300)))
