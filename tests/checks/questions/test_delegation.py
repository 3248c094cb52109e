"""Who answers, on a board and a host on paper. The host is always right, and fidelity is taken as shown."""

import json

import pytest

from edgectx.checks.questions import check, delegation, prober
from edgectx.checks.questions.answerer import Answerer
from edgectx.checks.questions.kinds import HOST_QUESTION, QUESTION, QUESTION_CONTROL
from edgectx.core.samples import Unmeasured
from edgectx.options import LimitOptions, Options
from edgectx.report.sentence import sentence
from edgectx.run.reporter import ProgressReporter
from edgectx.run.request import make_request
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.workflows.rescore import rescore
from tests.support.simulated import MIB, Simulated, peak_bytes, prefills, seconds

TASK = "niah_single_1"
RUN = {"checks": TASK, "lengths": "1k,2k", "samples": 8, "answer_on": "host"}
GATE = {"checks": TASK, "require": "1k", "board": "local", "max_ttft": "none", "answer_on": "host"}


@pytest.fixture(autouse=True)
def host(monkeypatch):
    """Gives a list, whose first entry may replace the host's answer."""
    replacing = []

    def ask(self, item, prompt, length, keep_alive):
        said = next((each(item, length) for each in replacing), None)
        if isinstance(said, Unmeasured):
            return said
        tokens = self._inputs.template.tokenizer.encode(said or ", ".join(item.key["expected"]["answers"]))
        places = [(token, [(token, 0.0)]) for token in (*tokens, 4)]
        return {"tokens": tokens, "ended_at": len(tokens), "places": places, "host_evaluated": len(prompt)}

    def note(*given, real=prober._delegation_note):
        return real(*given) | {"unused": None}

    monkeypatch.setattr(Answerer, "ask", ask)
    monkeypatch.setattr(Simulated, "keep_alive", None, raising=False)
    monkeypatch.setattr(prober, "_delegation_note", note)
    monkeypatch.setattr(check.QuestionCheck, "relies_on", lambda *_: ())
    for module in (check, delegation):
        monkeypatch.setattr(module, "shows_fidelity", lambda row: row.ttft_s is not None)
    return replacing


def asked(board, kind=QUESTION):
    return [sample.target.length for sample in board.samples if sample.kind is kind]


def test_a_sound_board_repeats_a_few_and_the_verdict_names_the_host(tiny):
    result = (board := Simulated()).measure(tiny, **RUN)
    assert (asked(board, QUESTION_CONTROL), asked(board)) == ([512], [1024, 2048])
    assert [(row.scores[TASK], row.exams[TASK]["asked"]) for row in result.lengths] == [(1.0, 8)] * 2
    assert result.cost.host_prefill_tokens > 7 * (512 + 1024 + 2048) * 0.8
    assert "tasks answered on host" in sentence(result)


def test_a_gate_repeats_three_and_the_seed_chooses_them(tiny):
    chosen = []
    for seed in (0, 1):
        (board := Simulated()).measure(tiny, **GATE, seed=seed)
        chosen.append({sample.target for sample in board.samples if sample.kind is QUESTION})
    assert (len(chosen[0]), len(chosen[1]), chosen[0] == chosen[1]) == (3, 3, False)


@pytest.mark.planted("with --answer-on, a board that loses what the host still finds")
def test_a_board_that_is_wrong_at_one_length_answers_every_length_itself(tiny):
    result = (board := Simulated(task=2000)).measure(tiny, **RUN, no_refine=True)
    assert (result.verdict.max_context, result.verdict.limited_by) == (1024, [TASK])
    assert (sorted(asked(board)), len(asked(board, QUESTION_CONTROL))) == ([1024] * 8 + [2048] * 8, 8)
    assert [row.get("answered_by") for row in result.lengths] == ["board", "board"]


@pytest.mark.planted("with --answer-on, repeats that fall on questions which both machines get wrong")
def test_the_board_repeats_what_the_host_got_right(tiny, host):
    host.append(lambda item, length: "I forget" if length == 1024 and item.id != "5" else None)
    result = Simulated(task=1000).measure(tiny, **RUN | {"lengths": "1k"}, no_refine=True, min_task_ratio=0.1)
    assert (result.exit_code, result.lengths[0].scores) == (1, {TASK: 0.0})


@pytest.mark.planted("with --answer-on, a board that dies on every second question")
def test_a_repeat_that_dies_once_sends_its_length_back(tiny):
    calls = []

    def every_second(item, length):
        calls.append(length)
        return {"death": "killed", "detail": "killed"} if length == 2048 and calls.count(2048) % 2 else None

    result = Simulated(answers=every_second).measure(tiny, **RUN, no_refine=True)
    assert (result.verdict.max_context, result.verdict.limited_by) == (1024, ["crash"])
    assert result.lengths[0].get("answered_by") == "host"


@pytest.mark.planted("with --answer-on, memory that would pass its limit only after many questions")
def test_memory_that_grows_with_the_repeats_is_measured_over_all_the_questions(tiny):
    flags = GATE | {"max_memory": peak_bytes(1024, 0) + 50 * MIB}
    assert Simulated().measure(tiny, **flags).lengths[0].get("answered_by") == "host"
    assert Simulated(leak_bytes=5 * MIB).measure(tiny, **flags).verdict.limited_by == ["memory"]


