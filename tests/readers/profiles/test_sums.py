import kernelplots as kp
from support.samples import PROFILES


def test_communication_is_counted_and_said(write):
    assert "Communication" in kp.read_profiles(write(PROFILES["msprof details"])).notes[0]
