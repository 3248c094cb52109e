"""A bench's id given again. Nothing finished is overwritten, and a pass is about now."""

import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from junitparser import JUnitXml

from edgectx import BenchOptions, GateOptions, InputError, list_runs, measure, run_bench
from edgectx.core.results import Status
from edgectx.store.records import find_bench
from edgectx.store.store import open_store
from edgectx.util.paths import data_dir
from tests.support.cli import edgectx
from tests.support.faults import faulty_python
from tests.support.standin import StandIn
from tests.support.system import free_port


@pytest.fixture
def suite(tiny, tmp_path):
    """Writes a suite of local boards, each given as its own keys."""
    (tmp_path / "version").write_text("1.4")
    (tmp_path / "lab.toml").write_text(f'address = "local"\nfirmware_command = "cat {tmp_path}/version"')

    def write(**boards):
        text = '[defaults]\nchecks = "none"\nrequire = 512\nmax_ttft = "none"\nthreads = 1\n'
        text += f'board = "lab.toml"\npython = "{sys.executable}"\n[models.tiny]\nmodel = "{tiny}"\n'
        text += "".join(
            f'[boards.{name}]\nworkdir = "{tmp_path / name}"\n{keys}\n' for name, keys in boards.items()
        )
        (tmp_path / "rack.toml").write_text(text)
        return tmp_path / "rack.toml"

    return write


BROKEN = 'python = "/bin/false"'


def bench(suite, **options):
    return run_bench(suite, BenchOptions(**{"bench_id": "rel"} | options))


@pytest.mark.planted("a passed bench's id is repeated")
def test_a_finished_bench_is_exit_2_and_leaves_no_green_report(suite, tmp_path):
    assert bench(suite(a="")).exit_code == 0
    said = edgectx("bench", suite(a=""), "--bench-id", "rel", "--junit", tmp_path / "out.xml", code=2).stderr
    assert "bench rel is finished" in said
    assert "edgectx show rel" in said
    assert JUnitXml.fromfile(str(tmp_path / "out.xml")).errors == 1


@pytest.mark.slow
@pytest.mark.planted("a repeated bench erases the pass that last-pass needs")
def test_after_a_repeat_the_last_pass_is_still_there_and_fails_the_slow_firmware(suite, tmp_path):
    edgectx("bench", suite(a=""), "--bench-id", "rel")
    (tmp_path / "version").write_text("1.5")
    slow = suite(a=f'python = "{faulty_python(tmp_path, "time.sleep(size / 200)")}"')
    repeated = edgectx("bench", slow, "--bench-id", "rel", code=None)
    (job,) = edgectx("bench", slow, "--baseline", "last-pass", "--json", code=1).json["jobs"]
    assert (job["baseline"], job["reason"][:11], repeated.code) == ("rel/a/tiny", "TTFT at 512", 2)


@pytest.mark.slow
def test_resuming_measures_what_is_left_and_keeps_what_was_finished(suite):
    small = 'max_kv = "1KiB"'
    first = bench(suite(a="", b=BROKEN, c=small))
    assert [job.status for job in first.jobs] == ["pass", "error", "fail"]
    # Neither leaving out the failure nor lifting its limit takes it back.
    with pytest.raises(InputError, match="has finished the job c/tiny, which the suite now leaves out"):
        bench(suite(a="", b=""))
    done = bench(suite(a="", b="", c=""), bench_id=None, resume=True)
    assert [(job.status, job.replayed) for job in done.jobs] == [
        ("pass", True),
        ("pass", False),
        ("fail", True),
    ]
    assert find_bench("rel").jobs[::2] == first.jobs[::2]
    assert bench(suite(a=""), bench_id=None, resume=True).bench_id != "rel"


@pytest.mark.slow
def test_a_resumed_bench_passes_once_its_earlier_pass_is_confirmed(suite):
    bench(suite(a="", b=BROKEN))
    assert (bench(suite(a="", b="")).exit_code, find_bench("rel").exit_code, len(list_runs())) == (0, 0, 2)


@pytest.mark.slow
@pytest.mark.planted("a bench is resumed on other firmware, and its pass is erased")
def test_a_pass_on_other_firmware_is_kept_and_does_not_count_for_a_resumed_bench(suite, tmp_path):
    first = bench(suite(a="", b=BROKEN))
    (tmp_path / "version").write_text("1.5")
    again, stored = bench(suite(a="", b="")), find_bench("rel")
    assert stored.jobs[0] == first.jobs[0]
    assert (again.exit_code, stored.exit_code) == (3, 3)
    assert "firmware was 1.4, and is now 1.5" in again.jobs[0].reason


