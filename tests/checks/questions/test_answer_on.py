"""--answer-on over a real SSH server, with the real engine on both sides."""

import json
import sys

import pytest

from tests.support import arithmetic
from tests.support.cli import edgectx, run
from tests.support.faults import faulty_python
from tests.support.system import free_port

pytestmark = pytest.mark.slow
TASK = "niah_single_2"
# Random weights answer nothing, so only a floor of nothing lets their questions be asked.
ASK = ("--checks", TASK, "--samples", "4", "--min-task-score", "0", "--no-refine", "--threads", "1")
ON_HOST = (*ASK, "--answer-on", "host")
# The prose that fidelity reads has no such prompt: this one ends in the task's own opening of the answer.
WRONG_AFTER_A_LOCKER = """
import numpy
model = llama_cpp.llama_get_model(context)
vocab = llama_cpp.llama_model_get_vocab(model)
text = b"".join(llama_cpp.llama_vocab_get_text(vocab, batch.token[index]) for index in range(size))
kept.extend([True] * (length == 1024 and b"locker" in text))
for row in (row for row in range(size) if kept and batch.logits[row]):
    shape = (llama_cpp.llama_vocab_n_tokens(vocab),)
    numpy.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(context, row), shape)[:] *= -1
"""


@pytest.fixture
def ssh(start_server):
    return start_server()


def profile(path, server, address=None):
    path.write_text(
        f'address = "{address or server.address}"\nidentity = "{server.key}"\nhost_key = "any"\n'
        f'python = "{sys.executable}"\n[runtime]\nthreads = 1\n'
    )
    return path


def answers(outcome, length=1024):
    return [
        (each["answer"], each["control"]["answer"]) for each in outcome.rows[length]["exams"][TASK]["each"]
    ]


def test_the_host_gives_the_board_s_own_answers_and_every_report_says_so(tiny, ssh, tmp_path):
    alone = run(tiny, "1k", *ssh.flags(), *ASK)
    shared = run(tiny, "1k", *ssh.flags(), *ON_HOST, "--run-id", "shared")
    assert answers(shared) == answers(alone)
    row, cost = shared.rows[1024], shared.json["cost"]
    assert (row["answered_by"], row["status"], "answered_by" in alone.rows[1024]) == ("host", "pass", False)
    assert [each.get("answered_by") for each in row["exams"][TASK]["each"]].count("host") == 3
    assert cost["prefill_tokens"] < alone.json["cost"]["prefill_tokens"] * 0.7
    assert cost["host_prefill_tokens"] > 4 * 1024 > alone.json["cost"]["host_prefill_tokens"] == 0
    said = f"{TASK} at 1024: host answered 4 questions, and the board repeated 1 of them and agreed."
    assert said in shared.json["notes"]
    assert "answered on host" in edgectx("show", "shared").stdout
    edgectx("export", "shared", "--out", tmp_path / "run.json")
    again = edgectx("rescore", tmp_path / "run.json", "--max-ttft", "1h", "--json")
    assert (answers(again), again.verdict["max_context"]) == (answers(alone), 1024)
    assert (
        "--answer-on was host"
        in run(
            tiny, "1k", *ssh.flags(), *ON_HOST[:-1], "ssh://127.0.0.1:9", "--run-id", "shared", code=2
        ).stderr
    )


@pytest.mark.planted("with --answer-on, a board that fails fidelity")
def test_a_length_that_fails_fidelity_gets_no_answer_from_the_host(tiny, ssh, tmp_path):
    python = arithmetic.noise_past(tmp_path, 1100)
    found = run(tiny, "1k,1536", *ssh.flags(), *ON_HOST, "--python", python)
    assert (found.verdict["max_context"], found.verdict["limited_by"]) == (1024, ["fidelity"])
    assert (found.rows[1536]["scores"], found.rows[1536]["exams"][TASK]["asked"]) == ({TASK: None}, 0)


@pytest.mark.planted("with --answer-on, a board whose fault fidelity does not see")
def test_a_repeat_that_disagrees_sends_every_question_back_to_the_board(tiny, ssh, tmp_path):
    python = faulty_python(tmp_path, WRONG_AFTER_A_LOCKER)
    found = run(tiny, "1k", *ssh.flags(), *ON_HOST, "--python", python, "--run-id", "faulty")
    row = found.rows[1024]
    assert row["fidelity"]["kl"] < row["fidelity"]["line"]
    assert (row["answered_by"], row["exams"][TASK]["asked"]) == ("board", 4)
    assert f"itself, since it disagreed with host on {TASK}" in found.json["notes"][-1]
    edgectx("export", "faulty", "--out", tmp_path / "run.json")
    samples = json.loads((tmp_path / "run.json").read_text())["samples"]
    kinds = [sample["kind"] for sample in samples]
    assert (kinds.count("question"), kinds.count("question_control")) == (4, 4)
    of_the_host = {sample["data"]["answer"] for sample in samples if sample["kind"] == "host_question"}
    assert of_the_host.isdisjoint(answer for answer, _ in answers(found))


@pytest.mark.planted("with --answer-on, a bench's job that passes on fewer repeats than a gate")
def test_another_board_answers_once_for_a_bench_and_is_let_go(tiny, ssh, start_server, tmp_path):
    boards = {"a": ssh, "b": start_server(), "fast": start_server()}
    for name, server in boards.items():
        profile(tmp_path / f"{name}.toml", server)
    (tmp_path / "suite.toml").write_text(
        f'[defaults]\nchecks = "{TASK}"\nsamples = 4\nmin_task_score = 0\nlengths = "1k"\nno_refine = true\n'
        f'answer_on = "fast.toml"\n[models.m]\nmodel = "{tiny}"\n'
        '[boards.a]\nboard = "a.toml"\n[boards.b]\nboard = "b.toml"\n'
    )
    said = edgectx("bench", tmp_path / "suite.toml", "--bench-id", "night").stdout
    assert "a/m: its questions were answered on fast" in said
    results = [edgectx("show", f"night/{name}/m", "--json") for name in "ab"]
    assert [each.rows[1024]["answered_by"] for each in results] == ["fast", "fast"]
    assert [each.rows[1024]["exams"][TASK]["answered_by"]["repeated"] for each in results] == [3, 3]
    # Each of the eight prompts is read once: four at 1024, and their controls at 512.
    assert 4 * 1024 < sum(each.json["cost"]["host_prefill_tokens"] for each in results) <= 4 * (1024 + 512)
    assert not list(boards["fast"].home.glob(".edgectx/jobs/*/inbox"))


def test_the_board_answers_and_the_result_says_why_where_the_other_machine_cannot(tiny, ssh, tmp_path):
    gone = profile(tmp_path / "gone.toml", ssh, f"ssh://board@127.0.0.1:{free_port()}")
    found = run(tiny, "1k", *ssh.flags(), *ASK, "--answer-on", gone)
    assert (found.rows[1024]["answered_by"], found.rows[1024]["exams"][TASK]["asked"]) == ("board", 4)
    assert "4 of the questions were left to the board, since gone could not answer" in found.json["notes"][0]


def test_fidelity_that_only_the_flag_asked_for_is_no_error_where_it_cannot_be_measured(tiny):
    found = run(tiny, "1k", *ASK, "--answer-on", "ssh://127.0.0.1:9")
    assert (found.rows[1024]["answered_by"], found.json["cost"]["host_prefill_tokens"]) == ("board", 0)
    assert "since fidelity can't be measured (the board is this host" in found.json["notes"][-1]
