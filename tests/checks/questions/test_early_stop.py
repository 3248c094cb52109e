"""A gate that stops early must end as it would have with every answer."""

import itertools
import json
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgectx import measure
from edgectx.checks.questions.kinds import QUESTION
from edgectx.options import GateOptions, LimitOptions
from edgectx.run.request import make_request
from edgectx.run.session import Cancelled, execute
from edgectx.search.points import TrendPoint
from edgectx.search.trends import arrange
from edgectx.store.records import export_run
from edgectx.store.store import Store
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.workflows.compare import compare_runs
from edgectx.workflows.leaderboard.entries import from_result
from edgectx.workflows.rescore import rescore
from tests.support.simulated import Simulated
from tests.support.standin import StandIn

GATE = {"require": "1k", "board": "local", "max_ttft": "none"}
TASK = GATE | {"checks": "niah_single_1", "samples": 8, "min_task_ratio": 0.6}


def count(board):
    return sum(sample.kind is QUESTION for sample in board.samples)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Thirty in English, and then two in Chinese."""
    english = [{"question": f"How much is in tank {n}?", "passages": ["It holds 120."]} for n in range(30)]
    chinese = [{"question": f"{n}号水箱有多少水", "passages": ["有120升。"]} for n in range(2)]
    lines = [
        json.dumps(case | {"id": str(n), "keywords": ["120"]}) for n, case in enumerate(english + chinese)
    ]
    folder = tmp_path_factory.mktemp("cases")
    for name, chosen in (("english", lines[:30]), ("both", lines)):
        (folder / f"{name}.jsonl").write_text("\n".join(chosen))
    return lambda name: GATE | {"checks": "none", "cases": str(folder / f"{name}.jsonl"), "judge": "rules"}


def missing(numbers):
    return Simulated(answers=lambda item, _: "7" if int(item.id) in numbers else "120")


def exported_later(board, model, path, /, **flags):
    """As `edgectx export` would write a gate that had no --export."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("edgectx.options.GateOptions.export", property(lambda _: None, lambda *_: None))
        return board.measure(model, run_id="early", export=path, **flags)


@settings(max_examples=10)
@given(misses=st.sets(st.integers(0, 23), min_size=2, max_size=14))
def test_a_task_s_outcome_is_that_of_asking_everything(tiny, tmp_path_factory, misses):
    def board():
        return Simulated(
            answers=lambda item, at: "no idea" if at == 1024 and int(item.id) in misses else None
        )

    whole = (one := board()).measure(tiny, **TASK, export=tmp_path_factory.mktemp("whole") / "run.json")
    early = (other := board()).measure(tiny, **TASK)
    assert (early.exit_code, early.verdict.limited_by) == (whole.exit_code, whole.verdict.limited_by)
    assert count(other) <= count(one)


@pytest.mark.parametrize(("misses", "asked", "code"), [((), 24, 0), (range(7), 7, 1), (range(6), 30, 0)])
def test_it_stops_at_the_answer_that_settles_it(tiny, cases, misses, asked, code):
    result = (board := missing(misses)).measure(tiny, **cases("english"))
    assert (result.exit_code, count(board), "cases" in result.verdict.unchecked) == (code, asked, False)
    assert any("the gate stopped after" in note for note in result.notes) == (asked < 30)
    assert not code or "even with full marks for the 23 questions left" in result.lengths[0].reasons["cases"]


@pytest.mark.planted("a gate that stops before the only cases in a language, which fail")
def test_a_language_that_is_still_open_keeps_the_gate_asking(tiny, cases):
    result = (board := missing([30])).measure(tiny, **cases("both"))
    assert (result.exit_code, count(board)) == (1, 31)
    assert "in Chinese" in result.lengths[0].reasons["cases"]


@pytest.mark.planted("a gate that stops before the question that breaks its memory limit")
def test_under_a_memory_limit_a_passing_gate_asks_everything(tiny, cases):
    (board := missing(())).leak_bytes = 2**22
    assert board.measure(tiny, **cases("english"), max_memory="640MiB").verdict.limited_by == ["memory"]


def test_an_export_and_a_baseline_get_whole_scores(tiny, cases, tmp_path):
    (first := missing(())).measure(tiny, **cases("english"), export=tmp_path / "base.json")
    (second := missing(range(10))).measure(tiny, **cases("english"), baseline=tmp_path / "base.json")
    assert (count(first), count(second)) == (30, 30)


