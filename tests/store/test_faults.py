"""A store that is read-only, full or damaged gives an error with a remedy. `finish` refuses a traceback."""

import os
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from edgectx import InputError, list_runs, load_result
from edgectx.store.history import load_history
from edgectx.store.records import find_bench, import_record
from edgectx.util.paths import data_dir
from tests.support.cli import edgectx, finish, run_flags
from tests.support.system import program

HERE = Path(__file__).parent
JOB = "night-1/lab/tiny"


def execute(script):
    with closing(sqlite3.connect(data_dir() / "runs.sqlite")) as connection:
        connection.executescript(script)


def restricted(*arguments, code, prefix=(), **options):
    command = [*prefix, sys.executable, "-m", "edgectx", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return finish(subprocess.Popen(command, text=True, **pipes, **options), code)


@pytest.fixture
def two_runs():
    execute((HERE / "format-2.sql").read_text())
    return import_record(HERE / "export-1.json").run_id


@pytest.fixture
def read_only():
    home = data_dir()
    # Root writes whatever the mode says, unless it gives up that right.
    prefix = [program("setpriv", "util-linux"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def command(*arguments, code):
        subprocess.run(["chmod", "-R", "a-w", home], check=True)
        return restricted(*arguments, code=code, prefix=prefix)

    yield command
    subprocess.run(["chmod", "-R", "u+w", home], check=True)


@pytest.mark.parametrize("used", [False, True])
def test_a_read_only_home_is_named_before_anything_is_measured(read_only, tiny, used):
    if used:
        edgectx(*run_flags(tiny, "256", "--threads", "1"))
    said = read_only(*run_flags(tiny, "256"), code=2).stderr
    assert "cannot write" in said
    assert "Set EDGECTX_HOME to a folder that you can write" in said


def test_a_read_only_store_can_be_read_even_in_an_older_format(read_only):
    execute((HERE / "format-2.sql").read_text())
    assert JOB in read_only("runs", code=0).stdout
    assert "night-1" in read_only("history", code=0).stdout
    assert read_only("show", "latest", "--json", code=0).json["run_id"] == JOB
    assert "Set EDGECTX_HOME" in read_only("import", HERE / "export-1.json", code=2).stderr


def test_a_full_store_is_exit_3_and_loses_nothing():
    import_record(HERE / "export-1.json")
    size = (data_dir() / "runs.sqlite").stat().st_size
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}
    assert "Free some space" in restricted("import", HERE / "export-1-questions.json", code=3, **full).stderr
    assert len(restricted("runs", "--json", code=0, **full).json["runs"]) == 1


@pytest.mark.parametrize(
    ("damage", "part"),
    [
        ("UPDATE runs SET record = substr(record, 1, 50) WHERE", "record"),
        ("UPDATE runs SET record = CAST(x'ff00fe' AS TEXT) WHERE", "record"),
        ("UPDATE samples SET data = '{' WHERE position = 2 AND", "sample 2"),
        ("UPDATE samples SET data = 7 WHERE position = 2 AND", "sample 2"),
        ("UPDATE samples SET kind = 'x' WHERE position = 2 AND", "sample 2"),
        ("DELETE FROM samples WHERE position = 2 AND", "sample 2"),
        ("UPDATE samples SET data = '{}' WHERE position = 2 AND", "samples"),
    ],
)
def test_a_damaged_run_is_named_and_the_others_list_and_open(two_runs, damage, part):
    execute(f"{damage} run_id = '{JOB}'")
    # It is the newest, and an earlier run must not stand in for it.
    with pytest.raises(InputError, match=f"run {JOB} is damaged in the store, in its {part}"):
        load_result("latest")
    assert [(run.run_id, run.status) for run in list_runs()] == [(JOB, "error"), (two_runs, "completed")]
    assert load_result(two_runs).exit_code == 0
    (series,) = load_history(None, None, None, (left_out := []).append)
    assert ([point.run_id for point in series.points], left_out) == ([two_runs], [JOB])


def test_the_commands_tell_of_a_damaged_run(two_runs):
    execute(f"UPDATE runs SET record = 'x', summary = 'x' WHERE run_id = '{JOB}'")
    assert "(damaged in the store)" in edgectx("runs").stdout
    assert f"Run {JOB} is damaged" in edgectx("history").stderr
    assert "measure again under a new id" in edgectx("show", JOB, code=2).stderr


@pytest.mark.parametrize("damage", ["UPDATE runs SET summary = '{}'", "UPDATE points SET point = 'x'"])
def test_a_damaged_summary_or_point_is_derived_again(two_runs, damage):
    before = list_runs(), load_history(None, None, None)
    execute(damage)
    assert (list_runs(), load_history(None, None, None)) == before


def test_a_damaged_bench_is_named_and_its_runs_open(two_runs):
    execute("UPDATE benches SET record = '[]'")
    with pytest.raises(InputError, match="bench night-1 is damaged"):
        find_bench("night-1")
    assert load_result(JOB).exit_code == 0
