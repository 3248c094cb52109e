"""A job outlives its link and its host; a cancelled one does not."""

import shutil
import signal
from dataclasses import replace

import pytest

from edgectx import InputError, Options, measure
from edgectx.core.results import Status
from edgectx.store.store import open_store
from tests.support.cli import edgectx, finish, run, run_flags, start
from tests.support.faults import faulty_python
from tests.support.system import agent_processes, wait_until
from tests.support.tiny import write_tiny

# The engine waits in mid-prompt for as long as the test likes, and counts its long prefills.
HOLD = """
    here = os.path.dirname(__file__)
    if at == 448 and size == 512:
        open(here + "/prefills", "a").write("x")
        while not os.path.exists(here + "/go"):
            time.sleep(0.02)
"""


@pytest.fixture
def held(tiny, tmp_path):
    """Starts a run, and returns once its board is in the long prefill."""
    python = faulty_python(tmp_path, HOLD)

    class Held:
        def start(self, *flags):
            self.flags = run_flags(tiny, "512,2k", *flags, "--python", python, "--run-id", "night")
            self.process = start(*self.flags)
            wait_until(python.with_name("prefills").exists)
            return self

        def go(self):
            python.with_name("go").touch()

        @property
        def prefills(self):
            return len(python.with_name("prefills").read_text())

    return Held()


def status():
    return edgectx("runs", "--json").json["runs"][0]["status"]


@pytest.mark.slow
def test_a_killed_host_s_job_is_picked_up_and_not_started_again(held, start_server):
    held.start(*start_server().flags()).process.kill()
    held.process.communicate()
    assert status() == "interrupted"
    resumed = start(*held.flags)
    wait_until(lambda: status() == "running")
    held.go()
    assert finish(resumed, 0).verdict["max_context"] == 2048
    assert held.prefills == 1


@pytest.mark.slow
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_the_job_and_keeps_the_samples(held, tmp_path, number, code):
    held.start().process.send_signal(number)
    outcome = finish(held.process, code)
    assert not agent_processes(tmp_path)
    assert (outcome.json["status"], outcome.verdict["max_context"]) == ("cancelled", None)
    assert outcome.rows[2048]["kv_bytes"]
    held.go()
    assert edgectx(*held.flags).verdict["max_context"] == 2048
    assert edgectx("show", "night", "--json").rows[2048]["deaths"] == []


@pytest.mark.slow
def test_a_run_cancelled_out_of_reach_stays_cancelled_and_its_job_ends_with_the_lease(
    held, start_server, relay_to, tmp_path
):
    relay = relay_to(server := start_server())
    held.start(*server.flags(relay.port), "--lease", "2s")
    relay.unplugged = True
    relay.cut()
    held.process.terminate()
    before = finish(held.process, 143).json
    assert agent_processes(tmp_path)
    held.go()
    wait_until(lambda: not agent_processes(tmp_path))
    assert edgectx("show", "night", "--json").json == before


@pytest.mark.slow
def test_a_pulled_cable_is_no_verdict_and_the_job_goes_on(held, start_server, relay_to):
    relay = relay_to(server := start_server("dropbear"))
    held.start(*server.flags(relay.port), "--reconnect", "1s")
    relay.unplugged = True
    relay.cut()
    lost = finish(held.process, 3)
    assert (lost.verdict["max_context"], lost.verdict["limited_by"]) == (None, [])
    assert "--run-id night" in lost.json["error"]
    held.go()
    relay.unplugged = False
    assert edgectx(*held.flags).verdict["max_context"] == 2048
    assert held.prefills == 1


@pytest.mark.slow
def test_a_link_that_comes_back_costs_nothing(held, start_server, relay_to):
    relay = relay_to(server := start_server("dropbear"))
    held.start(*server.flags(relay.port))
    relay.cut()
    held.go()
    assert finish(held.process, 0).rows[2048]["deaths"] == []
    assert held.prefills == 1


@pytest.mark.slow
def test_a_killed_supervisor_is_a_death_that_is_tried_again(held, tmp_path):
    held.start()
    for process in agent_processes(tmp_path):
        process.kill()
    held.go()
    assert [death["cause"] for death in finish(held.process, 0).rows[2048]["deaths"]] == ["killed"]


@pytest.mark.slow
def test_a_reboot_that_no_host_saw_still_counts_against_the_length(held, home, tmp_path):
    held.start().process.kill()
    held.process.communicate()
    for process in agent_processes(tmp_path):
        process.kill()
    next(home.glob("edgectx/board/jobs/*/boot")).write_text("an earlier boot\n")
    held.go()
    assert [death["cause"] for death in edgectx(*held.flags).rows[2048]["deaths"]] == ["reboot"]


