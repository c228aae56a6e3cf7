"""What release 0.1 (b5518d0) promised. Later releases may add to it, but never remove or change it.

A failure here means that someone's script or folder has stopped working. Mend the package, and
leave these tests and `release_0_1/` as they are. Prose and pixels are free to change.
"""

import inspect
import json
import operator
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import pytest
from PIL import Image

import kernelplots as kp

RELEASE = Path(__file__).parent / "release_0_1"
SURFACE = json.loads((RELEASE / "surface.json").read_text())

# Speedups of 2 (1 to 4), 8 (4 to 9) and 0.25 (0.125 to 0.5), then three cases that do not count.
RESULTS = """dtype,N,impl,median_us,min_us,max_us,status,error,tolerance
f16,1,base,20,10,40,ok,0,0.1
f16,1,new,10,10,10,ok,0,0.1
f16,2,base,80,40,90,ok,0,0.1
f16,2,new,10,10,10,ok,0,0.1
f32,1,base,10,5,20,ok,0,0.1
f32,1,new,40,40,40,ok,0,0.1
f32,2,base,10,10,10,ok,0,0.1
f32,3,base,10,10,10,ok,0,0.1
f32,3,new,10,10,10,failed,0,0.1
f32,4,base,10,10,10,ok,0,0.1
f32,4,new,10,10,10,ok,0.5,0.1
"""
ERRORS = "N,impl,time_us,error,tolerance\n1,base,10,0.01,0.1\n1,new,5,0.5,0.1\n"
MASKS = "op,N,true_lanes,total_lanes\nload,1,2,4\nload,2,6,6\nstore,1,1,10\n"
MAIN = "void ns::main<128>(Params)"
COMBINE = "void ns::combine<4>(Params)"


def trace(main_us):
    """One step that launches two main kernels, a combine of 10 µs and a copy of 7 µs."""
    work = [
        ("kernel", MAIN, main_us),
        ("kernel", MAIN, main_us),
        ("kernel", COMBINE, 10),
        ("gpu_memcpy", "Memcpy DtoH", 7),
    ]
    host = {"ph": "X", "pid": 9, "tid": 9}
    device = {"ph": "X", "pid": 0, "tid": 7}
    events = [host | {"cat": "user_annotation", "name": "ProfilerStep#3", "ts": 0, "dur": 999}]
    for number, (category, name, duration) in enumerate(work, 1):
        common = {"ts": 100 * number, "args": {"correlation": number}}
        events.append(host | common | {"cat": "cuda_runtime", "name": "launch", "dur": 1})
        events.append(device | common | {"cat": category, "name": name, "dur": duration})
    return json.dumps({"traceEvents": events})


def assert_holds(actual, expected, path="JSON"):
    """Every expected field is there with its type and value. A bare type stands for any value."""
    if isinstance(expected, type):
        assert type(actual) is expected, path
        return
    assert type(actual) is type(expected), path
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert name in actual, f"{path}.{name}"
            assert_holds(actual[name], value, f"{path}.{name}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, value in enumerate(expected):
            assert_holds(actual[index], value, f"{path}[{index}]")
    elif isinstance(expected, float):
        assert actual == pytest.approx(expected), path
    else:
        assert actual == expected, path


def assert_plain_notes(notes):
    assert len(notes) > 0
    for note in notes:
        assert isinstance(note, str)


@pytest.fixture
def results(write):
    return kp.read(write(RESULTS))


@pytest.fixture
def comparison(results):
    return kp.compare(results, baseline="base", candidate="new")


@pytest.fixture
def profiles(write, tmp_path):
    write(trace(15), "trace_1.json")
    write(trace(30), "trace_2.json")
    return kp.ProfileSource(tmp_path / "trace_{batch}.json").read()


@pytest.fixture
def masks(write):
    return kp.read_masks(write(MASKS, "masks.csv"))


@pytest.fixture
def experiment():
    folder = Path(shutil.copytree(RELEASE / "experiment", "experiment"))
    # Under its own name, `make plots` would find the stored script and redraw its figures.
    (folder / "plot.py.txt").rename(folder / "plot.py")
    return folder


# Names and parameters


@pytest.mark.parametrize("name", SURFACE["names"])
def test_a_public_name_is_still_exported(name):
    assert name in kp.__all__
    assert callable(getattr(kp, name))


@pytest.mark.parametrize("name", SURFACE["parameters"])
def test_parameters_are_kept_and_new_ones_are_optional(name):
    recorded = SURFACE["parameters"][name]
    function = operator.attrgetter(name)(kp)
    positional = []
    keyword = []
    required = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name == "self":
            continue
        text = str(parameter.replace(annotation=parameter.empty))
        # A parameter that was required may gain a default.
        if parameter.name in recorded["positional"] + recorded["keyword"]:
            text = parameter.name
        assert parameter.kind != parameter.POSITIONAL_ONLY
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD):
            keyword.append(text)
        else:
            positional.append(text)
        if parameter.default is parameter.empty and not text.startswith("*"):
            required.append(text)

    assert positional[: len(recorded["positional"])] == recorded["positional"]
    assert set(recorded["keyword"]) <= set(keyword)
    assert set(required) <= set(recorded["positional"] + recorded["keyword"])


