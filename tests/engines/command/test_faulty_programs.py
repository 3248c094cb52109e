"""A stand-in program plants each fault. 512 tokens fit its window, and 2k do not."""

import ast
import json
import os
import shlex
import sys

import pytest

import edgectx
from edgectx.agent import gpu_pool
from edgectx.options import BoardOptions
from edgectx.run.request import make_request
from edgectx.workflows.setup.commands import examine_board
from tests.support import cli, standin_program
from tests.support.system import wait_until

planted, slow = pytest.mark.planted, pytest.mark.slow


@pytest.fixture
def board(write_profile):
    def write(arguments="file={prompt_file}", rest="", patterns=standin_program.PATTERNS):
        run = f"{shlex.join([sys.executable, '-IS', standin_program.__file__])} {arguments}"
        keys = f"run = {json.dumps(run)}\npatterns = {json.dumps(patterns)}"
        return write_profile(f'address = "local"\n[command]\n{keys}\n{rest}')

    return write


@pytest.fixture
def gate(tiny, board):
    def measure(arguments="", rest="", **options):
        usual = {"model": tiny, "require": "2k", "lengths": "512", "max_ttft": "none", "checks": "none"}
        return edgectx.measure(edgectx.GateOptions(board=board(arguments, rest), **usual | options))

    return measure


def assert_fails_at_2k(result, name, reason):
    assert (result.exit_code, result.verdict.max_context, result.verdict.limited_by) == (1, 512, [name])
    assert reason in result.lengths[-1].reasons[name]


@pytest.mark.parametrize("way", ["prompt={prompt}", "", pytest.param("file={prompt_file}", marks=slow)])
def test_the_prompt_arrives_whole_by_file_argument_or_standard_input(gate, tmp_path, way):
    (file := tmp_path / "odd.txt").write_text(odd := 'It\'s "$(touch pwned)" `x` \\n %s {model} 好。\n' * 8)
    result = gate(f"{way} log={tmp_path}/log", prompt=[file], lengths=None, require="512")
    assert result.exit_code == 0
    prompts = map(ast.literal_eval, (tmp_path / "log").read_text().splitlines())
    assert any(odd.strip() in each and each.endswith("assistant\n") for each in prompts)


@slow
@planted("a program cuts the prompt, and says nothing")
@pytest.mark.parametrize("drops", ["head", "tail", pytest.param("middle", marks=pytest.mark.exhaustive)])
def test_a_silent_cut_is_no_pass(gate, drops):
    result = gate(f"drops={drops}")
    if drops == "tail":
        # With the question gone, nothing tells a cut from a model that can't answer.
        assert result.exit_code in (1, 3)
        assert result.verdict.max_context == 512
    else:
        assert_fails_at_2k(result, "truncated", "the program gives no sign of having read")


@slow
@planted("a program's echo of the prompt gives every name away")
def test_an_echo_proves_nothing(gate, tiny, board):
    patterns = (r"(?s)\A(?P<answer>.*?)\n--", *standin_program.PATTERNS[1:])
    options = {"model": tiny, "require": "512", "max_ttft": "none", "checks": "none"}
    result = edgectx.measure(edgectx.GateOptions(board=board("echo=1 reads=no", "", patterns), **options))
    assert result.exit_code == 3
    assert "nothing shows that the program read" in result.lengths[0].reasons["error"]


@planted("a program fails, and exits 0")
@pytest.mark.parametrize(
    ("then", "name", "reason"),
    [
        ("error", "crash", "exit status 0, and printed an error: the NPU timed out"),
        pytest.param("silence", "crash", "exit status 0, and printed no answer", marks=slow),
        pytest.param("zero", "crash", "printed no TTFT", marks=pytest.mark.exhaustive),
        pytest.param("empty", "crash", "answer was empty", marks=slow),
        pytest.param("alloc", "alloc", "failed to allocate", marks=slow),
    ],
)
def test_a_failure_counts_whatever_the_exit_status(gate, then, name, reason):
    assert_fails_at_2k(gate(f"then={then}"), name, reason)


