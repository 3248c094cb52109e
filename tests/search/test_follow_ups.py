"""Tasks as checks, on a board on paper. The questions, the grading and the search are the real ones."""

import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgectx.checks.questions.kinds import QUESTION, QUESTION_CONTROL
from edgectx.options import LimitOptions
from edgectx.report.comparison import compare
from edgectx.report.sentence import sentence
from edgectx.report.text import render
from edgectx.util.errors import InputError
from edgectx.workflows.rescore import rescore
from tests.support.simulated import NEVER, Simulated, seconds

TASK = "niah_single_1"
RUN = {"checks": TASK, "lengths": "2k,4k", "samples": 4}
GATE = {"checks": TASK, "require": "4k", "board": "local", "max_ttft": "none"}
TIMEOUT = {"death": "timeout", "detail": "no progress"}


def asked(board, kind=QUESTION):
    return [sample.target.length for sample in board.samples if sample.kind is kind]


def wrong_at(length, numbers):
    return lambda item, at: "no idea" if at == length and int(item.id) in numbers else None


@settings(max_examples=12)
@given(task=st.sampled_from([*range(1280, 4097, 256), NEVER]), ttft=st.sampled_from([1500, 3000, 3900, 9000]))
def test_the_verdict_is_the_longest_length_that_passes_both_the_pass_and_the_task(tiny, task, ttft):
    without = Simulated().measure(tiny, **RUN | {"checks": "none", "samples": None}, max_ttft=seconds(ttft))
    result = Simulated(task=task).measure(tiny, **RUN, max_ttft=seconds(ttft))
    assert result.verdict.max_context == min(without.verdict.max_context, task - 256)
    row = next(row for row in result.lengths if row.context == result.verdict.max_context)
    assert (row.cold, row.scores[TASK], result.exit_code) == (True, 1.0, 0)
    assert (result.verdict.limited_by == [TASK]) == (task <= without.verdict.max_context)


def test_no_question_is_asked_at_a_length_that_has_failed(tiny):
    (board := Simulated(oom=4000)).measure(tiny, **RUN, no_refine=True)
    assert (asked(board, QUESTION_CONTROL), asked(board)) == ([1024] * 4, [2048] * 4)


def test_a_task_whose_control_fails_is_unmeasured_and_costs_no_long_prompt(tiny):
    result = (board := Simulated(task=0)).measure(tiny, **RUN)
    assert (result.exit_code, asked(board), result.lengths[0].scores) == (3, [], {TASK: None})
    assert "even at 1024 tokens the model scores 0%" in result.error


def fails_counting(item, _length):
    return "no idea" if item.key["metric"] == "match_words" else None


def test_a_suite_leaves_out_the_tasks_that_the_model_cannot_do_and_names_them(smol):
    flags = {"checks": "ruler", "lengths": "2k", "samples": 1}
    result = Simulated(answers=fails_counting).measure(smol, **flags)
    row, summary = result.lengths[0], result.benchmarks["ruler"]
    assert (result.exit_code, row.scores, row.exams["cwe"]["score"]) == (0, {"ruler": 1.0}, None)
    assert {"cwe", "fwe"} <= result.verdict.unchecked.keys()
    assert (summary["tasks"], summary["measured"] < 12, "by_threshold" in summary) == (13, True, False)
    assert "ruler by task and length" in render(result)

    # Against a floor, the easy tasks alone must not make the mean.
    result = Simulated(answers=fails_counting).measure(smol, **flags, min_task_score=0.9, no_refine=True)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["ruler"])
    assert result.benchmarks["ruler"]["by_threshold"] == {
        "length": None,
        "at_least": False,
        "threshold": 85.6,
    }


def test_a_clear_gate_asks_one_round_and_stops_at_its_first_failure(tiny):
    assert (board := Simulated()).measure(tiny, **GATE).exit_code == 0
    assert asked(board) == [2048] * 22 + [4096] * 22
    result = (board := Simulated(task=2000)).measure(tiny, **GATE)
    assert (result.exit_code, result.verdict.limited_by, asked(board)) == (1, [TASK], [2048] * 7)


@pytest.mark.parametrize(("misses", "code"), [(range(3), 0), (range(0, 60, 5), 1), (range(17, 30), 1)])
def test_a_marginal_gate_asks_more_and_the_observed_score_decides(tiny, tmp_path, misses, code):
    flags = GATE | {"require": "2k", "samples": 20, "export": tmp_path / "run.json"}
    result = (board := Simulated(answers=wrong_at(2048, misses))).measure(tiny, **flags)
    assert (result.exit_code, len(asked(board)) > 20) == (code, True)
    assert len(asked(board, QUESTION_CONTROL)) == len(asked(board))