def test_every_column_role_is_still_taken(write):
    write(
        "size;who;rep;session;state;took;other_us;lo;hi;sd;off;junk\n"
        "1;a;0;x;ok;2,5;7;2;3;0,1;0;p\n"
        "1;b;0;x;ok;0,5;7;0,5;0,5;0,1;0;q\n"
    )
    roles = {
        "impl": "who",
        "dims": ["size"],
        "values": ["took"],
        "trial": "rep",
        "run": "session",
        "status": "state",
        "low": "lo",
        "high": "hi",
        "std": "sd",
        "error": "off",
        "ignore": ["junk", "other_us"],
        "unit": "ms",
        "better": "lower",
        "decimal": ",",
    }

    comparison = kp.compare(kp.read("results.csv", **roles), baseline="a", candidate="b")

    assert comparison.dims == ("size",)
    assert comparison.geomean == pytest.approx(5)
    assert comparison.interval == pytest.approx((4, 6))


def test_bad_input_raises_a_value_error():
    assert issubclass(kp.InputError, ValueError)
    with pytest.raises(kp.InputError):
        kp.read("absent.csv")


# The data classes


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("results", "Results"),
        ("comparison", "Comparison"),
        ("profiles", "Breakdown"),
        ("masks", "MaskUsage"),
    ],
)
def test_data_is_of_its_public_class_and_immutable(request, name, kind):
    data = request.getfixturevalue(name)

    assert isinstance(data, getattr(kp, kind))
    assert isinstance(data.where(), getattr(kp, kind))
    assert isinstance(data.notes, tuple)
    with pytest.raises(AttributeError):
        data.dims = ()


def test_results_have_their_attributes(results):
    time = results.metrics[0]

    assert results.dims == ("dtype", "N")
    assert results.impls == ("base", "new")
    assert results.values("N") == [1, 2, 3, 4]
    assert results.values("impl") == ["base", "new"]
    assert time.name == "time"
    assert time.unit == "µs"
    assert time.higher_is_better is False
    assert_plain_notes(results.notes)


def test_a_selection_is_a_value_a_list_or_a_predicate(results):
    assert results.where(N=2).values("N") == [2]
    assert results.where(N=[1, 3]).values("N") == [1, 3]
    assert results.where(N=lambda size: size > 2).values("N") == [3, 4]
    assert results.where(impl="new").impls == ("new",)


@pytest.mark.parametrize(("keep", "time"), [("best", 5), ("worst", 9)])
def test_reduce_removes_a_dimension(write, keep, time):
    results = kp.read(write("N,depth,impl,time_us\n1,2,mine,9\n1,4,mine,5\n"))

    reduced = results.reduce("depth", keep=keep, metric="time")

    assert reduced.dims == ("N",)
    assert reduced.to_frame()["value"].tolist() == [time]


