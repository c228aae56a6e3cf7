import json

import pytest

import kernelplots as kp
from support.samples import grid


def test_metadata_from_a_later_release_is_refused(write):
    write(json.dumps({"format_version": 2}), "results.meta.json")
    with pytest.raises(kp.InputError, match="Upgrade"):
        kp.read(write(grid()))
