"""No command grows with its data: dropbear takes 9000 bytes, and an old adbd 4096."""

import sys
from pathlib import PurePosixPath

import paramiko
import pytest

import edgectx
from edgectx.board.job import Job
from edgectx.board.links.local import LocalLink
from edgectx.board.shell import Script, Shell
from edgectx.util.errors import LinkLostError
from edgectx.util.progress import Progress
from tests.support.chat_standin import ChatStandIn

LONG_STEP = "it's 板子 " * 30_000 + "\n"
DROPBEAR_BYTES, OLD_ADBD_BYTES = 9000, 4096


class DropsOnce(LocalLink):
    dropped = False

    def append(self, source, path, on_bytes):
        if not self.dropped:
            self.dropped = True
            with open(path, "ab") as file:
                file.write(source.read(1000))
            raise LinkLostError("cut.", "Wait.")
        super().append(source, path, on_bytes)


def test_a_long_step_arrives_whole_and_once_though_the_link_drops_under_it(tmp_path):
    job = Job(Shell(DropsOnce(), "board", 1, Progress(), None), PurePosixPath(tmp_path / "jobs/a"))
    job.attach()
    assert not job.send("1", LONG_STEP, job._seen.boot_id)
    job.start(Script('{ sh -c "sleep 30; :" "$job" >/dev/null 2>&1 & echo $! >"$job/pid"; }'))
    try:
        assert job.send("1", LONG_STEP, job._seen.boot_id)
        assert (tmp_path / "jobs/a/inbox").read_text() == "\n" + LONG_STEP
    finally:
        job.stop()


@pytest.fixture
def over_dropbear(start_server, write_profile, tiny, monkeypatch):
    """Measures, sees that no command was too long for an old adbd, and gives the longest step's size."""
    commands, steps, execute, send = [], [], paramiko.Channel.exec_command, Job.send
    monkeypatch.setattr(
        paramiko.Channel, "exec_command", lambda self, text: commands.append(text) or execute(self, text)
    )
    monkeypatch.setattr(Job, "send", lambda self, *step: steps.append(step[1]) or send(self, *step))
    server = start_server("dropbear")

    def measure(table="", **options):
        board = f'address = "{server.address}"\nidentity = "{server.key}"\nhost_key = "any"\n'
        board += f'python = "{sys.executable}"\n[hooks]\nbefore = "true"\nafter = "true"\n{table}'
        usual = {"model": tiny, "board": write_profile(board), "no_refine": True, "checks": "none"}
        result = edgectx.measure(edgectx.Options(**usual | options))
        assert (result.error, result.exit_code) == (None, 0)
        assert max(len(command.encode()) for command in commands) < OLD_ADBD_BYTES
        return max(len(step.encode()) for step in steps)

    return measure


@pytest.mark.slow
def test_a_long_answer_is_checked_over_dropbear(over_dropbear, tmp_path, monkeypatch):
    # The model writes on to the end of its room, as one that thinks may.
    monkeypatch.setattr("edgectx.engines.llamacpp.engine._TIMED_TOKENS", 1536)
    (tmp_path / "a.txt").write_text("the visitor was in the web")
    assert over_dropbear(prompt=[tmp_path / "a.txt"], answer_tokens=1536, threads=1) > DROPBEAR_BYTES


@pytest.mark.exhaustive
@pytest.mark.slow
def test_the_agent_s_turns_and_soak_can_cross_dropbear_as_files(over_dropbear, monkeypatch):
    # With a real vocabulary they are several times as long as with this one.
    monkeypatch.setattr("edgectx.board.job._LONGEST_INLINE_BYTES", 0)
    over_dropbear(lengths="512", threads=1, checks="chat", min_chat_recall=0, soak="1s")


@pytest.mark.slow
def test_requests_made_on_the_board_cross_dropbear(over_dropbear, tiny, tmp_path):
    (tmp_path / "system.txt").write_text("it's '' " * 300)
    server = ChatStandIn(tiny)
    try:
        table = f'[server]\nurl = "{server.url}"\nrequests = "board"\ncounts = "trust"'
        options = {"lengths": "2560", "max_turn_ttft": "1m", "system_file": tmp_path / "system.txt"}
        assert over_dropbear(table, **options) > OLD_ADBD_BYTES
    finally:
        server.close()
