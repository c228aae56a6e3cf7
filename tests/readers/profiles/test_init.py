import gzip
import json

import pytest

from support.samples import PROFILES, event, trace


@pytest.mark.parametrize("name", PROFILES)
@pytest.mark.parametrize(
    "save", [str.encode, lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-16"))]
)
def test_each_format_counts_device_kernels_only(cli, write, name, save):
    (profile,) = cli("breakdown", write(save(PROFILES[name]), "file"), "--json").json["profiles"]
    assert profile["total_us"] == pytest.approx(40)
    assert [(one["time_us"], one["share"]) for one in profile["kernels"]] == [
        pytest.approx((30, 0.75)),
        pytest.approx((10, 0.25)),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (trace()[:-20], "cut short"),
        ('{"traceEvents": []}', "no device kernel time"),
        ("[" * 300, "nested"),
        (json.dumps([event("kernel", "k", 0, -1)]), "negative"),
        ('"Name","Calls","TotalDurationNs"\n"hipMemcpy",1,5\n', "no device kernel time"),
        ("Name,Type,Duration(us)\na,A,1\nb,B,soon\n", "line 3: 'soon'"),
    ],
    ids=range(6),
)
def test_bad_profiles(cli, write, content, message):
    done = cli("breakdown", write(content))
    assert done.status == 2
    assert message in done.err