@pytest.mark.planted("a gate that stopped early, held to a higher floor or taken as a baseline")
def test_what_was_not_asked_supports_no_other_verdict(tiny, cases, tmp_path):
    exported_later(board := missing(()), tiny, tmp_path / "early.json", **cases("english"))
    assert count(board) == 24
    assert rescore(str(tmp_path / "early.json"), LimitOptions(min_case_pass=0.95), None).exit_code == 3
    options = GateOptions(model=tiny, **cases("english"), baseline=tmp_path / "early.json")
    with pytest.raises(InputError, match="its scores are not whole"):
        execute(make_request(options), Progress())


def test_a_gate_that_had_no_name_is_resumed_by_its_id(tiny, cases, write_profile, monkeypatch):
    def stop_at_the_second_length(store, run_id, position, sample, add=Store.add_sample):
        add(store, run_id, position, sample)
        if sample.kind is QUESTION and sample.target.length == 768:
            raise KeyboardInterrupt

    with closing(StandIn(tiny, window=10**6)) as server:
        usual = server.faults.answer
        server.faults.answer = lambda text, cue="": "120" if "in tank" in text else usual(text, cue)
        board = write_profile(f'address = "{server.url}"\n[server]\nurl = "{server.url}"\ncounts = "trust"\n')
        flags = cases("english") | {"board": board, "require": "768", "lengths": "512", "max_cases": 15}
        with monkeypatch.context() as patch:
            patch.setattr(Store, "add_sample", stop_at_the_second_length)
            with pytest.raises(Cancelled) as stopped:
                measure(GateOptions(model=tiny, **flags))
        result = measure(GateOptions(model=tiny, **flags, run_id=stopped.value.result.run_id))
    assert (result.exit_code, [row.exams["cases"]["asked"] for row in result.lengths]) == (0, [12, 12])


@pytest.mark.planted("the score of a gate that stopped before its misses shows as a gain")
def test_a_partial_score_is_in_no_trend_comparison_or_average(tiny, tmp_path):
    flags = TASK | {"samples": 30, "min_task_ratio": 0.3}
    files, turns = [tmp_path / "whole.json", tmp_path / "early.json"], itertools.count()
    board = Simulated(answers=lambda item, at: "no idea" if at == 1024 and next(turns) % 30 >= 24 else None)
    whole = board.measure(tiny, run_id="whole", **flags, export=files[0])
    early = exported_later(board, tiny, files[1], **flags)
    assert [each.lengths[0].scores["niah_single_1"] for each in (whole, early)] == [0.8, 1]
    assert arrange(map(TrendPoint.of, (whole, early)), None)[0].steps == []
    # Nor do many such gates hide a step between the whole scores around them.
    better = Simulated().measure(tiny, run_id="better", **flags, export=tmp_path / "better.json")
    steps = arrange(map(TrendPoint.of, (better, *[early] * 5, whole, early)), None)[0].steps
    assert [(step.run_id, step.change.worse) for step in steps] == [("whole", True)]
    comparison = compare_runs(list(map(str, files)))
    assert "niah_single_1" not in [each["name"] for each in comparison["runs"][1]["differences"]]
    assert comparison["lengths"][0]["shown"]["b"]["niah_single_1"] == "1.00 (partial)"
    assert [bool(each.benchmarks["niah_single_1"]["averages"]) for each in (whole, early)] == [True, False]


def test_a_leaderboard_takes_no_ratings_from_a_gate_that_stopped(tiny, cases, tmp_path):
    flags = cases("english")
    lines = (
        json.loads(line) | {"ability": "integration"}
        for line in Path(flags["cases"]).read_text().splitlines()
    )
    (file := tmp_path / "rated.jsonl").write_text("\n".join(map(json.dumps, lines)))
    results = [missing(misses).measure(tiny, **flags | {"cases": file}) for misses in (range(6), ())]
    assert [list(from_result(result).rated) for result in results] == [[1024], []]


def test_a_gate_that_stopped_is_not_exported_over_a_baseline(tiny, cases, tmp_path):
    for _ in range(2):
        exported_later(missing(()), tiny, early := tmp_path / "early.json", **cases("english"))
    missing(()).measure(tiny, **cases("english"), export=(baseline := tmp_path / "base.json"))
    before = baseline.read_bytes()
    with pytest.raises(InputError, match="stopped before its last question"):
        export_run(str(early), baseline)
    assert baseline.read_bytes() == before