@pytest.mark.planted("with --answer-on, a run of one repeat is rescored under a memory limit")
def test_one_repeat_supports_no_memory_limit_afterwards(tiny, tmp_path):
    flags, limit = RUN | {"lengths": "1k", "no_refine": True}, peak_bytes(1024, 0) + 50 * MIB
    board = Simulated(leak_bytes=10 * MIB)
    assert board.measure(tiny, **flags, max_memory=limit).verdict.limited_by == ["memory"]
    board.measure(tiny, **flags, export=(file := tmp_path / "run.json"))
    assert rescore(str(file), LimitOptions(max_memory=limit), None).exit_code == 3
    assert rescore(str(file), LimitOptions(max_ttft="1m"), None).exit_code == 0


@pytest.mark.planted("with --answer-on, one long document that kills the board")
def test_the_longest_question_is_always_repeated(tiny, tmp_path):
    rows = [
        {
            "input": "Who?",
            "context": f"{n} Ann came. " * (60 if n == 13 else 5),
            "answers": ["Ann"],
            "length": 2,
        }
        for n in range(20)
    ]
    (tmp_path / "hotpotqa.jsonl").write_text("\n".join(map(json.dumps, rows)))
    flags = RUN | {"checks": "longbench/hotpotqa", "data": str(tmp_path), "samples": 20, "lengths": "1k"}
    board = Simulated(
        answers=lambda item, _: {"death": "oom", "detail": "oom"} if "13 Ann" in item.message else None
    )
    assert board.measure(tiny, **flags, no_refine=True).verdict.limited_by == ["oom"]


@pytest.mark.planted("with --answer-on, a board that is wrong in one language alone")
def test_a_case_in_each_language_is_repeated(tiny, host, tmp_path):
    questions = [*(f"How much is in tank {n}?" for n in range(15)), "水箱有多少水"]
    cases = ({"question": each, "passages": ["120"], "keywords": ["120"]} for each in questions)
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    host.append(lambda *_: "120")
    board = Simulated(answers=lambda item, _: "7" if "水箱" in item.message else "120")
    flags = GATE | {"checks": "none", "cases": str(tmp_path / "cases.jsonl"), "judge": "rules"}
    assert "in Chinese" in board.measure(tiny, **flags).lengths[0].reasons["cases"]


def test_what_the_host_cannot_answer_goes_to_the_board(tiny, host):
    host.append(lambda item, length: Unmeasured("it has no room") if length == 2048 else None)
    result = (board := Simulated()).measure(tiny, **RUN)
    assert (result.exit_code, asked(board)) == (0, [1024] + [2048] * 8)
    assert f"{TASK} at 2048: 8 of the questions were left to the board, since it has no room." in result.notes


def test_a_length_that_the_search_comes_to_is_timed_before_the_host_answers_for_it(tiny, host):
    host.append(lambda item, length: "I forget" if length >= 1700 else None)
    result = (board := Simulated(task=1700)).measure(tiny, **RUN)
    assert (result.verdict.max_context, result.verdict.limited_by) == (1536, [TASK])
    assert (asked(board), prefills(board)) == ([1024, 2048, 1536, 1792], [2048, 1536, 1792])


def test_a_marginal_gate_s_further_rounds_go_to_the_host_too(tiny, host):
    def misses(item, length):
        return "I forget" if length == 1024 and int(item.id) < 3 else None

    host.append(misses)
    result = (board := Simulated(answers=misses)).measure(tiny, **GATE, samples=20)
    assert (result.exit_code, len(asked(board)), len(asked(board, HOST_QUESTION))) == (0, 3, 60)


def test_a_budget_counts_the_board_s_time_alone(tiny):
    result = Simulated().measure(tiny, **RUN, budget=3 * seconds(2048))
    assert (result.exit_code, [row.exams[TASK]["asked"] for row in result.lengths]) == (0, [8, 8])
    assert Simulated().measure(tiny, **RUN, budget=1).exit_code == 3


def test_a_stopped_run_resumes_to_the_same_result(tiny, tmp_path):
    whole = (board := Simulated()).measure(tiny, **RUN)
    for step in board.asked[-3:]:
        where = {"run_id": step, "store_path": tmp_path / "runs.sqlite"}
        with pytest.raises(KeyboardInterrupt):
            Simulated(stop_at=step).measure(tiny, **RUN, **where)
        (resumed := Simulated()).length = board.samples[int(step)].allocated
        assert resumed.measure(tiny, **RUN, **where).lengths == whole.lengths
        assert resumed.asked[0] == step


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"answer_on": "host"}, "--answer-on needs a task in --checks, or --cases"),
        ({"answer_on": "hots", "checks": TASK}, "--answer-on: there is no board profile"),
        ({"answer_on": "http://127.0.0.1:9/v1", "checks": TASK}, "the answers need the agent"),
    ],
)
def test_a_machine_that_could_not_answer_is_refused_at_once(tiny, flags, message):
    with pytest.raises(InputError, match=message):
        make_request(Options(model=tiny, **flags))


@pytest.mark.parametrize(("count", "mentions"), [(10, 0), (100, 1)])
def test_a_forecast_of_over_half_an_hour_mentions_the_flag_once(count, mentions):
    class Listening(Progress):
        note = (said := []).append

    reporter = ProgressReporter(Listening(), [(0, 4096)] * count)
    reporter.timed(4096, 60.0)
    reporter._work, reporter._whole = {"a prefill": (0, 4096)}, [(0, 4096)]
    for _ in range(2):
        reporter._tell("")
    assert sum("--answer-on host" in each for each in Listening.said) == mentions
