"""The local run of macOS and Windows, as far as Linux can stand in: no shell, no /proc, no fork, no flock."""

import shutil

import psutil
import pytest
from filelock import FileLock

import edgectx
from edgectx.options import BoardOptions
from edgectx.workflows.setup.commands import examine_board
from tests.support.faults import faulty_python
from tests.support.system import agent_processes, wait_until
from tests.support.tiny import KV_BYTES_A_TOKEN

NO_PROC = """
import pathlib

def read_text(path, *arguments, read=pathlib.Path.read_text, **options):
    if path.parts[:2] == ("/", "proc"):
        raise FileNotFoundError
    return read(path, *arguments, **options)

pathlib.Path.read_text = read_text
del os.fork, os.sched_getaffinity
sys.modules["fcntl"] = None
"""


@pytest.fixture(autouse=True)
def no_shell(monkeypatch, tmp_path):
    sleep = shutil.which("sleep")
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "sleep").symlink_to(sleep)
    monkeypatch.setattr("edgectx.agent.conditions._major_faults", lambda _: None)
    monkeypatch.setattr("edgectx.agent.conditions.process_status", lambda _: {})


def measure(tiny, **options):
    return edgectx.measure(edgectx.Options(model=tiny, checks="none", no_refine=True, **options))


def test_it_measures_what_psutil_can_and_names_the_rest(tiny, tmp_path, write_profile):
    hooks = f'[hooks]\nload = "echo $$ >{tmp_path}/load; sleep 600; :"\nafter = ": >{tmp_path}/after"'
    board = write_profile(f'address = "local"\nfirmware_command = "echo v7"\n{hooks}')
    result = measure(tiny, lengths="512", board=board, python=str(faulty_python(tmp_path, startup=NO_PROC)))
    (row,) = result.lengths
    assert (result.exit_code, result.board["firmware"], row.kv_bytes) == (0, "v7", 512 * KV_BYTES_A_TOKEN)
    assert result.board["memory_total_bytes"] == psutil.virtual_memory().total
    assert row.peak_memory_bytes > tiny.stat().st_size
    assert (row.memory["anonymous_bytes"], row.memory["swap_bytes"]) == (None, None)
    assert {"swap", "throttling"} <= result.verdict.unchecked.keys()
    assert (tmp_path / "after").exists()
    assert not agent_processes(tmp_path)
    assert not psutil.pid_exists(int((tmp_path / "load").read_text()))


@pytest.mark.slow
def test_a_crash_fails_its_length(tiny, tmp_path):
    python = faulty_python(tmp_path, "if length > 512: die(signal.SIGSEGV)", shell="ulimit -c 0")
    verdict = measure(tiny, lengths="512,1k", python=str(python)).verdict
    assert (verdict.max_context, verdict.limited_by) == (512, ["crash"])
    wait_until(lambda: not agent_processes(tmp_path))


@pytest.mark.slow
def test_doctor_finds_it_ready_unless_another_run_holds_it(tmp_path):
    def problems():
        findings = examine_board(BoardOptions(workdir=str(tmp_path)), None, edgectx.Progress())
        return [finding.check for finding in findings if finding.level == "problem"]

    assert problems() == []
    with FileLock(tmp_path / "edgectx.lock"):
        assert problems() == ["other jobs"]
