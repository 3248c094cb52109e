import csv
import signal
import sys
from itertools import pairwise

import pytest
from junitparser import Error, Failure, JUnitXml, Skipped

from tests.support.cli import edgectx, finish, start
from tests.support.faults import faulty_python
from tests.support.system import agent_processes, free_port, wait_until
from tests.support.tiny import KV_BYTES_A_TOKEN


@pytest.fixture
def write_suite(tiny, tmp_path):
    def write(boards, rest=""):
        defaults = '[defaults]\nchecks = "none"\nrequire = 512\nmax_ttft = "none"\nthreads = 1\n'
        (tmp_path / "rack.toml").write_text(f'{defaults}[models.tiny]\nmodel = "{tiny}"\n{boards}{rest}')
        return tmp_path / "rack.toml"

    return write


def local(name, folder, python=sys.executable):
    return f'[boards.{name}]\nboard = "local"\nworkdir = "{folder / name}"\npython = "{python}"\n'


def over_ssh(name, server, python=sys.executable):
    return (
        f'[boards.{name}]\naddress = "{server.address}"\nidentity = "{server.key}"\nhost_key = "any"\n'
        f'python = "{python}"\nreconnect = "1s"\n'
    )


def statuses(outcome):
    return {job["board"]: job["status"] for job in outcome.json["jobs"]}


