"""Faults at seeded random moments. CI takes the first seeds, and `scripts/test --exhaustive` all of them."""

import random
import shutil
import time

import pytest

from tests.support.cli import edgectx, finish, run, run_flags, start
from tests.support.console import PASSWORD, USER
from tests.support.tiny import KV_BYTES_A_TOKEN

pytestmark = pytest.mark.slow
LENGTHS = "512,2k"
FLAGS = (
    *("--max-kv", f"{1400 * KV_BYTES_A_TOKEN}B", "--checks", "perplexity"),
    *("--max-control-perplexity", "1000", "--max-perplexity-ratio", "100"),
)


def seeds(count):
    return [pytest.param(seed, marks=[pytest.mark.exhaustive] if seed > 2 else []) for seed in range(count)]


def evidence(run_id):
    """Everything about a run that does not vary with the clock."""
    shown = edgectx("show", run_id, "--samples").json
    same = ("prompt_sha256", "kv_bytes", "evaluated", "tokens", "death")
    samples = [
        (s["target"], s["kind"], s["attempt"], [s["data"].get(name) for name in same])
        for s in shown["samples"]
    ]
    return shown["status"], shown["verdict"], samples


@pytest.fixture(scope="module")
def undisturbed(tiny, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EDGECTX_HOME", str(tmp_path_factory.mktemp("undisturbed")))
        run(tiny, LENGTHS, *FLAGS, "--run-id", "a")
        return evidence("a")


def reach_a_random_moment(process, seed):
    """A random stage, and a random way into it: unlike a time, that falls inside the run on any machine."""
    choices = random.Random(seed)
    # The last stages are left out, since they may be over before the fault comes.
    for _ in range(choices.randrange(2, 17)):
        process.stderr.readline()
    time.sleep(choices.random() * 0.1)
    assert process.poll() is None


@pytest.mark.parametrize("seed", seeds(30))
def test_host_killed(tiny, start_server, undisturbed, seed):
    flags = run_flags(
        tiny, LENGTHS, *FLAGS, *start_server(("openssh", "dropbear")[seed % 2]).flags(), "--run-id", "a"
    )
    reach_a_random_moment(process := start(*flags), seed)
    process.kill()
    process.communicate()
    edgectx(*flags)
    assert evidence("a") == undisturbed


@pytest.mark.parametrize("seed", seeds(30))
def test_link_cut(tiny, start_server, relay_to, undisturbed, seed):
    relay = relay_to(server := start_server(("openssh", "dropbear")[seed % 2]))
    flags = run_flags(
        tiny, LENGTHS, *FLAGS, *server.flags(relay.port), "--run-id", "a", "--reconnect", "100ms"
    )
    reach_a_random_moment(process := start(*flags), 100 + seed)
    relay.unplugged = True
    relay.cut()
    finish(process, 3)
    relay.unplugged = False
    edgectx(*flags)
    assert evidence("a") == undisturbed


@pytest.mark.parametrize("seed", seeds(20))
def test_noisy_console(tiny, start_console, write_profile, monkeypatch, undisturbed, seed):
    console = start_console(("bash", "minimal", "busybox")[seed % 3], login=True)
    shutil.copy(tiny, console.home)
    console.noise(seed, byte_rate=1 / 5000, kernel_rate=1 / 20)
    monkeypatch.setenv("BOARD_PASSWORD", PASSWORD)
    profile = write_profile(f'user = "{USER}"\npassword_env = "BOARD_PASSWORD"\nmodel_path = "~"\n')
    # Noise may spoil several logins in a row, which outlasts one attempt to connect.
    board = ("--board", profile, "--address", *console.flags()[1:], "--wait", "2m")
    run(tiny, LENGTHS, *FLAGS, *board, "--run-id", "a")
    assert evidence("a") == undisturbed
    assert console.damaged > 5 < console.kernel_lines