@pytest.mark.slow
def test_a_host_killed_before_its_first_sample_is_not_locked_out_by_its_own_job(
    tiny, tmp_path, write_profile
):
    hook = f"[ -e {tmp_path}/begun ] || {{ touch {tmp_path}/begun; sleep 3; }}"
    flags = run_flags(
        tiny, "256", "--board", write_profile(f'address = "local"\nhooks.before = "{hook}"'), "--run-id", "a"
    )
    first = start(*flags)
    wait_until((tmp_path / "begun").exists)
    first.kill()
    first.communicate()
    assert edgectx(*flags).verdict["max_context"] == 256


@pytest.mark.slow
def test_a_busy_board_is_refused_or_waited_for(held, tiny):
    held.start()
    assert "is busy with run night of" in run(tiny, "256", code=3).stderr
    assert "is being measured by another process" in edgectx(*held.flags, code=2).stderr
    waiting = start(*run_flags(tiny, "256", "--wait", "5m"))
    wait_until(lambda: "Waiting" in waiting.stderr.readline())
    held.go()
    assert finish(waiting, 0).verdict["max_context"] == 256
    assert finish(held.process, 0).verdict["max_context"] == 2048


@pytest.mark.slow
def test_wait_outlasts_a_boot(tiny, start_server):
    server = start_server("dropbear")
    server.stop()
    waiting = start(*run_flags(tiny, "256", *server.flags(), "--wait", "5m"))
    wait_until(lambda: "Waiting" in waiting.stderr.readline())
    server.start()
    assert finish(waiting, 0).verdict["max_context"] == 256


def test_clean_stops_its_own_job_and_removes_only_its_own_files(held, home, tmp_path):
    held.start()
    workdir = home / "edgectx/board"
    theirs = [
        workdir / name
        for name in (
            "notes.txt",
            "models/llama.gguf",
            f"models/{'a' * 64}.gguf",
            f"jobs/{'b' * 16}/pid",
            "lock",
            "venv/bin/python",
        )
    ]
    for file in theirs:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    (interrupted := workdir / "edgectx-new-venv").mkdir()
    (interrupted / "edgectx-made").touch()
    # A job that died, whose number has since gone to another process.
    (stale := workdir / "jobs" / ("f" * 16)).mkdir()
    (stale / "pid").write_text(f"{held.process.pid}\n")
    (stale / "boot").write_bytes(next(workdir.glob("jobs/*/boot")).read_bytes())
    assert "Stopped run night of" in edgectx("clean", "--engine").stdout
    assert "was removed while it ran" in finish(held.process, 3).stderr
    assert not agent_processes(tmp_path)
    assert {file for file in workdir.rglob("*") if file.is_file()} == {*theirs, workdir / "edgectx.lock"}


def test_another_board_on_the_same_port_does_not_continue_a_run(tiny, tmp_path, monkeypatch):
    run(tiny, "256", "--run-id", "a")
    (uname := tmp_path / "uname").write_text(
        f'#!/bin/sh\n[ "$1" = -n ] && echo other || {shutil.which("uname")} "$@"'
    )
    uname.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert "and is now other" in run(tiny, "256", "--run-id", "a", code=2).stderr


@pytest.mark.slow
def test_a_complete_run_is_printed_again_only_if_nothing_has_changed(tiny, tmp_path, write_profile):
    (firmware := tmp_path / "version").write_text("1.4")
    flags = (
        "--board",
        write_profile(f'address = "local"\nfirmware_command = "cat {firmware}"'),
        "--run-id",
        "a",
    )
    first = run(tiny, "256", *flags).json
    assert run(tiny, "256", *flags).json == first
    assert "seed was 0, and is now 1" in run(tiny, "256", *flags, "--seed", "1", code=2).stderr
    assert "the model's hash" in run(write_tiny(tmp_path / "tiny.gguf", seed=1), "256", *flags, code=2).stderr
    other = faulty_python(tmp_path, startup="llama_cpp.__version__ = '0.3.99'")
    assert "llama_cpp_python was 0.3.38" in run(tiny, "256", *flags, "--python", other, code=2).stderr
    firmware.write_text("1.5")
    assert "firmware was 1.4, and is now 1.5" in run(tiny, "256", *flags, code=2).stderr
    assert edgectx("show", "a", "--json").json == first


def test_after_an_upgrade_a_complete_run_is_printed_and_an_unfinished_one_is_not_continued(tiny, monkeypatch):
    options = Options(model=tiny, lengths="256", checks="none", run_id="a")
    first = measure(options)
    monkeypatch.setattr("edgectx.engines.llamacpp.engine.agent_sha256", lambda: "a later agent")
    again = measure(options)
    assert (again.to_json(), again.replayed, first.replayed) == (first.to_json(), True, False)
    with open_store() as store:
        store.save(replace(store.find("a"), status=Status.CANCELLED), first)
    with pytest.raises(InputError, match="and is now a later agent"):
        measure(options)