def test_a_frame_keeps_its_columns(results):
    expected = {
        "dtype": "f16",
        "N": 1,
        "impl": "base",
        "run": "",
        "trial": 0,
        "metric": "time",
        "unit": "µs",
        "better": "lower",
        "value": 20,
        "low": 10,
        "high": 40,
        "tolerance": 0.1,
        "status": "ok",
    }

    frame = results.to_frame()

    assert [name for name in frame.columns if name in expected] == list(expected)
    assert frame[list(expected)].iloc[0].to_dict() == expected


def test_a_frame_reads_back(results):
    again = kp.Results.from_frame(results.to_frame())

    comparison = kp.compare(again, baseline="base", candidate="new")

    assert [case.speedup for case in comparison.cases] == pytest.approx([2, 8, 0.25])


def test_a_comparison_has_its_attributes(comparison):
    assert comparison.baseline == "base"
    assert comparison.candidate == "new"
    assert comparison.metric.name == "time"
    assert comparison.metric.unit == "µs"
    assert comparison.metric.higher_is_better is False
    assert isinstance(comparison.headline, str)
    assert comparison.geomean == pytest.approx(4 ** (1 / 3))
    assert comparison.interval == pytest.approx((0.5 ** (1 / 3), 18 ** (1 / 3)))
    assert comparison.counts == {"faster": 1, "slower": 1, "same": 0, "inconclusive": 1}
    assert comparison.best.shape == {"dtype": "f16", "N": 2}
    assert comparison.worst.shape == {"dtype": "f32", "N": 1}
    assert comparison.dims == ("dtype", "N")
    assert comparison.values("dtype") == ["f16", "f32"]
    assert comparison.where(dtype="f16").geomean == pytest.approx(4)
    assert_plain_notes(comparison.notes)


def test_a_case_has_its_attributes(comparison):
    case = comparison.cases[1]

    assert isinstance(case.shape, Mapping)
    assert case.shape == {"dtype": "f16", "N": 2}
    assert case.speedup == pytest.approx(8)
    assert case.low == pytest.approx(4)
    assert case.high == pytest.approx(9)
    assert case.reason == ""


def test_verdicts_behave_as_plain_strings(comparison):
    verdict = comparison.best.verdict

    assert [case.verdict for case in comparison.cases] == ["inconclusive", "faster", "slower"]
    assert [case.verdict for case in comparison.unmatched] == ["missing", "failed", "wrong"]
    assert [case.verdict for case in comparison.regressions] == ["failed", "wrong", "slower"]
    assert isinstance(verdict, str)
    assert str(verdict) == "faster"
    assert f"{verdict}" == "faster"
    assert json.dumps(verdict) == '"faster"'
    assert verdict in {"faster"}


def test_an_unmatched_case_has_a_reason_and_no_figures(comparison):
    case = comparison.unmatched[0]

    assert case.shape == {"dtype": "f32", "N": 2}
    assert case.speedup == pytest.approx(float("nan"), nan_ok=True)
    assert case.low is None
    assert case.high is None
    assert isinstance(case.reason, str)
    assert "base" in case.reason


def test_a_breakdown_has_its_attributes(profiles):
    profile = profiles.profiles[0]

    assert profiles.dims == ("batch",)
    assert profiles.values("batch") == [1, 2]
    assert profiles.where(batch=2).profiles[0].total_us == 70
    assert profile.label == "trace_1"
    assert isinstance(profile.shape, Mapping)
    assert profile.shape == {"batch": 1}
    assert profile.total_us == 40


def test_kernels_and_copies_are_named_tuples(profiles):
    profile = profiles.profiles[0]
    kernel = profile.kernels[0]

    name, calls, time_us = kernel

    assert (name, calls, time_us) == (MAIN, 2, 30)
    assert (kernel.name, kernel.calls, kernel.time_us) == (MAIN, 2, 30)
    assert profile.kernels == ((MAIN, 2, 30), (COMBINE, 1, 10))
    assert profile.copies == (("Memcpy DtoH", 1, 7),)
    assert profile.copies[0].time_us == 7


