import signal

import pytest
from junitparser import Error, Failure, JUnitXml

from edgectx import GateOptions, InputError, list_runs, measure
from tests.support.cli import edgectx, finish, start
from tests.support.faults import faulty_python
from tests.support.system import free_port, wait_until
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny


@pytest.fixture
def gate(tiny, tmp_path):
    class Gate:
        markdown, junit = tmp_path / "out/summary.md", tmp_path / "out/junit.xml"
        flags = ("gate", "--model", tiny, "--require", "2304", "--board", "local", "--max-ttft", "10m")
        flags += ("--checks", "none", "--junit", junit, "--markdown", markdown, "--json")

        def __call__(self, *flags, code):
            return edgectx(*self.flags, *flags, code=code)

        @property
        def cases(self):
            (suite,) = JUnitXml.fromfile(str(self.junit))
            cases = {case.name: type(case.result[0]) if case.result else None for case in suite}
            assert (suite.tests, suite.failures) == (len(cases), list(cases.values()).count(Failure))
            return cases

    return Gate()


def test_a_pass_has_a_case_for_each_length_and_check(gate):
    assert gate(code=0).verdict["max_context"] == 2304
    assert gate.cases == dict.fromkeys(["gate", "2048 runs", "2048 ttft", "2304 runs", "2304 ttft"])
    assert gate.markdown.read_text().startswith("**Gate: PASS: 2304 tokens work on local (TTFT ")


def test_a_failure_is_exit_1_and_a_junit_failure(gate):
    outcome = gate("--max-kv", f"{2100 * KV_BYTES_A_TOKEN}B", code=1)
    assert outcome.verdict["limited_by"] == ["kv"]
    assert [name for name, kind in gate.cases.items() if kind is Failure] == ["gate", "2304 kv"]
    assert (
        "Gate: FAIL: 2304 tokens do not work on local; at 2304 it is limited by KV size"
        in edgectx("show", "latest").stdout
    )


def test_garbage_fails_on_its_control_alone(gate):
    outcome = gate("--checks", "perplexity,needle", code=1)
    assert outcome.verdict["limited_by"] == ["perplexity", "needle"]
    # One prompt is read, at the shortest length, so that there is an answer to show.
    assert [row["context"] for row in outcome.json["lengths"] if row["prompt_tokens"]] == [2048]


def test_a_board_that_is_off_is_exit_3_and_a_junit_error(gate):
    gate("--board", f"ssh://127.0.0.1:{free_port()}", code=3)
    assert gate.cases["gate"] is Error
    assert Failure not in gate.cases.values()


def test_old_firmware_is_exit_3_and_its_name_stays_text(gate, write_profile, tmp_path):
    (tmp_path / "version").write_text("<script>]]>\x1b[0m | [a](b) release-1.41")
    board = ("--board", write_profile(f'address = "local"\nfirmware_command = "cat {tmp_path}/version"'))
    assert gate(*board, "--expect-firmware", "release-1.4", code=3).json["cost"]["prefill_tokens"] == 0
    assert gate.cases["gate"] is Error
    gate(*board, "--expect-firmware", "release-1.41", code=0)
    assert gate.cases["gate"] is None
    assert r"\<script\>\]\]\>\\x1b\[0m \| \[a\](b)" in gate.markdown.read_text()


