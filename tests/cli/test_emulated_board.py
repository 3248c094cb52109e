"""A real aarch64 kernel that runs out of memory, swaps, panics and hangs."""

import contextlib

import pytest

from edgectx.board.links.ssh.link import SshLink
from edgectx.board.profile import load_profile
from edgectx.board.shell import Shell
from edgectx.util.progress import Progress
from scripts.emulated_board.cache import missing_packages
from scripts.emulated_board.guest import PASSWORD_ENV, Guest
from scripts.emulated_board.wheels import engine_wheel
from tests.support.cli import edgectx, finish, run, run_flags, start
from tests.support.system import missing, wait_until
from tests.support.tiny import write_emulated_model

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]
# 192 MiB of cache: the kernel grants it, and has not got it.
KILLED = 6144
PATIENT = ("--no-refine", "--wait", "5m", "--reconnect", "5m")
PANIC = "sync; (sleep 1; echo c >/proc/sysrq-trigger) >/dev/null 2>&1 &"


@pytest.fixture
def boot(tmp_path_factory, monkeypatch):
    if packages := missing_packages():
        missing("what the emulated board is built with", f"sudo apt-get install {' '.join(packages)}")
    with contextlib.ExitStack() as stack:

        def boot(**options):
            # A short path: the monitor's socket is in it.
            guest = Guest(tmp_path_factory.mktemp("q"), **options)
            stack.callback(guest.stop)
            monkeypatch.setenv(PASSWORD_ENV, guest.password)
            return guest

        yield boot


@pytest.fixture
def model(tmp_path):
    return write_emulated_model(tmp_path / "model.gguf")


def on_board(guest, command):
    with contextlib.closing(SshLink(load_profile(str(guest.profiles["ssh"]), {})[1], guest.password)) as link:
        shell = Shell(link, "guest", 300, Progress(), None)
        shell.connect(300)
        return shell.output(command, "run a test's command", 300)


def interrupted_run(guest, link, model, lengths, command, *flags):
    """Runs a command on the board once the engine is reading the prompt."""
    process = start(*run_flags(model, lengths, "--board", guest.profiles[link], *PATIENT, *flags))
    wait_until(lambda: "reading the prompt" in (process.stderr.readline() or "reading the prompt"), 1500)
    on_board(guest, command)
    return finish(process, 0)


def causes(row):
    return [death["cause"] for death in row["deaths"]]


def test_a_real_oom_binds_over_both_links_and_a_real_panic_is_survived(boot, model):
    guest, lengths = boot(), f"256,{KILLED}"
    over_ssh = run(model, lengths, "--board", guest.profiles["ssh"], *PATIENT)
    assert (over_ssh.verdict["max_context"], over_ssh.verdict["limited_by"]) == (256, ["oom"])
    assert over_ssh.rows[256]["kv_bytes"] == 256 * 2**15

    over_serial = interrupted_run(guest, "serial", model, lengths, PANIC)
    assert over_serial.verdict_on_any_link == over_ssh.verdict_on_any_link
    assert over_serial.rows[256]["prompt_sha256"] == over_ssh.rows[256]["prompt_sha256"]
    assert causes(over_serial.rows[256]) == ["panic"]
    with open(over_serial.json["board"]["console_log"], errors="replace") as file:
        log = file.read()
    assert "Out of memory: Killed process" in log
    assert "Kernel panic - not syncing: sysrq triggered crash" in log
    assert guest.password not in log


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("link", "command", "cause"),
    [("ssh", PANIC, "panic"), ("serial", "sync; (sleep 1; reboot -f) >/dev/null 2>&1 &", "reboot")],
)
def test_a_panic_and_a_reboot_are_told_apart(boot, model, link, command, cause):
    guest = boot()
    assert causes(interrupted_run(guest, link, model, "256", command).rows[256]) == [cause]


@pytest.mark.exhaustive
def test_a_hung_board_is_power_cycled_and_the_run_goes_on(boot, model):
    hang = "sync; (sleep 1; ifconfig eth0 down) >/dev/null 2>&1 &"
    outcome = interrupted_run(boot(), "ssh", model, "256", hang, "--reconnect", "60s")
    assert causes(outcome.rows[256]) == ["timeout"]


@pytest.mark.exhaustive
def test_real_swapping_fails_a_length(boot, model):
    guest = boot()
    on_board(
        guest, "dd if=/dev/zero of=/swap bs=1M count=200 && chmod 600 /swap && mkswap /swap && swapon /swap"
    )
    outcome = run(model, f"256,{KILLED}", "--board", guest.profiles["ssh"], *PATIENT)
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (256, ["swap"])


def test_a_bare_board_is_provisioned_from_wheels(boot, model):
    guest = boot(with_engine=False)
    board = ("--board", guest.profiles["ssh"], "--wait", "5m")
    assert "edgectx provision" in run(model, "256", *board, code=3).json["error"]
    assert "models" not in on_board(guest, "ls .edgectx")
    assert "no C++ compiler" in edgectx("provision", *board, code=3).stderr
    assert "noexec" in edgectx("provision", *board, "--workdir", "/tmp", code=3).stderr
    done = edgectx("provision", *board, "--wheels", engine_wheel(), "--json").json
    assert (done["built_on_board"], done["runtime"]["llama_cpp_python"]) == (False, "0.3.38")

    # The guest's /tmp is a real file system of 8 MiB.
    on_board(guest, "cat /dev/zero >/tmp/full; :")
    assert "disk is full" in run(model, "256", *board, "--workdir", "/tmp", code=3).json["error"]
    assert edgectx("doctor", *board, "--json").json["ready"]


@pytest.mark.exhaustive
def test_the_real_model_on_aarch64_is_within_the_floor_of_this_host(boot, smol):
    flags = ("--board", boot(memory_mib=768).profiles["ssh"], *PATIENT, "--checks", "fidelity")
    row = run(smol, "512", *flags, "--answer-tokens", "16", "--stall-timeout", "1h").rows[512]
    print(row["fidelity"], row["controls"])
    assert 0 < row["fidelity"]["kl"] < 2 * row["fidelity"]["floor"]