def test_steps_are_named_tuples(profiles):
    step = profiles.profiles[0].steps[0]
    expected = (3, 40, ((MAIN, 2, 30), (COMBINE, 1, 10)))

    number, total_us, kernels = step

    assert (number, total_us, kernels) == expected
    assert (step.number, step.total_us, step.kernels) == expected


def test_kernels_are_grouped_by_regex(profiles):
    grouped = profiles.group(attention="main")

    assert grouped.profiles[0].kernels == (("attention", 2, 30), (COMBINE, 1, 10))
    assert_plain_notes(grouped.notes)


def test_profiles_are_labelled_by_keyword(write):
    profiles = kp.read_profiles(before=write(trace(15), "trace.json"))

    assert profiles.profiles[0].label == "before"


def test_parts_make_a_breakdown_with_a_remainder(write):
    results = kp.read(write("N,main_us,tail_us,whole_us\n1,6,3,10\n"))

    profile = kp.parts(results, "main", "tail", total="whole").profiles[0]

    assert profile.total_us == 10
    assert [kernel.time_us for kernel in profile.kernels] == [6, 3, 1]


def test_mask_usage_has_its_attributes(masks):
    case = masks.cases[0]

    assert masks.dims == ("op", "N")
    assert masks.values("op") == ["load", "store"]
    assert masks.usage == pytest.approx(9 / 20)
    assert masks.where(op="load").usage == pytest.approx(0.8)
    assert [pooled.total for pooled in masks.pool("N").cases] == [10, 10]
    assert isinstance(case.shape, Mapping)
    assert case.shape == {"op": "load", "N": 1}
    assert case.true == 2
    assert case.total == 4
    assert case.usage == 0.5
    assert case.always_true is False
    assert masks.cases[1].always_true is True


# Commands


@pytest.mark.parametrize("command", SURFACE["commands"])
def test_a_command_keeps_its_flags(cli, command):
    recorded = SURFACE["commands"][command]

    done = cli(command, "--help")

    switches = re.findall(r"^  (?:-\w, )?(--[\w-]+)(?:  |$)", done.out, re.MULTILINE)
    with_a_value = re.findall(r"^  (?:-\w, )?(--[\w-]+) \S", done.out, re.MULTILINE)
    assert done.status == 0
    assert set(recorded["switches"]) <= set(switches)
    assert set(recorded["with_a_value"]) <= set(with_a_value)
    assert cli(command, "-h").out == done.out
    assert f"\n  {command} " in cli("--help").out


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("-h", 0),
        ("--version", 0),
        ("compare results.csv", 0),
        ("compare results.csv --where dtype=f16 --fail-on-regression", 0),
        ("compare results.csv --fail-on-regression", 1),
        ("compare results.csv --baseline absent", 2),
        ("compare results.csv --no-such-flag", 2),
        ("compare absent.csv", 2),
        ("breakdown trace.json", 0),
        ("breakdown absent.json", 2),
        ("accuracy errors.csv --tolerance 1", 0),
        ("accuracy errors.csv", 1),
        ("accuracy absent.csv", 2),
        ("masks masks.csv", 0),
        ("masks absent.csv", 2),
        ("inspect results.csv", 0),
        ("inspect absent.csv", 2),
        ("new fresh results.csv", 0),
        ("new fresh absent.csv", 2),
        ("build absent", 2),
        ("report absent", 2),
        ("no-such-command", 2),
    ],
)
def test_exit_status(cli, write, command, status):
    write(RESULTS, "results.csv")
    write(ERRORS, "errors.csv")
    write(MASKS, "masks.csv")
    write(trace(15), "trace.json")

    assert cli(*command.split()).status == status


def test_a_failed_check_exits_with_1(cli, experiment):
    (experiment / "figures/speedup.png").unlink()

    assert cli("build", experiment, "--check").status == 1


def test_an_interruption_exits_with_130(cli, write):
    write("raise KeyboardInterrupt\n", "exp/plot.py")

    assert cli("build", "exp").status == 130


# JSON