@slow
@planted("a program crashes or hangs")
@pytest.mark.parametrize(
    ("arguments", "name", "reason"),
    [
        ("then=segfault", "crash", "SIGSEGV"),
        pytest.param("then=hang", "timeout", "had not ended", marks=pytest.mark.exhaustive),
    ],
)
def test_a_death_fails_its_length(gate, arguments, name, reason):
    assert_fails_at_2k(gate(arguments, stall_timeout="1s" if name == "timeout" else None), name, reason)


@planted("a program can't load at the length, and exits 0")
def test_a_load_that_works_only_at_512_fails_the_length(gate):
    result = gate("then=error context={context}")
    assert (result.exit_code, result.verdict.limited_by) == (1, ["crash"])
    assert "the NPU timed out" in result.lengths[-1].reasons["crash"]


@slow
@planted("a program understates its TTFT")
def test_the_board_s_clock_overrules_the_program(gate):
    result = gate("then=lie", max_ttft="1s")
    assert_fails_at_2k(result, "ttft", "over the limit")
    assert result.lengths[-1].server["server_ttft_s"] == 0.005


@slow
def test_the_load_is_no_part_of_the_ttft(gate):
    row = gate("load_s=1", require="512").lengths[0]
    assert row.ttft_s < 0.5 < 1 <= row.load_s
    assert (row.status, row.decode_tps) == ("pass", 20000)


@slow
def test_a_program_that_streams_is_stopped_at_the_ttft_limit(gate):
    assert_fails_at_2k(gate("then=hang", "streams = true", max_ttft="0.5s"), "ttft", "no token had come")


@slow
@planted("a program's memory peaks in mid-call, and is gone by its end")
def test_the_peak_of_a_call_is_held_against_the_limit(gate):
    assert_fails_at_2k(gate("then=hold mib=400", max_memory="300MiB"), "memory", "over the limit")


@planted("a program on a Jetson takes its memory from the GPU driver's pool of freed pages")
def test_the_peak_includes_a_jetson_s_pool(gate, home):
    (home / gpu_pool.DRIVER[1:]).mkdir(parents=True)
    (pages := home / gpu_pool.POOL_PAGES[1:]).parent.mkdir(parents=True)
    pages.write_text(f"{2**24}\n")
    result = gate(require="512", max_memory="32GiB")
    assert (result.exit_code, result.verdict.limited_by) == (1, ["memory"])


@slow
def test_needles_and_tasks_are_answered_though_one_answer_lists_only_some_names(gate):
    result = gate("most=10", lengths="1k", require="1k", checks="needle,niah_single_1", samples=2)
    assert result.exit_code == 0, result.error
    assert result.lengths[0].scores == {"needle": 1.0, "niah_single_1": 1.0}
    assert result.lengths[0].controls["needle"] == 1.0


@slow
def test_a_case_is_answered_from_its_documents(gate, tmp_path):
    (docs := tmp_path / "door.txt").write_text("The code of the door is 1234567.")
    case = {"id": "a", "question": "What is the code of the door?", "keywords": ["1234567"]}
    (cases := tmp_path / "cases.jsonl").write_text(json.dumps(case))
    result = gate(lengths="1k", require="1k", cases=cases, docs=docs)
    assert (result.exit_code, set(result.lengths[0].scores.values())) == (0, {1.0}), result.error


@slow
def test_a_timed_call_outlasts_its_host_and_is_not_made_twice(tiny, board, tmp_path):
    log, profile = tmp_path / "log", board(f"then=slow window=600 log={tmp_path}/log")
    flags = cli.run_flags(tiny, "1k", "--board", profile, "--no-refine", "--run-id", "a")
    host = cli.start(*flags)
    wait_until(lambda: log.exists() and len(log.read_text().splitlines()) > 1 and log.stat().st_size > 600)
    host.kill()
    host.communicate()
    assert cli.edgectx(*flags).rows[1024]["ttft_s"] >= 2.5
    assert log.read_text().count("Give the full names") == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [("then=boast window=0", "Check the units"), ("then=silence window=0", "on a short prompt")],
)
def test_a_wrong_set_up_is_an_error_and_no_verdict(gate, arguments, said):
    result = gate(arguments)
    assert (result.exit_code, result.verdict.max_context) == (3, None)
    assert said in result.error