@pytest.mark.slow
def test_each_board_gets_its_own_outcome_and_a_failure_outranks_an_error(write_suite, tmp_path):
    boards = local("good", tmp_path) + local("small", tmp_path) + f'max_kv = "{500 * KV_BYTES_A_TOKEN}B"\n'
    boards += f'[boards.off]\nboard = "ssh://127.0.0.1:{free_port()}"\n' + local("spare", tmp_path)
    suite = write_suite(boards, '[[rules]]\nboards = "spare"\nexclude = "on loan"')
    files = ("--junit", tmp_path / "out.xml", "--markdown", tmp_path / "out.md")
    outcome = edgectx("bench", suite, "--json", "--bench-id", "night", *files, code=1)
    assert statuses(outcome) == {"good": "pass", "small": "fail", "off": "error", "spare": "excluded"}
    assert [board["board"] for board in outcome.json["boards"]] == ["small", "off", "good"]
    assert outcome.json["worst_board"] == "small"

    junit = {each.name: next(iter(each)).result for each in JUnitXml.fromfile(str(tmp_path / "out.xml"))}
    kinds = [[type(each) for each in result] for result in junit.values()]
    assert (list(junit)[1], kinds) == ("small/tiny", [[], [Failure], [Error], [Skipped]])
    assert "1 pass, 1 fail, 1 error, 1 excluded" in (tmp_path / "out.md").read_text()
    assert "small/tiny: KV size at 512: " in edgectx("show", "night").stdout
    edgectx("report", "night", "--out", tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8-sig")))
    assert [(row["job_status"], row["context"]) for row in rows[1:3]] == [("fail", "512"), ("error", "")]


def test_a_wrong_model_is_found_before_any_board_is_touched(write_suite, tmp_path):
    suite = write_suite(local("a", tmp_path), '[models.lost]\nmodel = "lost.gguf"')
    (tmp_path / "out.xml").write_text("an earlier pass")
    assert (
        "a/lost: there is no model" in edgectx("bench", suite, "--junit", tmp_path / "out.xml", code=2).stderr
    )
    assert JUnitXml.fromfile(str(tmp_path / "out.xml")).errors == 1
    assert not (tmp_path / "a").exists()


@pytest.mark.slow
def test_the_second_night_names_what_changed_and_a_baseline_fails_on_it(write_suite, tmp_path):
    (tmp_path / "lab.toml").write_text(f'address = "local"\nfirmware_command = "cat {tmp_path}/version"')
    for version, python in (
        ("1.4", sys.executable),
        ("1.5", faulty_python(tmp_path, "time.sleep(size / 400)")),
    ):
        (tmp_path / "version").write_text(version)
        suite = write_suite(f'[boards.a]\nboard = "lab.toml"\npython = "{python}"\n')
        said = edgectx("bench", suite, "--bench-id", f"night-{version}").stdout
    assert "a/tiny: TTFT at 512 went from " in said
    assert "(worse), with firmware 1.5 (was 1.4)." in said
    steps = edgectx("history", "--board", "a", "--json").json["series"][0]["steps"]
    (step,) = (step for step in steps if step["change"]["name"] != "decode")
    assert (step["change"]["name"], step["firmware"], step["confirmed"]) == ("TTFT", "1.5", False)

    held = edgectx("bench", suite, "--baseline", "night-1.4", "--json", code=1).json["jobs"][0]
    assert (held["baseline"], held["reason"][:11]) == ("night-1.4/a/tiny", "TTFT at 512")


@pytest.mark.slow
def test_the_deadline_stops_the_jobs_and_resuming_finishes_them(write_suite, tmp_path):
    python = faulty_python(
        tmp_path, f"if size > 100 and not os.path.exists('{tmp_path}/go'): time.sleep(600)"
    )
    suite = write_suite(local("a", tmp_path, python), "[settings.one]\n[settings.two]\nubatch = 256")
    late = edgectx("bench", suite, "--deadline", "8s", "--json", code=3).json
    assert [job["reason"] for job in late["jobs"]] == ["the deadline came first"] * 2
    assert not agent_processes(tmp_path)
    (tmp_path / "go").touch()
    done = edgectx("bench", suite, "--resume", "--json").json
    assert (done["bench_id"], done["status"]) == (late["bench_id"], "completed")
    assert len(edgectx("runs", "--json").json["runs"]) == 2


@pytest.mark.parametrize(
    ("number", "code"), [pytest.param(signal.SIGTERM, 143, marks=pytest.mark.slow), (signal.SIGKILL, -9)]
)
def test_a_bench_that_is_ended_frees_its_boards_and_leaves_no_pass(write_suite, tmp_path, number, code):
    python = faulty_python(tmp_path, "if size > 100 and once(): time.sleep(600)")
    process = start("bench", write_suite(local("a", tmp_path, python)), "--junit", tmp_path / "out.xml")
    wait_until(python.with_name("once").exists)
    process.send_signal(number)
    finish(process, code)
    wait_until(lambda: not agent_processes(tmp_path))
    assert JUnitXml.fromfile(str(tmp_path / "out.xml")).errors == 1


@pytest.mark.slow
def test_twenty_boards_of_which_two_die_give_eighteen_verdicts_and_two_errors(
    write_suite, start_server, tmp_path
):
    servers, boards, doomed = [start_server("dropbear") for _ in range(20)], "", {}
    for number, server in enumerate(servers):
        if number in (3, 11):
            doomed[server] = faulty_python(server.folder, "if size > 100 and once(): time.sleep(600)")
        boards += over_ssh(f"b{number}", server, doomed.get(server, sys.executable))
    process = start("bench", write_suite(boards), "--json")
    for server, python in doomed.items():
        wait_until(python.with_name("once").exists, 400)
        server.stop()
    outcome = finish(process, 3)
    assert [name for name, status in statuses(outcome).items() if status != "pass"] == ["b3", "b11"]
    assert [job["status"] for job in outcome.json["jobs"]].count("error") == 2
    assert [board["max_context"] for board in outcome.json["boards"]] == [None] * 2 + [512] * 18


@pytest.mark.slow
def test_two_benches_on_two_hosts_never_share_a_board(write_suite, start_server, tmp_path, monkeypatch):
    note = "open(os.path.expanduser('~/log'), 'a').write(f'{os.getppid()}\\n'); time.sleep(0.02)"
    servers, python = [start_server(), start_server()], faulty_python(tmp_path, note)
    boards = "".join(over_ssh(f"b{number}", server, python) for number, server in enumerate(servers))
    suite, processes = write_suite(boards, "[settings.one]\n[settings.two]\nubatch = 256"), []
    for host in ("one", "two"):
        monkeypatch.setenv("EDGECTX_HOME", str(tmp_path / host))
        processes.append(start("bench", suite))
    assert "is busy with run bench-" in "".join(finish(process, 0).stderr for process in processes)
    for server in servers:
        jobs = (server.home / "log").read_text().split()
        # Four jobs, and the board went from one to the next three times.
        assert (len(set(jobs)), sum(one != other for one, other in pairwise(jobs))) == (4, 3)