def test_the_json_of_compare(cli, write):
    unclear = {
        "shape": {"dtype": "f16", "N": 1},
        "speedup": 2.0,
        "low": 1.0,
        "high": 4.0,
        "verdict": "inconclusive",
        "baseline": 20.0,
        "candidate": 10.0,
    }
    faster = {
        "shape": {"dtype": "f16", "N": 2},
        "speedup": 8.0,
        "low": 4.0,
        "high": 9.0,
        "verdict": "faster",
        "baseline": 80.0,
        "candidate": 10.0,
    }
    slower = {
        "shape": {"dtype": "f32", "N": 1},
        "speedup": 0.25,
        "low": 0.125,
        "high": 0.5,
        "verdict": "slower",
        "baseline": 10.0,
        "candidate": 40.0,
    }
    f16 = {
        "dimension": "dtype",
        "value": "f16",
        "geomean": 4.0,
        "low": 2.0,
        "high": 6.0,
        "best": faster,
        "worst": unclear,
        "counts": {"faster": 1, "slower": 0, "same": 0, "inconclusive": 1},
    }
    expected = {
        "headline": str,
        "baseline": "base",
        "candidate": "new",
        "metric": {"name": "time", "unit": "µs", "higher_is_better": False},
        "geomean": 4 ** (1 / 3),
        "low": 0.5 ** (1 / 3),
        "high": 18 ** (1 / 3),
        "best": faster,
        "worst": slower,
        "counts": {"faster": 1, "slower": 1, "same": 0, "inconclusive": 1},
        "regressions": 3,
        "groups": [f16, {"dimension": "dtype", "value": "f32", "geomean": 0.25}],
        "cases": [unclear, faster, slower],
        "unmatched": [
            {"shape": {"dtype": "f32", "N": 2}, "verdict": "missing", "reason": str},
            {"shape": {"dtype": "f32", "N": 3}, "verdict": "failed", "reason": str},
            {"shape": {"dtype": "f32", "N": 4}, "verdict": "wrong", "reason": str},
        ],
        "notes": list,
    }

    answer = cli("compare", write(RESULTS), "--json").json

    assert_holds(answer, expected)
    assert_plain_notes(answer["notes"])


def test_the_json_of_two_files_names_each_implementation_and_has_nulls(cli, write):
    write("N,a_us,b_us\n1,20,80\n", "before.csv")
    write("N,a_us,b_us\n1,10,10\n", "after.csv")
    expected = {
        "baseline": "old",
        "candidate": "new",
        "geomean": 4.0,
        "low": None,
        "high": None,
        "cases": [
            {"shape": {"impl": "a", "N": 1}, "speedup": 2.0, "low": None, "high": None},
            {"shape": {"impl": "b", "N": 1}, "speedup": 8.0, "low": None, "high": None},
        ],
        "groups": [
            {"dimension": "impl", "value": "a", "geomean": 2.0},
            {"dimension": "impl", "value": "b", "geomean": 8.0},
        ],
    }

    answer = cli("compare", "old=before.csv", "new=after.csv", "--json").json

    assert_holds(answer, expected)


def test_the_json_of_breakdown(cli, write):
    write(trace(30), "before.json")
    write(trace(15), "after.json")
    main = {"name": "attention", "calls": 2, "time_us": 30.0}
    combine = {"name": COMBINE, "calls": 1, "time_us": 10.0}
    after = {
        "label": "after",
        "shape": {},
        "total_us": 40.0,
        "kernels": [
            main | {"short_name": "attention", "share": 0.75, "speedup": 2.0},
            combine | {"short_name": "combine", "share": 0.25, "speedup": 1.0},
        ],
        "copies": [{"name": "Memcpy DtoH", "calls": 1, "time_us": 7.0}],
        "steps": [{"step": 3, "total_us": 40.0, "kernels": [main, combine]}],
    }
    expected = {
        "headline": str,
        "profiles": [{"label": "before", "total_us": 70.0}, after],
        "ungrouped": [COMBINE],
        "notes": list,
    }

    done = cli("breakdown", "before.json", "after.json", "--group", "attention=main", "--json")

    assert_holds(done.json, expected)
    assert_plain_notes(done.json["notes"])


