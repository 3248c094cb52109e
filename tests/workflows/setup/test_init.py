import shutil
from contextlib import closing

import pytest

from edgectx import InputError, Progress
from edgectx.board.profile import load_profile, shipped_profiles
from edgectx.options import BoardOptions
from edgectx.run.request import make_board_request
from edgectx.util.tomlfile import read_toml
from edgectx.workflows.setup import init
from tests.support.cli import edgectx, run


@pytest.fixture
def drafted(tmp_path):
    def draft(threads=None, **options):
        with closing(make_board_request(BoardOptions(**options)).board(Progress())) as board:
            init.write_profile(board, tmp_path / "new.toml", False, threads)
        return load_profile(str(tmp_path / "new.toml"), {})[1]

    return draft


@pytest.mark.slow
def test_the_profile_of_a_board_over_ssh_runs_from_another_folder(start_server, tiny, tmp_path, monkeypatch):
    server = start_server()
    monkeypatch.chdir(server.folder)
    out = tmp_path / "实验室 it's" / "a.toml"
    edgectx("init", *server.flags(), "--identity", "id", "--out", out, "--threads", "1")
    monkeypatch.chdir(tmp_path)
    ran = run(tiny, "256", "--board", out).json
    assert (ran["board"]["address"], ran["effective"]["threads"]) == (server.address, 1)


RK3588 = [414] * 4 + [1024, 1024, 1002, 1002]


@pytest.mark.parametrize(
    ("capacities", "asked", "cpus", "threads"),
    [
        (RK3588, None, (4, 5, 6, 7), 4),
        (RK3588, 2, (4, 5, 6, 7), 2),
        (RK3588, 8, None, 8),
        ([1024] * 4, None, None, None),
    ],
)
def test_the_fast_cores_are_chosen_if_the_threads_fit_on_them(
    drafted, tmp_path, monkeypatch, capacities, asked, cpus, threads
):
    for cpu, capacity in enumerate(capacities):
        (folder := tmp_path / f"sys/devices/system/cpu/cpu{cpu}").mkdir(parents=True)
        (folder / "cpu_capacity").write_text(f"{capacity}\n")
    monkeypatch.setenv("EDGECTX_SYSTEM_ROOT", str(tmp_path))
    profile = drafted(asked)
    assert (profile.runtime.cpus, profile.runtime.threads) == (cpus, threads)
    assert not profile.limits.model_fields_set


def test_a_board_with_a_server_and_no_python_gets_that_server(drafted, tmp_path, monkeypatch):
    (tmp_path / "ollama").symlink_to(shutil.which("true"))
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    server = drafted(python="absent").server
    assert server.model_dump(exclude_unset=True) == read_toml(shipped_profiles()["ollama"])["server"]


def test_what_was_given_stands_and_no_file_is_replaced_unasked(drafted, write_profile):
    given = write_profile(
        'address = "local"\n[runtime]\ncpus = "0"\n[limits]\nmemory = "1GiB"\nttft = "none"\n'
        "[hooks]\nbefore = 'echo \"好\" \\\\'"
    )
    before, after = load_profile(str(given), {})[1], drafted(board=given)
    assert after.model_dump() | {"description": None} == before.model_dump()
    with pytest.raises(InputError, match="--force"):
        drafted()
    with pytest.raises(InputError, match="--threads should be"):
        drafted(threads=0)
