"""The engine's death is data; a fault of the set-up is an error. Neither is ever a pass."""

import pytest

from tests.support.cli import edgectx, run
from tests.support.faults import faulty_python
from tests.support.tiny import write_tiny


def causes(row):
    return [death["cause"] for death in row["deaths"]]


def test_one_kill_is_tried_again_and_stays_visible(tiny, tmp_path):
    python = faulty_python(tmp_path, "if at > 500 and once(): die()")
    outcome = run(tiny, "512,2k", "--python", python)
    assert outcome.verdict["max_context"] == 2048
    assert causes(outcome.rows[2048]) == ["killed"]
    assert "2048: killed during prefill" in edgectx("show", "latest").stdout


@pytest.mark.parametrize(
    ("number", "code", "limited_by"),
    [
        pytest.param("SIGSEGV", 1, ["crash"], marks=pytest.mark.planted("the engine crashes once in a gate")),
        ("SIGTERM", 0, []),
    ],
)
def test_a_gate_forgives_one_kill_from_outside_and_no_crash(tiny, tmp_path, number, code, limited_by):
    python = faulty_python(tmp_path, f"if at > 500 and once(): die(signal.{number})", shell="ulimit -c 0")
    flags = ("--board", "local", "--require", "2k", "--max-ttft", "none", "--checks", "none", "--json")
    outcome = edgectx("gate", "--model", tiny, "--python", python, *flags, code=code)
    assert (outcome.verdict["limited_by"], len(outcome.rows[2048]["deaths"])) == (limited_by, 1)


@pytest.mark.parametrize(
    ("fault", "cause", "name"),
    [
        ("die()", "killed", "crash"),
        ("die(signal.SIGSEGV)", "crash", "crash"),
        ("die(signal.SIGSTOP)", "timeout", "timeout"),
    ],
)
@pytest.mark.slow
def test_a_death_that_recurs_fails_the_length_if_a_shorter_one_works(tiny, tmp_path, fault, cause, name):
    python = faulty_python(tmp_path, f"if at + size > 1100: {fault}", shell="ulimit -c 0")
    timeouts = "4s" if name == "timeout" else "10m"
    outcome = run(tiny, "1k,1280", "--python", python, "--stall-timeout", timeouts)
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (1024, [name])
    assert causes(outcome.rows[1280]) == [cause, cause]


@pytest.mark.slow
def test_death_at_every_length_is_an_error_and_keeps_the_samples(tiny, tmp_path):
    outcome = run(tiny, "1k", "--python", faulty_python(tmp_path, "if size > 100: die()"), code=3)
    assert outcome.verdict["max_context"] is None
    assert outcome.verdict["limited_by"] == []
    assert {row["status"] for row in outcome.rows.values()} == {"error"}
    assert edgectx("show", "latest", "--json").rows[1024]["kv_bytes"]


@pytest.mark.slow
def test_death_while_scoring_perplexity_is_an_error_not_a_verdict(tiny, tmp_path):
    python = faulty_python(tmp_path, "if outputs > 40 and at > 1500: die()")
    flags = ("--checks", "perplexity", "--max-control-perplexity", "1000", "--max-perplexity-ratio", "100")
    outcome = run(tiny, "512,2k", "--python", python, *flags, code=3)
    assert (outcome.rows[512]["status"], outcome.rows[2048]["status"]) == ("pass", "error")
    assert outcome.verdict["limited_by"] == []
    assert "scoring perplexity" in outcome.json["error"]


def test_failed_allocation_fails_the_length(tmp_path):
    # 64 KiB a token, so 64k needs 4 GiB.
    model = write_tiny(tmp_path / "wide.gguf", claimed=2**16, layers=4, heads=16, kv_heads=16, head_size=256)
    python = faulty_python(tmp_path, shell=f"ulimit -v {2 * 2**20}")
    outcome = run(model, "256,64k", "--no-refine", "--threads", "2", "--python", python)
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (256, ["alloc"])
    assert causes(outcome.rows[65536]) == ["alloc"]


def test_illegal_instruction_is_a_set_up_error(tiny, tmp_path):
    python = faulty_python(tmp_path, "die(signal.SIGILL)", shell="ulimit -c 0")
    assert "built for another CPU" in run(tiny, "512", "--python", python, code=3).json["error"]


@pytest.mark.slow
def test_missing_engine_and_missing_python_say_what_to_install(tiny, tmp_path):
    python = faulty_python(tmp_path, startup="sys.modules['llama_cpp'] = None")
    assert "edgectx provision" in run(tiny, "512", "--python", python, code=3).stderr
    assert "cannot run python9" in run(tiny, "512", "--python", "python9", code=3).stderr


@pytest.mark.slow
def test_gpu_asked_for_and_not_used_is_an_error(tiny, tmp_path):
    assert "uses no GPU" in run(tiny, "512", "--gpu-layers", "1", code=3).json["error"]
    # A GPU build that finds no device says it can offload, and then doesn't.
    python = faulty_python(tmp_path, startup="llama_cpp.llama_supports_gpu_offload = lambda: True")
    assert "uses no GPU" in run(tiny, "512", "--gpu-layers", "-1", "--python", python, code=3).json["error"]


def test_an_engine_that_drops_tokens_never_passes(tiny, tmp_path):
    fault = (
        "if size > 100: llama_cpp.llama_memory_seq_rm(llama_cpp.llama_get_memory(context), 0, at + 50, -1)"
    )
    outcome = run(tiny, "512", "--python", faulty_python(tmp_path, fault), code=3)
    assert "the cache holds 50 of the" in outcome.json["error"]


def test_an_engine_that_allocates_less_than_the_length_never_passes(tiny, tmp_path):
    startup = """
        make = llama_cpp.llama_init_from_model
        llama_cpp.llama_init_from_model = lambda model, p: (setattr(p, "n_ctx", 256), make(model, p))[1]
    """
    outcome = run(tiny, "1k", "--python", faulty_python(tmp_path, startup=startup), code=3)
    assert "allocated 256" in outcome.json["error"]


def test_a_jump_of_the_board_s_date_changes_no_duration(tiny, tmp_path):
    jump = "real = time.time; time.time = lambda: real() + 3600"
    row = run(tiny, "1k", "--python", faulty_python(tmp_path, jump)).rows[1024]
    assert row["ttft_s"] < 3600 > row["load_s"]


def test_a_fault_of_the_agent_s_own_is_no_verdict(tiny, tmp_path):
    python = faulty_python(tmp_path, "if at > 1000: raise OSError(5, 'Input/output error')")
    assert "Input/output error" in run(tiny, "512,2k", "--python", python, code=3).json["error"]


def test_the_engine_runs_in_the_c_locale(tiny, tmp_path):
    python = faulty_python(tmp_path, "assert os.environ['LC_ALL'] == 'C'", shell="export LC_ALL=de_DE.UTF-8")
    assert run(tiny, "512", "--python", python).verdict["max_context"] == 512