def test_the_json_of_accuracy(cli, write):
    expected = {
        "headline": str,
        "passed": False,
        "cases": [
            {"shape": {"N": 1}, "impl": "base", "error": 0.01, "tolerance": 0.1, "passed": True},
            {"shape": {"N": 1}, "impl": "new", "error": 0.5, "tolerance": 0.1, "passed": False},
        ],
        "notes": list,
    }

    answer = cli("accuracy", write(ERRORS), "--json").json

    assert_holds(answer, expected)


def test_the_json_of_masks(cli, write):
    expected = {
        "headline": str,
        "true": 9,
        "total": 20,
        "usage": 0.45,
        "ops": {
            "load": {"true": 8, "total": 10, "usage": 0.8},
            "store": {"true": 1, "total": 10, "usage": 0.1},
        },
        "cases": [
            {"shape": {"op": "load", "N": 1}, "true": 2, "total": 4, "usage": 0.5},
            {"shape": {"op": "load", "N": 2}, "usage": 1.0, "always_true": True},
            {"shape": {"op": "store", "N": 1}, "usage": 0.1, "always_true": False},
        ],
        "notes": list,
    }

    answer = cli("masks", write(MASKS), "--json").json

    assert_holds(answer, expected)


# An experiment folder as the release wrote it


def test_stored_data_reads_to_its_known_values(experiment):
    results = kp.read(experiment / "data/results.csv")

    frame = results.to_frame()
    medians = frame.groupby(["batch", "N", "impl"])["value"].median()
    comparison = kp.compare(results, baseline="base", candidate="new")

    assert len(frame) == 40
    assert medians.tolist() == [10, 10, 40, 20, 20, 25, 160, 40]
    assert [case.speedup for case in comparison.cases] == pytest.approx([1, 2, 0.8, 4])
    assert [case.verdict for case in comparison.cases] == ["same", "faster", "slower", "faster"]


def test_a_stored_experiment_builds_to_the_same_numbers(cli, experiment):
    speedup = r"\d+\.\d+×"
    stored = re.findall(speedup, (experiment / "README.md").read_text())

    assert cli("build", experiment, "--force", "--jobs", "1").status == 0

    readme = (experiment / "README.md").read_text()
    assert set(stored) <= set(re.findall(speedup, readme))
    assert "1.58 to 1.60" in readme
    assert "Made-up GPU" in readme
    for name in ("speedup", "runtime"):
        assert f"(figures/{name}.png)" in readme
        with Image.open(experiment / f"figures/{name}.png") as picture:
            picture.verify()
    assert cli("build", experiment, "--check").status == 0
    assert "1.59×" in cli("report", experiment).out


def test_a_build_keeps_what_the_author_wrote(cli, experiment):
    stored = (experiment / "README.md").read_text()
    opening = stored.partition("<!-- kernelplots:gallery -->")[0]
    closing = stored.partition("<!-- /kernelplots:gallery -->")[2]

    assert cli("build", experiment, "--force", "--jobs", "1").status == 0

    readme = (experiment / "README.md").read_text()
    assert readme.startswith(opening)
    assert readme.endswith(closing)
    assert readme.count("(figures/speedup.png)") == 1
    for name in ("plot.py", "data/results.csv", "data/results.meta.json"):
        stored = RELEASE / "experiment" / name.replace("plot.py", "plot.py.txt")
        assert (experiment / name).read_bytes() == stored.read_bytes()


def test_a_stored_script_builds_its_own_folder(experiment):
    (experiment / "figures/speedup.png").unlink()

    subprocess.run([sys.executable, experiment / "plot.py", "--jobs", "1"], check=True)

    assert (experiment / "figures/speedup.png").exists()


def test_a_stored_manifest_still_tells_which_pictures_a_build_drew(cli, experiment):
    script = experiment / "plot.py"
    without_runtime = script.read_text().partition("@kp.figure(RESULTS)\ndef runtime")[0]
    script.write_text(without_runtime)

    assert cli("build", experiment, "--jobs", "1").status == 0

    assert not (experiment / "figures/runtime.png").exists()
    assert (experiment / "figures/speedup.png").exists()
