import os
import random

import pytest

from support.samples import PROFILES, RESULTS, triton_viz

PIECES = [
    b",",
    b";",
    b"\n",
    b'"',
    b"|",
    b"\t",
    b"  ",
    b"-",
    b"0",
    b"1e999",
    b"nan",
    b"null",
    b"[",
    b"]",
    b"{",
    b"}",
]


PIECES += [
    b"\xff",
    b"\x00",
    b"#",
    b"us",
    b"true",
    b'""',
    b"[]",
    b"{}",
    b"9" * 400,
    "µ²٣".encode(),
    b"impl",
    b"$",
]


SEEDS = {
    name: ("compare", text, "--baseline", a, "--candidate", b)
    for name, (text, a, b) in RESULTS.items()
}


SEEDS |= {name: ("breakdown", text) for name, text in PROFILES.items()}


SEEDS |= {
    "triton-viz": ("masks", triton_viz(8, 2)),
    "masks": ("masks", "n,op,true,total\n1,load,2,4\n2,store,4,4\n"),
}


SEEDS |= {
    "errors": (
        "accuracy",
        "n,impl,run,time_us,error,tolerance,status\n1,a,0,2,0.1,0.2,ok\n1,b,1,3,0,0.2,ok\n",
    )
}


def mutated(data, dice):
    for _ in range(dice.randint(1, 3)):
        start = dice.randint(0, len(data))
        end = start + dice.choice([0, 1, 2, 5, 20, 10**6])
        data = (
            data[:start]
            + dice.choice([b"", dice.choice(PIECES), data[dice.randint(0, len(data)) :][:40]])
            + data[end:]
        )
    return data


@pytest.mark.parametrize("name", SEEDS)
def test_fuzzed_files_are_read_or_refused(cli, write, name):
    command, text, *flags = SEEDS[name]
    dice = random.Random(name)
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", "60"))):
        done = cli(command, write(data := mutated(text.encode(), dice)), *flags, "--json")
        if done.status == 2:
            assert done.err.count("\n") == 1 and "results.csv" in done.err, data
        else:
            assert done.json["headline"], data
