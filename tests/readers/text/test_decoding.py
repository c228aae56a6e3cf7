import pytest

import kernelplots as kp

WESTERN = "Größe,torch (µs),mine (µs)\n1,2.0 ± 0.1,1.0 ± 0.1\n"
CHINESE = "算子,原始耗时(us),融合耗时(us)\n加法,2.0,1.0\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *((CHINESE, each) for each in ("utf-8", "utf-16-le", "utf-32", "gbk")),
    ],
)
def test_the_documented_encodings_open(write, text, encoding):
    assert kp.read(write(text.encode(encoding))).dims == (text.partition(",")[0],)


def test_any_other_is_named_by_the_user(cli, write):
    path = write("N,эталон_us,мой_us\n1,2.0,1.0\n".encode("cp1251"))

    assert cli("compare", path, "--encoding", "cp1251", "--json").json["candidate"] == "мой"
    assert "line 1: it is not utf-8 text" in cli("compare", path, "--encoding", "utf-8").err
    assert "'zip' is not a known encoding" in cli("compare", path, "--encoding", "zip").err