@pytest.mark.parametrize(("number", "code"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_cancelled_pipeline_gets_a_junit_file_that_is_no_pass(gate, tmp_path, number, code):
    python = faulty_python(tmp_path, "if size > 100 and once(): time.sleep(60)")
    process = start(*gate.flags, "--python", python)
    wait_until(python.with_name("once").exists)
    process.send_signal(number)
    finish(process, code)
    assert gate.cases["gate"] is Error


def test_a_marginal_timing_is_taken_three_times_on_the_real_engine(gate):
    # The margin is so wide that any timing above a millisecond is in it.
    gate("--max-ttft", "100s", "--ttft-margin", "0.99999", code=0)
    assert "the median decides" in gate.markdown.read_text()
    assert len(edgectx("show", "latest", "--json").rows[2304]["ttft_samples_s"]) == 3


@pytest.mark.slow
def test_a_gate_needs_a_board_a_ttft_limit_and_a_length_within_the_claim(tiny, write_profile):
    flags = ("gate", "--model", tiny, "--checks", "none", "--require")
    assert "--board" in edgectx(*flags, "256", "--max-ttft", "none", code=2).stderr
    assert "needs a TTFT limit" in edgectx(*flags, "256", "--board", "local", code=2).stderr
    profile = write_profile('address = "local"\nlimits.ttft = "none"')
    assert "--beyond-claimed" in edgectx(*flags, "16k", "--board", profile, code=2).stderr
    assert "Gate: PASS" in edgectx(*flags, "256", "--board", profile).stdout


@pytest.mark.slow
def test_a_baseline_file_catches_more_memory_and_a_slower_board_on_a_runner_that_kept_nothing(
    gate, tmp_path, monkeypatch
):
    file = tmp_path / "baseline.json"
    gate("--export", file, "--run-id", "release-1.4", code=0)
    monkeypatch.setenv("EDGECTX_HOME", str(tmp_path / "another runner"))
    before = file.read_bytes()
    worse = faulty_python(
        tmp_path, "time.sleep(max(size, 5) / 1000)", startup="kept.append(b'x' * 100 * 2**20)"
    )
    outcome = gate("--baseline", file, "--export", file, "--python", worse, "--run-id", "worse", code=1)
    assert [regression["name"] for regression in outcome.verdict["regressions"]] == [
        "ttft",
        "decode",
        "memory",
    ]
    assert gate.cases["baseline"] is Failure
    assert file.read_bytes() == before

    assert edgectx("import", file).stdout == "release-1.4\n"
    gate("--baseline", "release-1.4", "--ttft-tolerance", "1000", "--threads", "1", code=0)
    assert "no regression from release-1.4" in gate.markdown.read_text()
    compared = edgectx("compare", file, "latest", "--json").json
    assert {"name": "runtime.threads", "a": None, "b": 1} in compared["changes"]


@pytest.mark.slow
def test_an_unlike_baseline_is_refused_before_the_board_is_touched(gate, tmp_path):
    gate("--run-id", "release-1.4-rc1", code=0)
    off = ("--board", f"ssh://127.0.0.1:{free_port()}", "--baseline", "release-1.4-rc1")
    other = ("--model", write_tiny(tmp_path / "other.gguf", seed=1))
    assert "seed was 0, and is now 3" in gate(*off, "--seed", "3", code=2).stderr
    assert "--allow-change model" in gate(*off, *other, code=2).stderr
    assert "cannot reach" in gate(*off, *other, "--allow-change", "model", code=3).stderr
    assert "no run 'release-1.4'" in gate("--baseline", "release-1.4", code=2).stderr


def test_a_command_line_that_is_wrong_leaves_no_earlier_pass(gate):
    gate.junit.parent.mkdir()
    gate.junit.write_text("an earlier pass")
    edgectx(*gate.flags, "--no-such-flag", code=2)
    assert gate.cases == {"gate": Error}
    assert gate.markdown.read_text().startswith("**No verdict.**")


@pytest.mark.slow
def test_a_gate_on_the_user_s_own_prompts_signs_only_for_a_length_that_one_fills(gate, tmp_path):
    for name, words in (("short.txt", 100), ("long.txt", 600)):
        (tmp_path / name).write_text("the " * words)
    files = ("--prompt", tmp_path / "short.txt", "--prompt", tmp_path / "long.txt")
    assert "long.txt, fills 1024 of 2304" in gate(*files, code=2).stderr
    assert "more than the gate needs" in gate(*files, "--require", "512", code=2).stderr
    assert gate(*files, "--require", "768", code=0).verdict["max_context"] == 1024
    failed = gate(*files, "--require", "768", "--max-kv", f"{1000 * KV_BYTES_A_TOKEN}B", code=1)
    assert (failed.verdict["limited_by"], gate.cases["1024 long.txt kv"]) == (["kv"], Failure)


@pytest.mark.parametrize("place", ["", "file/baseline.json"], ids=["a folder", "under a file"])
def test_an_export_that_can_t_be_written_costs_no_board_time(tiny, tmp_path, place):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"cannot (write|use)"):
        measure(GateOptions(model=tiny, board="local", require=256, max_ttft="none", export=tmp_path / place))
    assert not list_runs()
