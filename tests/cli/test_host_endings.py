"""However the host's command ends, the board is set free and `after` runs."""

import signal
import sqlite3
import subprocess
import sys

import pytest

from edgectx import BoardError, Options, measure
from edgectx.store.store import Store
from tests.support.cli import edgectx, finish, run, run_flags, start
from tests.support.faults import faulty_python
from tests.support.system import wait_until


@pytest.fixture
def board(tmp_path, write_profile):
    return write_profile(f'address = "local"\nhooks.after = "echo ran >>{tmp_path}/after"\n')


@pytest.fixture
def held(tiny, board, tmp_path):
    """The flags of a run whose first prefill lasts until `go` exists."""
    wait = f"while not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.05)"
    python = faulty_python(tmp_path, f"if size > 100 and once():\n    {wait}")
    return run_flags(tiny, "256,512", "--board", board, "--python", python, "--run-id", "a")


def require_tidied(tiny, tmp_path):
    assert (tmp_path / "after").read_text() == "ran\n"
    run(tiny, "256")


def command(*arguments):
    return [sys.executable, "-m", "edgectx", *map(str, arguments)]


@pytest.mark.slow
def test_a_terminal_that_closes_ends_the_run_as_sigterm_does(tiny, held, tmp_path):
    # The tests themselves may run under nohup, and a child would inherit that.
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    process = start(*held)
    signal.signal(signal.SIGHUP, inherited)
    wait_until((tmp_path / "fault/once").exists)
    process.send_signal(signal.SIGHUP)
    assert finish(process, 129).json["status"] == "cancelled"
    require_tidied(tiny, tmp_path)


def test_under_nohup_it_goes_on(held, tmp_path):
    process = subprocess.Popen(
        ["nohup", *command(*held)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    wait_until((tmp_path / "fault/once").exists)
    process.send_signal(signal.SIGHUP)
    (tmp_path / "go").touch()
    assert finish(process, 0).json["status"] == "completed"


@pytest.mark.slow
def test_a_pipe_that_closes_in_mid_run_is_no_failure_of_the_board(tiny, held, tmp_path):
    process = subprocess.Popen(command(*held), stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    wait_until((tmp_path / "fault/once").exists)
    process.stdout.close()
    (tmp_path / "go").touch()
    assert process.wait(60) == 141
    assert edgectx("show", "a", "--json", code=None).json["status"] == "cancelled"
    require_tidied(tiny, tmp_path)


@pytest.mark.parametrize("arguments", [("runs",), ("show", "latest"), ("show", "latest", "--json")])
def test_output_that_cannot_be_written_is_told_without_a_traceback(tiny, arguments):
    run(tiny, "256")
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            command(*arguments), stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert (done.returncode, done.stderr.splitlines()[0]) == (
        3,
        "error: cannot write the output: No space left on device.",
    )
    process = subprocess.Popen(command(*arguments), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    with process.stderr:
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_log_that_is_full_loses_no_measurement(tiny):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            command(*run_flags(tiny, "256")), stdout=subprocess.PIPE, stderr=full, check=False
        )
    assert (done.returncode, b'"completed"' in done.stdout) == (0, True)


def test_a_store_that_fills_up_sets_the_board_free(tiny, board, tmp_path, monkeypatch):
    save = Store.save

    def save_until_staged(store, run, result):
        if "staged" in run.board:
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise error
        save(store, run, result)

    monkeypatch.setattr(Store, "save", save_until_staged)
    with pytest.raises(BoardError, match="Free some space"):
        measure(Options(model=tiny, lengths="256", checks="none", board=board))
    require_tidied(tiny, tmp_path)
