import kernelplots as kp
from kernelplots._model.tally import LeftOut
from kernelplots._wording.omissions import REASONS


def test_every_reason_has_its_words():
    assert list(REASONS) == list(LeftOut)


def test_a_measured_column_that_was_not_read_is_a_caveat(write):
    notes = kp.compare(kp.read(write("n,a_us,b_us,throughput\n1,4,2,7.25\n"))).notes
    assert "the column 'throughput' was left out: it has no unit" in notes[1]