def test_fault_13_seventeen_of_twenty_is_marginal_and_shows_its_interval(tiny):
    result = Simulated(answers=wrong_at(2048, range(3))).measure(tiny, checks=TASK, lengths="2k", samples=20)
    assert result.lengths[0].marginal == [TASK]
    assert "64% to 95%" in render(result)


def test_fault_1_a_board_that_echoes_the_prompt_scores_nothing(tiny):
    def echo(item, length):
        return item.message.replace(".", " .") + " no idea" if length == 2048 else None

    result = Simulated(answers=echo).measure(tiny, **RUN, no_refine=True)
    assert (result.lengths[0].scores, result.exit_code) == ({TASK: 0.0}, 1)
    assert "in 4 of 4, the answer began with an echo" in render(result)


def test_fault_4_an_answer_cut_off_in_thinking_earns_nothing_and_is_flagged(tiny):
    def think(item, length):
        return f"<think>maybe {item.key['expected']['answers'][0]}" if length == 4096 else None

    result = Simulated(answers=think).measure(tiny, **RUN, no_refine=True)
    assert [row.scores[TASK] for row in result.lengths] == [1.0, 0.0]
    assert "cut off while the model was still thinking" in render(result)


def test_fault_17_a_question_that_hangs_twice_stays_in_the_count_and_fails_the_length(tiny):
    board = Simulated(answers=lambda item, length: TIMEOUT if (length, item.id) == (4096, "3") else None)
    result = board.measure(tiny, **RUN, no_refine=True)
    exam = result.lengths[1].exams[TASK]
    assert (exam["asked"], exam["unscored"], exam["score"]) == (4, 1, 0.75)
    assert (result.verdict.max_context, result.verdict.limited_by) == (2048, ["timeout"])


@pytest.mark.parametrize(("invalid", "wrong", "code"), [(2, 0, 0), (5, 0, 3), (22, 0, 3), (2, 12, 1)])
def test_unscored_answers_decide_nothing_either_way(tiny, invalid, wrong, code):
    def answers(item, length):
        if length == 2048 and int(item.id) < invalid:
            return {"text": item.key["expected"]["answers"][0], "ended_at": 1, "invalid": "its head was cut"}
        return wrong_at(2048, range(invalid, invalid + wrong))(item, length)

    result = Simulated(answers=answers).measure(tiny, checks=TASK, lengths="2k", no_refine=True)
    assert (result.exit_code, result.lengths[0].exams[TASK]["unscored"]) == (code, invalid)


def test_a_budget_is_kept_and_spread_over_the_lengths_and_says_what_it_left_out(tiny):
    budget = 14.5 * sum(map(seconds, (1024, 2048, 4096)))
    result = (board := Simulated()).measure(tiny, checks=TASK, lengths="2k,4k", budget=budget)
    spent = sum(sample.data["conditions"]["elapsed_s"] for sample in board.samples if sample.follow_up)
    counts = [row.exams[TASK]["asked"] for row in result.lengths]
    assert 0.9 * budget < spent <= budget
    assert (result.verdict.max_context, counts[0] - counts[1] <= 1) == (4096, True)
    assert f"4096, {TASK}: the budget left out {22 - counts[1]} of 22" in render(result)


def test_a_budget_too_small_to_decide_is_no_pass(tiny):
    result = Simulated().measure(tiny, **GATE, budget=3 * seconds(4096))
    assert result.exit_code == 3
    assert "the budget allowed only" in result.error


def test_fault_16_a_run_that_is_stopped_at_any_question_resumes_to_the_same_result(tiny, tmp_path):
    whole = (board := Simulated(task=3000)).measure(tiny, **RUN)
    for step in board.asked[8::7]:
        where = {"run_id": step, "store_path": tmp_path / "runs.sqlite"}
        with pytest.raises(KeyboardInterrupt):
            Simulated(task=3000, stop_at=step).measure(tiny, **RUN, **where)
        resumed = (again := Simulated(task=3000))
        resumed.length = board.samples[int(step)].allocated
        assert resumed.measure(tiny, **RUN, **where).lengths == whole.lengths
        assert again.asked[0] == step


def test_a_lower_score_than_the_baseline_s_is_a_regression_and_compare_shows_the_flips(tiny, tmp_path):
    flags = GATE | {"require": "2k", "min_task_ratio": 0.5}
    before = Simulated().measure(tiny, **flags, export=tmp_path / "base.json")
    after = Simulated(answers=wrong_at(2048, range(4))).measure(
        tiny, **flags, baseline=tmp_path / "base.json"
    )
    assert (after.exit_code, [each["name"] for each in after.verdict.regressions]) == (1, [TASK])
    flipped = compare(before, after)["flipped"]
    assert [(flip["question"], flip["b"]) for flip in flipped] == [
        (f"{TASK} {n}", "no idea") for n in range(4)
    ]