@pytest.mark.planted("a bench's unmeasured job is dropped, and the bench repeated")
def test_a_bench_with_nothing_left_to_measure_does_not_pass(suite):
    bench(suite(a="", b=BROKEN))
    with pytest.raises(InputError, match="bench rel is finished"):
        bench(suite(a=""))


@pytest.mark.planted("an earlier gate has the id of a new bench's job")
def test_a_run_that_the_bench_did_not_measure_is_not_taken_for_its_job(suite, tiny, tmp_path):
    flags = {"checks": "none", "require": 512, "max_ttft": "none", "threads": 1, "run_id": "rel/a/tiny"}
    measure(GateOptions(model=tiny, board=str(tmp_path / "lab.toml"), **flags))
    with pytest.raises(InputError, match="run rel/a/tiny exists, and this bench did not measure it"):
        bench(suite(a=""))


def test_a_job_that_ended_just_before_its_bench_died_is_entered_in_the_record(suite):
    done = bench(suite(a=""))
    with open_store() as store:
        jobs = [replace(done.jobs[0], status="not_run", run_id=None, figures=None)]
        store.save_bench(replace(done, status=Status.RUNNING, jobs=jobs))
    with pytest.raises(InputError, match="bench rel is finished"):
        bench(suite(a=""))
    assert find_bench("rel") == done


@pytest.mark.slow
def test_last_pass_does_not_step_over_a_damaged_bench(suite):
    bench(suite(a=""))
    with closing(sqlite3.connect(data_dir() / "runs.sqlite")) as connection:
        connection.executescript("UPDATE benches SET record = 'x'")
    with pytest.raises(InputError, match="bench rel is damaged"):
        bench(suite(a=""), bench_id=None, baseline="last-pass")
    assert bench(suite(a=""), bench_id=None).exit_code == 0


@pytest.mark.slow
@pytest.mark.planted("one board's memory triples in a bench with no baseline")
def test_the_headline_counts_what_got_worse_and_that_board_comes_first(suite, tmp_path):
    edgectx("bench", suite(small="require = 256", grown=""))
    hungry = faulty_python(tmp_path, startup="kept.append(b'x' * 600 * 2**20)")
    files = ("--html", tmp_path / "out.html", "--bench-id", "two")
    text = edgectx("bench", suite(small="require = 256", grown=f'python = "{hungry}"'), *files).stdout
    headline = text.splitlines()[-1]
    assert "got worse; the worst board is grown (pass, context 512, memory at 512 went from " in headline
    assert text.index("grown") < text.index("small")
    assert "<h1>PASS, but " in (tmp_path / "out.html").read_text()
    assert edgectx("show", "two", "--json").json["worst_board"] == "grown"


@pytest.mark.slow
@pytest.mark.planted("a bench is resumed after the server that had passed has died")
def test_an_earlier_pass_does_not_count_once_its_server_is_dead(tiny, tmp_path):
    port = free_port()
    with closing(StandIn(tiny)) as first:
        text = '[defaults]\nchecks = "none"\nrequire = 512\nmax_ttft = "none"\n'
        text += f'[models.tiny]\nmodel = "{tiny}"\n'
        text += f'[boards.a]\nboard = "{first.url}"\n[boards.b]\nboard = "http://127.0.0.1:{port}/v1"\n'
        (suite := tmp_path / "rack.toml").write_text(text)
        assert [job.status for job in bench(suite).jobs] == ["pass", "error"]
    with closing(StandIn(tiny, port)):
        resumed = bench(suite)
    assert (resumed.exit_code, [job.status for job in resumed.jobs]) == (3, ["error", "pass"])
    # The stored bench keeps the old pass, and its report must not be green for that.
    edgectx("report", "rel", "--out", tmp_path / "out.xml")
    assert JUnitXml.fromfile(str(tmp_path / "out.xml")).errors == 1


@pytest.mark.planted("a bench's baseline comes from a variable that is not set")
def test_an_empty_baseline_is_refused(suite):
    with pytest.raises(InputError, match="--baseline is empty"):
        bench(suite(a=""), baseline="")
