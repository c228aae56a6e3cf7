import pytest

import kernelplots as kp

TABLE = "M,N,dtype,base_us,new_us\n1000,2000,fp16,8,4\n1000,4000,fp32,16,32\n"


def test_formulas_give_dimensions_and_rates(write):
    results = kp.read(write(TABLE)).derive(bytes="M*N*sizeof(dtype)", flops=lambda M, N: M * N)
    assert results.values("bytes") == [4_000_000, 16_000_000]
    values = {row.metric.name: row.value for row in results.where(impl="new", N=2000).rows}
    assert values == {"time": 4, "bandwidth": 1000, "compute": 0.5}
    assert kp.compare(results).geomean == pytest.approx(1)


def test_a_dimension_is_never_overwritten(write):
    with pytest.raises(kp.InputError, match="is a dimension already"):
        kp.read(write(TABLE)).derive(N="2*M")


def test_an_excluded_case_is_named_and_fails_the_gate_until_a_rule_accepts_it(write):
    def compared():
        return kp.compare(kp.read(write(TABLE)).exclude("A known loss", N=4000))

    assert compared().geomean == 2
    assert "over 1 of 2 cases" in compared().headline
    assert "Reason: A known loss" in kp.to_markdown(compared())
    assert not compared().passes()
    write('[[gate]]\nallow = "missing"\nreason = "Known"\n', "kernelplots.toml")
    assert compared().passes()


def test_a_case_that_is_dropped_in_pandas_is_noticed(write):
    frame = kp.read(write(TABLE)).to_frame()
    assert "lacks 2 measurements" in kp.to_markdown(kp.compare(frame[frame.N == 2000]))


def test_other_results_have_frames(write):
    frame = kp.read(write(TABLE)).to_frame()
    assert kp.rank(frame).to_frame()["share_of_best"].tolist() == [0.5, 1, 1, 0.5]
    roofline = kp.roofline(frame, flops="M*N", bytes="M*N")
    assert sorted(roofline.to_frame()["gbs"]) == [125, 250, 250, 500]


def test_an_exclusion_is_not_lost_in_a_frame_or_a_reduction(write):
    results = kp.read(write(TABLE)).exclude("A known loss", N=4000)
    assert not kp.compare(results.to_frame()).passes()
    assert any("A known loss" in note for note in results.reduce("N").notes)