@planted("a workload that a program can't have is asked of it")
@pytest.mark.parametrize(
    ("options", "rest", "said"),
    [
        ({"checks": "needle, Chat"}, "", "chat in --checks"),
        ({"chat": "talk.json"}, "", "--chat"),
        ({"max_turn_ttft": "2s"}, "", "--max-turn-ttft"),
        ({}, '[limits]\nturn_ttft = "2s"', "limits.turn_ttft"),
        ({"max_energy": "20J"}, "", "--max-energy"),
        ({"soak": "1m"}, "", "--soak"),
        ({"slots": 2}, "", "--slots"),
        ({"image": ["640x480"]}, "", "--image"),
        ({"checks": "perplexity"}, "", "no logits"),
        ({"threads": 2}, "", "threads can't be passed"),
        ({"system": "Be brief."}, 'template = "program"', "no system message"),
        ({"tokenizer": "tokenizer.json"}, "", "--chat-template"),
        ({}, '[server]\nurl = "http://127.0.0.1:1/v1"', "Keep one"),
    ],
)
def test_what_a_program_cannot_honour_is_refused(board, options, rest, said):
    with pytest.raises(edgectx.InputError, match=said) as refusal:
        make_request(edgectx.Options(model="m", board=board(rest=rest), **options))
    assert refusal.value.exit_code == 2


def test_none_takes_a_profile_s_turn_limit_away(board):
    options = edgectx.Options(model="m", board=board(rest='[limits]\nturn_ttft = "2s"'), max_turn_ttft="none")
    assert make_request(options).settings.limits["turn_ttft"] is None


def test_doctor_shows_what_the_patterns_matched_and_else_the_output(board):
    def findings(patterns):
        found = examine_board(BoardOptions(board=board(patterns=patterns)), None, edgectx.Progress())
        return [(each.level, each.detail) for each in found]

    assert {("ok", "answer = 'No.'"), ("ok", "decode_tps = '20000'")} <= set(
        findings(standin_program.PATTERNS)
    )
    wrong = findings([standin_program.PATTERNS[0], r"TTFT (?P<ttft_s>\d+)"])
    assert ("warning", "ttft_s matched nothing") in wrong
    assert ("problem", "the program ended with exit status 0, and printed no TTFT") in wrong
    assert any(detail.startswith("first token after") for _, detail in wrong)


@slow
def test_a_program_with_its_own_template_gets_the_bare_message_on_one_line(gate, tmp_path):
    keys = 'template = "program"\none_line = true\nending = "\\nexit\\n"'
    result = gate(f"log={tmp_path}/log", keys, require="512")
    assert result.exit_code == 0, result.lengths[0].reasons
    prompts = list(map(ast.literal_eval, (tmp_path / "log").read_text().splitlines()))
    assert all(each.split("\n")[1:] == ["exit", ""] and "<|im_start|>" not in each for each in prompts)
    assert any("The visitor was" in each for each in prompts)


def test_genie_s_profile_runs_in_the_bundle_s_folder_and_reads_the_report(tmp_path, monkeypatch):
    (bundle := tmp_path / "a bundle").mkdir()
    report = '{"time-to-first-token": {"value": 1500}}'
    (program := tmp_path / "genie-t2t-run").write_text(
        f'#!/bin/sh\necho "[PROMPT]: $(cat "$4")"\necho "[BEGIN]: ${{PWD##*/}}[END]"\n'
        f"echo '{report}' >\"$6\"\n"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    options = BoardOptions(board="genie", address="local")
    found = examine_board(options, str(bundle / "genie_config.json"), edgectx.Progress())
    assert {"answer = 'a bundle'", "ttft_us = '1500'"} <= {each.detail for each in found}
    assert not [each for each in found if each.level == "problem"]