def test_stored_answers_can_be_held_against_another_floor(tiny, tmp_path):
    flags = {"checks": TASK, "lengths": "2k,4k", "cold": True, "export": tmp_path / "run.json"}
    assert Simulated(answers=wrong_at(4096, range(2))).measure(tiny, **flags).verdict.max_context == 4096
    result = rescore(str(tmp_path / "run.json"), LimitOptions(min_task_score=0.95), None)
    assert (result.verdict.max_context, result.verdict.limited_by) == (2048, [TASK])


def test_the_curve_finds_the_collapse_and_the_verdict_stays_below_it(tiny):
    result = Simulated(perplexity=3000).measure(tiny, checks="perplexity_curve", lengths="2k,4k")
    assert (result.perplexity_curve["holds_to"], result.perplexity_curve["collapses_at"]) == (2816, 3072)
    assert (result.verdict.max_context, result.verdict.limited_by) == (2816, ["perplexity_curve"])
    gate = Simulated(perplexity=3000).measure(tiny, **GATE | {"checks": f"perplexity_curve,{TASK}"})
    assert (gate.exit_code, gate.verdict.limited_by) == (1, ["perplexity_curve"])


def test_a_curve_of_garbage_does_not_pass_for_being_flat(tiny):
    assert Simulated(loss=6).measure(tiny, checks="perplexity_curve", lengths="1k").exit_code == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"checks": "rular"}, "Did you mean ruler"),
        ({"checks": "none,vt"}, "none alone"),
        ({"checks": "hotpotqa"}, "longbench/hotpotqa"),
        ({"samples": 3}, "--samples needs a task"),
        ({"checks": "vt", "samples": 0}, "1 or more"),
        ({"checks": "vt", "needles": 3}, "applies only to needle_grid"),
        ({"checks": "vt", "passages": 2}, "needs --checks perplexity_curve"),
        ({"docs": "."}, "--docs needs --cases"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(tiny, flags, message):
    with pytest.raises(InputError, match=message):
        Simulated().measure(tiny, **flags)


def test_fault_10_a_gate_rests_on_free_text_only_when_given_a_floor(tiny, tmp_path):
    row = {"input": "Who?", "context": "Ann came.", "answers": ["Ann"], "length": 2}
    (tmp_path / "hotpotqa.jsonl").write_text(json.dumps(row))
    flags = GATE | {"checks": "longbench/hotpotqa", "data": str(tmp_path)}
    with pytest.raises(InputError, match="--min-task-score"):
        Simulated().measure(tiny, **flags)
    assert [Simulated(task=at).measure(tiny, **flags, min_task_score=0.5).exit_code for at in (0, NEVER)] == [
        1,
        0,
    ]


def test_an_unchanged_board_passes_against_its_baseline(tiny, tmp_path):
    Simulated().measure(tiny, **GATE, export=tmp_path / "base.json")
    assert Simulated().measure(tiny, **GATE, baseline=tmp_path / "base.json").exit_code == 0


@pytest.mark.slow
def test_a_task_that_drops_out_of_a_suite_is_a_regression_though_the_mean_holds(smol, tmp_path):
    flags = GATE | {"checks": "needlebench", "require": "2k", "samples": 8}
    Simulated(answers=boxed).measure(smol, **flags, export=tmp_path / "base.json")
    board = Simulated(answers=lambda item, at: "no idea" if item.key["metric"] == "boxed" else None)
    result = board.measure(smol, **flags, baseline=tmp_path / "base.json")
    assert result.lengths[0].scores == {"needlebench": 1.0}
    assert [each["name"] for each in result.verdict.regressions] == ["needlebench_reasoning"]


def boxed(item, _length):
    return f"\\boxed{{{item.key['expected']['answers'][0]}}}" if item.key["metric"] == "boxed" else None


def test_a_gate_keeps_its_budget_when_it_asks_more(tiny):
    flags, budget = GATE | {"require": "2k", "samples": 12}, 14 * (seconds(1024) + seconds(2048))
    (board := Simulated()).measure(tiny, **flags, budget=budget)
    assert sum(s.data["conditions"]["elapsed_s"] for s in board.samples if s.follow_up) <= budget


def test_a_floor_does_not_switch_off_the_control(tiny):
    assert Simulated(task=0).measure(tiny, **GATE, samples=2, min_task_score=0).exit_code == 3
    weak = Simulated(answers=lambda item, at: "no idea" if int(item.id) >= (4 if at == 1024 else 3) else None)
    assert weak.measure(tiny, **GATE | {"require": "2k"}, samples=10, min_task_score=0.1).exit_code == 1


def test_a_budget_cannot_drop_the_deep_end_of_a_grid(tiny):
    flags = GATE | {"checks": "needle_grid", "depths": "linear:21", "require": "2k"}
    board = Simulated(answers=lambda item, at: "no idea" if at > 1024 and item.key["depth"] > 60 else None)
    assert board.measure(tiny, **flags, budget=14 * (seconds(1024) + seconds(2048))).exit_code == 3


def test_the_questions_that_a_budget_allows_span_the_whole_depth(tiny):
    flags, budget = GATE | {"require": "2k"}, 13.5 * (seconds(1024) + seconds(2048))
    each = Simulated().measure(tiny, **flags, budget=budget).lengths[0].exams[TASK]["each"]
    depths = sorted(question["key"]["depth"] for question in each)
    assert 12 <= len(depths) < 15
    assert max(high - low for low, high in pairwise([0, *depths, 100])) <= 15


def test_a_spent_budget_is_not_held_against_lengths_that_the_search_only_probed(tiny):
    budget = 16 * sum(map(seconds, (1024, 2048, 3584)))
    result = Simulated(alloc=3800).measure(tiny, checks=TASK, lengths="2k,4k", budget=budget)
    assert (result.exit_code, result.verdict.max_context) == (0, 3584)
    assert "the budget left out" in result.verdict.unchecked[TASK]


def test_a_control_is_not_judged_on_the_part_that_came_before_a_lost_job(tiny):
    losses = [{"death": "gone", "detail": "the job had ended"}]

    def answers(item, length):
        lost = (length, item.id) == (1024, "1") and losses
        return losses.pop() if lost else wrong_at(1024, [0])(item, length)

    assert Simulated(answers=answers).measure(tiny, **GATE | {"require": "2k"}).exit_code == 0


def test_controls_that_hang_are_tried_twice_and_no_more(tiny):
    result = (board := Simulated(answers=lambda *_: TIMEOUT)).measure(tiny, **RUN)
    assert (result.exit_code, asked(board, QUESTION_CONTROL), asked(board)) == (3, [1024] * 2, [])


def test_narrowing_looks_above_a_length_that_cannot_hold_the_questions(tiny):
    flags = {"checks": "needle_grid", "depths": "50", "samples": 2, "needles": 14, "lengths": "2k"}
    result = Simulated(task=2048).measure(tiny, **flags)
    assert any(row.exams["needle_grid"]["unmeasured"] for row in result.lengths)
    assert result.verdict.max_context == 1792
    assert result.benchmarks["needle_grid"]["effective"] == {"length": 1792, "at_least": False}


@pytest.mark.parametrize(
    ("board", "flags", "code", "regressed"),
    [
        ({}, {"budget": 60}, 3, []),
        ({"task": 0}, {}, 1, [TASK] * 2),
        ({"answers": wrong_at(2048, range(0, 66, 8))}, {"min_task_ratio": 0.5}, 1, [TASK]),
    ],
)
def test_only_the_board_s_own_faults_are_regressions(tiny, tmp_path, board, flags, code, regressed):
    Simulated().measure(tiny, **GATE, export=tmp_path / "base.json")
    result = (board := Simulated(**board)).measure(tiny, **GATE, **flags, baseline=tmp_path / "base.json")
    assert (result.exit_code, [each["name"] for each in result.verdict.regressions]) == (code, regressed)
    assert code == 3 or 4096 not in asked(board)


def test_needles_that_are_lost_since_the_baseline_are_reported_though_no_question_was_asked(smol, tmp_path):
    flags = {"require": "2k", "board": "local", "max_ttft": "none", "cases": "starter", "max_cases": 1}
    cases = {"answers": lambda *_: "no idea"}
    Simulated(**cases).measure(smol, **flags, min_case_pass=0, export=tmp_path / "base.json")
    result = Simulated(**cases, finds_needles=False).measure(smol, **flags, baseline=tmp_path / "base.json")
    assert (result.exit_code, result.verdict.limited_by) == (1, ["needle"])


def test_rescore_keeps_the_curve(tiny, tmp_path):
    flags = {"checks": "perplexity_curve", "lengths": "2k,4k", "cold": True, "export": tmp_path / "run.json"}
    Simulated().measure(tiny, **flags)
    assert (
        rescore(str(tmp_path / "run.json"), LimitOptions(max_ttft=seconds(3000)), None).verdict.max_context
        == 2048
    )


def test_a_verdict_says_how_little_it_rests_on(tiny, tmp_path):
    case = {
        "question": "How much?",
        "keywords": ["120"],
        "reference": "The tank holds 120 kilograms of diesel.",
    }
    (tmp_path / "cases.jsonl").write_text(json.dumps(case | {"passages": ["It holds 120 of something."]}))
    flags = {"checks": "none", "lengths": "1k", "cases": str(tmp_path / "cases.jsonl"), "judge": "rules"}
    said = sentence(Simulated(answers=lambda *_: "120 litres of water.").measure(tiny, **flags))
    assert "cases on only 1 question" in said
    assert "key points (1 passed on keywords alone" in said
