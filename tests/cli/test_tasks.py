"""Tasks and the perplexity curve on the real engine."""

import json

import pytest
from junitparser import JUnitXml

from tests.support.cli import edgectx, run
from tests.support.faults import faulty_python

# Random weights answer nothing, so only a floor of nothing lets their questions be asked.
ANY_SCORE = ("--min-task-score", "0")


def test_fault_11_the_same_prompt_is_in_the_cache_whole_each_time_and_gets_the_same_answer(tiny, tmp_path):
    row = {"input": "Who?", "context": "The ferry leaves at dawn. " * 40, "answers": ["nobody"], "length": 9}
    (tmp_path / "hotpotqa.jsonl").write_text(f"{json.dumps(row)}\n" * 3)
    run(tiny, "1k", "--checks", "longbench/hotpotqa", "--data", tmp_path, "--run-id", "thrice")
    edgectx("export", "thrice", "--out", tmp_path / "run.json")
    export = json.loads((tmp_path / "run.json").read_text())
    questions = [sample["data"] for sample in export["samples"] if sample["kind"] == "question"]
    assert len(questions) == 3
    assert len({(each["prompt_sha256"], each["answer"]) for each in questions}) == 1
    assert all(each["evaluated"] + each["reused"] == each["prompt_tokens"] for each in questions)
    assert [each["reused"] for each in questions] == [0, 512, 512]
    assert "neither a control nor a floor" in export["result"]["verdict"]["unchecked"]["longbench/hotpotqa"]


@pytest.mark.slow
def test_fault_3_the_board_gets_the_answer_s_opening_once_and_last(tiny, tmp_path):
    flags = ("--checks", "vt", "--samples", "1", *ANY_SCORE, "--run-id", "vt")
    question = run(tiny, "2k", *flags).rows[2048]["exams"]["vt"]["each"][0]
    edgectx("export", "vt", "--out", tmp_path / "run.json")
    edgectx("prompts", "--model", tiny, "--task", "vt", "--lengths", "2k", "--out", tmp_path / "vt.jsonl")
    sent = json.loads((tmp_path / "run.json").read_text())["texts"][question["prompt_sha256"]]
    written = json.loads((tmp_path / "vt.jsonl").read_text().splitlines()[0])
    assert written["input"] in sent
    assert sent.partition("assistant")[2].strip() == written["answer_prefix"].strip()


@pytest.mark.slow
def test_a_gate_fails_on_a_task_s_floor_and_says_so_in_every_report(tiny, tmp_path):
    files = [part for kind in ("junit", "markdown", "html") for part in (f"--{kind}", tmp_path / kind)]
    flags = ("--checks", "needle_grid", "--depths", "0,50,100", "--samples", "2", "--min-task-score", "0.9")
    gate = ("gate", "--model", tiny, "--board", "local", "--require", "1k", "--max-ttft", "none")
    said = edgectx(*gate, *flags, *files, code=1).stdout
    assert "needle_grid by depth and length" in said
    assert "50%  .... 0.00" in said
    cases = {case.name: case for suite in JUnitXml.fromfile(str(tmp_path / "junit")) for case in suite}
    assert "under the floor of 90.0%" in cases["1024 needle_grid"].result[0].message
    assert "needle\\_grid" in (tmp_path / "markdown").read_text()
    assert "needle_grid by depth and length" in (tmp_path / "html").read_text()


@pytest.mark.slow
def test_an_engine_that_is_killed_once_on_a_question_is_asked_again(tiny, tmp_path):
    python = faulty_python(tmp_path, "if length == 512 and at > 100 and once(): die()")
    flags = ("--checks", "needle_grid", "--depths", "50", "--samples", "2", *ANY_SCORE, "--python", python)
    exam = run(tiny, "1k", *flags).rows[1024]["exams"]["needle_grid"]
    assert (tmp_path / "fault" / "once").exists()
    assert [each["control"]["score"] for each in exam["each"]] == [0, 0]


@pytest.mark.slow
def test_the_curve_reads_a_code_base_as_it_is_and_random_weights_fail_it(tiny, tmp_path):
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "a.py").write_text("".join(f"def f{n}():\n    return {n}\n" for n in range(400)))
    flags = ("--checks", "perplexity_curve", "--curve-text", tmp_path / "code", "--passages", "2")
    curve = run(tiny, "1k", *flags, code=1).json["perplexity_curve"]
    assert [point["position"] for point in curve["points"]] == [512, 768, 1024]
    assert (curve["passages"], curve["collapses_at"]) == (2, 512)
    assert "fills only" in run(tiny, "8k", *flags[:-1], "9", code=2).stderr


@pytest.mark.exhaustive
def test_the_curve_and_a_task_both_catch_a_wrong_rope_base(smol):
    flags = ("--checks", "perplexity_curve,needle_grid", "--depths", "0", "--samples", "1", "--no-refine")
    found = run(smol, "1k,2560", *flags, "--rope-freq-base", "10000")
    assert (found.rows[1024]["status"], found.rows[1024]["scores"]) == ("pass", {"needle_grid": 1.0})
    assert set(found.rows[2560]["failed"]) == {"perplexity_curve", "needle_grid"}
    assert 2048 <= found.json["perplexity_curve"]["collapses_at"] <= 2560
