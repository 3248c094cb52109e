"""`after` runs once for each `before`, however the job ends, and never beside another host's measurement."""

import contextlib
import signal

import psutil
import pytest

from tests.support.cli import edgectx, finish, run_flags, start
from tests.support.standin import StandIn
from tests.support.system import wait_until

SECRET = "hunter2"


class Lab:
    """A local board. Its hooks keep a diary, and each waits for as long as its `hold-` file exists."""

    def __init__(self, folder, model, server):
        self.folder, self.model, self.server = folder, model, server
        (folder / "diary").touch()

    def _hook(self, name, host):
        note = f"echo {name}-{host} >>{self.folder}/diary"
        return f"{note}; while [ -e {self.folder}/hold-{name}-{host} ]; do sleep 0.05; done # {SECRET}"

    def start(self, host, *flags):
        hooks = "".join(f'hooks.{name} = "{self._hook(name, host)}"\n' for name in ("before", "after"))
        (profile := self.folder / f"{host}.toml").write_text(f'address = "local"\n{hooks}{self.server}')
        return start(*run_flags(self.model, "512", "--board", profile, "--run-id", host, *flags))

    @contextlib.contextmanager
    def holding(self, hook):
        (file := self.folder / f"hold-{hook}").touch()
        try:
            yield
        finally:
            file.unlink()

    @property
    def diary(self):
        return (self.folder / "diary").read_text().split()

    def wait_for(self, *entries):
        wait_until(lambda: self.diary == list(entries), 30)

    def lose_host(self, host, *flags):
        with self.holding(f"before-{host}"):
            process = self.start(host, *flags)
            self.wait_for(f"before-{host}")
            process.kill()
            process.communicate()

    def kill_supervisor(self):
        supervisor = psutil.Process(int(next(self.folder.glob("user/edgectx/board/jobs/*/pid")).read_text()))
        supervisor.kill()
        wait_until(lambda: not supervisor.is_running() or supervisor.status() == "zombie")


@pytest.fixture(params=["agent", "server"])
def lab(request, tiny, tmp_path):
    if request.param == "agent":
        yield Lab(tmp_path, tiny, "")
    else:
        with contextlib.closing(StandIn(tiny)) as server:
            yield Lab(tmp_path, tiny, f'server.url = "{server.url}"\n')


@pytest.mark.slow
@pytest.mark.planted("one host's after hook runs during the next host's measurement")
def test_the_board_stays_locked_until_after_has_ended(lab):
    with lab.holding("after-a"):
        first = lab.start("a")
        lab.wait_for("before-a", "after-a")
        assert "is busy with the after hook of run a" in finish(lab.start("b"), 3).stderr
        queued = lab.start("b", "--queue", "5m")
        wait_until(lambda: "Waiting" in queued.stderr.readline())
        assert lab.diary == ["before-a", "after-a"]
    finish(first, 0)
    finish(queued, 0)
    assert lab.diary == ["before-a", "after-a", "before-b", "after-b"]


@pytest.mark.slow
def test_after_runs_when_the_lease_ends_and_not_again_on_clean(lab):
    with lab.holding("after-a"):
        lab.lose_host("a", "--lease", "3s")
        lab.wait_for("before-a", "after-a")
        assert "is busy with" in finish(lab.start("b"), 3).stderr
    edgectx("clean")
    assert lab.diary == ["before-a", "after-a"]


@pytest.mark.slow
@pytest.mark.parametrize("killed", [False, True])
def test_clean_runs_after_once_and_leaves_no_copy_of_it(lab, home, killed):
    lab.lose_host("a")
    copies = [file for file in home.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes()]
    assert [file.stat().st_mode & 0o077 for file in copies] == [0]
    if killed:
        lab.kill_supervisor()
    for _ in range(2):
        edgectx("clean")
        assert lab.diary == ["before-a", "after-a"]
    assert not (home / "edgectx/board/jobs").exists()


@pytest.mark.slow
def test_the_next_host_runs_a_killed_job_s_after_before_it_measures(lab):
    lab.lose_host("a")
    lab.kill_supervisor()
    finish(lab.start("b"), 0)
    assert lab.diary == ["before-a", "after-a", "before-b", "after-b"]


@pytest.mark.slow
def test_a_host_that_slept_past_its_lease_runs_before_again(lab):
    with lab.holding("before-a"):
        process = lab.start("a", "--lease", "5s")
        lab.wait_for("before-a")
        process.send_signal(signal.SIGSTOP)
    try:
        lab.wait_for("before-a", "after-a")
    finally:
        process.send_signal(signal.SIGCONT)
    finish(process, 0)
    assert lab.diary == ["before-a", "after-a", "before-a", "after-a"]


@pytest.mark.slow
def test_a_host_whose_job_died_does_not_run_after_beside_the_next_host(lab):
    with lab.holding("before-a"):
        first = lab.start("a")
        lab.wait_for("before-a")
        first.send_signal(signal.SIGSTOP)
    lab.kill_supervisor()
    with lab.holding("before-b"):
        second = lab.start("b")
        try:
            lab.wait_for("before-a", "after-a", "before-b")
        finally:
            first.terminate()
            first.send_signal(signal.SIGCONT)
        finish(first, 143)
        assert lab.diary == ["before-a", "after-a", "before-b"]
    finish(second, 0)


def test_a_failing_after_is_warned_of_and_what_it_starts_lives_on(tiny, tmp_path, write_profile):
    hook = f"sleep 60 & echo $! >{tmp_path}/service; exit 5"
    profile = write_profile(f'address = "local"\nhooks.after = "{hook}"')
    said = edgectx(*run_flags(tiny, "256", "--board", profile)).stderr
    service = psutil.Process(int((tmp_path / "service").read_text()))
    assert service.status() != "zombie"
    service.terminate()
    wait_until(lambda: not service.is_running() or service.status() == "zombie", 10)
    assert "the after hook failed on lab (exit status 5)" in said
