import pickle
from pathlib import Path

import pytest

import kernelplots as kp
from support.drawing import assert_legible, cells, is_grey, legend_texts
from support.samples import grid

THREE = "M,torch_us,cutlass_us,mine_us\n1,10.0,20.0,5.00\n2,30.0,15.0,15.1\n4,40.0,,10.0\n"


def test_winners_ties_and_shares(write):
    ranking = kp.rank(kp.read(write(THREE)))
    assert [(case.winner, case.tied) for case in ranking.cases] == [
        ("mine", ()),
        ("cutlass", ("mine",)),
        ("mine", ()),
    ]
    assert ranking.impls[0] == ("mine", 2, 1, 3, pytest.approx((15 / 15.1) ** (1 / 3)))
    assert ranking.where(M=2).impls[0].name == "cutlass"
    assert pickle.loads(pickle.dumps(ranking)).headline == ranking.headline


def test_higher_can_be_better(write):
    ranking = kp.rank(kp.read(write("M,a_tflops,b_tflops\n1,100,400\n")))
    assert [(each.name, each.share_of_best) for each in ranking.impls] == [("b", 1), ("a", 0.25)]


@pytest.mark.parametrize("absence", ["", "OOM"])
def test_running_only_the_shape_that_goes_well_does_not_win(write, absence):
    rows = "".join(f"{m},10.0,11.5,{absence}\n" for m in range(2, 6))
    ranking = kp.rank(kp.read(write(f"M,a_us,b_us,picky_us\n1,10.0,11.5,8.1\n{rows}")))
    assert ranking.impls[0].name == "a"
    assert any("picky has 1" in note for note in ranking.notes)


def test_a_wrong_output_wins_nothing_and_nobody_wins_alone(write):
    text = "M,impl,time_us,error,tolerance\n1,a,10,0,1\n1,b,1,9,1\n2,b,5,0,1\n"
    ranking = kp.rank(kp.read(write(text)))
    assert {each.name: each.wins for each in ranking.impls} == {"a": 1, "b": 0}


def test_an_implementation_with_settings_enters_with_its_best(write):
    text = "M,tile,impl,time_us\n1,,torch,10\n1,32,mine,20\n1,64,mine,5\n2,32,mine,7\n2,64,mine,6\n"
    ranking = kp.rank(kp.read(write(text)))
    assert [(dict(case.shape), case.measurements["mine"].value) for case in ranking.cases] == [
        ({"M": 1}, 5),
        ({"M": 2}, 6),
    ]
    assert any("best tile, picked after measuring" in note for note in ranking.notes)


def test_a_column_that_describes_an_implementation_does_not_keep_them_apart(write):
    ranking = kp.rank(kp.read(write("M,impl,regs,time_us\n1,a,32,9\n1,b,64,5\n1,c,96,7\n")))
    assert [case.winner for case in ranking.cases] == ["b"]


def test_compare_ranks_three_unless_it_is_a_gate(cli, write):
    assert cli("compare", write(THREE), "--json").json["impls"][0]["name"] == "mine"
    assert cli("compare", "results.csv", "--fail-on-regression").status == 2


def test_files_of_one_implementation_are_called_after_their_names(cli, write):
    files = [write(f"M,time_us\n1,{time}\n2,9\n", f"v{time}.csv") for time in (3, 1, 2)]
    answer = cli("rank", *files[:2], f"last={files[2]}", "--json", "--out", "out").json
    assert [each["name"] for each in answer["impls"]] == ["v1", "last", "v3"]
    assert {path.name for path in Path("out").glob("[!.]*")} == {
        "report.md",
        "ranking.png",
        "values.png",
        "winners.png",
    }


def test_the_map_names_each_winner(write):
    ranking = kp.rank(kp.read(write(grid(lambda batch, n: {1: 2, 8: 1, 64: 0.5}[batch]))))
    ax = kp.winner_map(ranking, x="N", y="batch")
    (lead, first), _, (_, last) = cells(ax)[::3]
    assert (lead, is_grey(first), is_grey(last)) == ("2.00×", False, True)
    assert sorted(legend_texts(ax)) == ["base", "new"]
    assert_legible(kp.winner_map(ranking).figure)


def test_a_machine_that_one_never_ran_on_does_not_count_against_it(write):
    rows = "a,host,900\na,igpu,100\nb,host,500\nb,dgpu,5\nc,host,400\nc,igpu,50\n"
    ranking = kp.rank(kp.read(write("machine,impl,time_us\n" + rows)))
    assert [(each.name, each.share_of_best) for each in ranking.impls[:2]] == [
        ("igpu", 1),
        ("dgpu", 1),
    ]


def test_an_impossible_time_decides_nothing(write):
    rows = "1,simd,200\n1,naive,600\n2,simd,800\n2,naive,0.001\n"
    ranking = kp.rank(kp.read(write("N,impl,time_ns\n" + rows)))
    assert ranking.impls[0].name == "simd"
    assert "no possible time" in " ".join(ranking.notes)
