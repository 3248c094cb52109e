"""Whole runs of the real llama-server, over the real adbd with mksh and toybox."""

import os

import pytest

from edgectx.board.profile import shipped_profiles
from edgectx.core.samples import FailureCause
from edgectx.store.store import open_store
from tests.support.adbd import FINGERPRINT
from tests.support.cli import edgectx, run
from tests.support.system import conda_program
from tests.support.tiny import KV_BYTES_A_TOKEN

pytestmark = pytest.mark.slow

LIMITS = ("--max-kv", f"{1400 * KV_BYTES_A_TOKEN}B", "--min-free", "1MiB", "--threads", "1")
FOLDER = "/data/local/tmp/llama.cpp"


@pytest.fixture
def board(write_profile):
    def write(address, before="", rest="", program=f"{FOLDER}/bin/llama-server"):
        start = f"{before}{program} -m {{model}} -c {{context}} --port 18080"
        server = f"url = \"http://127.0.0.1:18080/v1\"\nstart = '''{start}'''\n{rest}"
        return "--board", write_profile(f'address = "{address}"\n[server]\n{server}')

    return write


def gate(model, *flags, code=0):
    usual = ("--require", "512", "--lengths", "512", "--max-ttft", "none", "--checks", "none", "--json")
    return edgectx("gate", "--model", model, *usual, *LIMITS, *flags, code=code)


def deaths(outcome):
    with open_store() as store:
        return [sample.death for sample in store.samples(outcome.json["run_id"]) if sample.death]


def in_the_timed_request(action):
    """For a relay. The action is taken once, when the first request that follows a load is on its way."""
    actions, loaded = [action], []

    def on_payload(payload):
        if b"-watch" in payload:
            loaded.append(True)
        if actions and loaded and b"/chat/completions" in payload:
            actions.pop()()

    return on_payload


def test_the_verdict_is_that_over_ssh_though_adbd_is_old_or_killed(
    tiny, adbd, adb_relay, board, start_server
):
    def findings(outcome):
        figures = ("status", "failed", "kv_bytes", "deaths", "cold")
        return outcome.verdict, {n: [row[name] for name in figures] for n, row in outcome.rows.items()}

    ssh = start_server()
    flags = board(ssh.address, program=conda_program("llama-server"))
    expected = run(tiny, "1280,1536", *flags, "--identity", ssh.key, "--host-key", "any", *LIMITS)
    assert (expected.verdict["max_context"], expected.verdict["limited_by"]) == (1280, ["kv"])

    killing = adb_relay("current", in_the_timed_request(lambda: adbd.order("kill", "start")))
    killed = run(tiny, "1280,1536", *board(killing.address), *LIMITS)
    old = run(tiny, "1280,1536", *board(adb_relay("old").address, rest='requests = "board"'), *LIMITS)
    assert deaths(killed) == [FailureCause.GONE]
    for outcome, timed_on in ((killed, "host"), (old, "board")):
        assert findings(outcome) == findings(expected)
        row = outcome.rows[1280]
        assert row["server"]["timed_on"] == timed_on
        assert row["peak_memory_bytes"] == pytest.approx(expected.rows[1280]["peak_memory_bytes"], rel=0.25)


def test_a_run_goes_on_after_a_reboot(tiny, adbd, adb_relay, board):
    relay = adb_relay("current", in_the_timed_request(lambda: adbd.order("cut power", "start")))
    assert deaths(gate(tiny, *board(relay.address))) == [FailureCause.REBOOT]


def test_the_android_profile_names_the_build_the_heat_and_what_a_shell_does_not_show(tiny, adbd):
    adbd.become_android()
    (adbd.tmp / "thermalservice").write_text("IsStatusOverride: false\nThermal Status: 2\nHAL Ready: true\n")
    outcome = gate(tiny, "--board", "android", "--address", adbd.address, "--expect-firmware", FINGERPRINT)
    described = outcome.json["board"]
    assert (described["firmware"], described["workdir"]) == (FINGERPRINT, "/data/local/tmp/edgectx")
    assert (described["identity"]["model"], described["identity"]["serial"]) == ("Slate 3", "R5CT1234")
    assert outcome.rows[512]["conditions"]["throttled"] is True
    assert "does not kill as it would an app" in " ".join(edgectx("show", "latest").stdout.split())
    edgectx("clean", "--board", "android")
    assert os.listdir(adbd.tmp / "edgectx") == []


@pytest.mark.planted("lmkd kills the engine once, and a second try would pass")
def test_a_kill_by_lmkd_fails_the_length_as_oom(tiny, adbd, board):
    adbd.become_android()
    line = (
        "$(date +%s).250   412   412 I lowmemorykiller: Kill 'llama-server' (9), uid 2000, oom_score_adj 1000"
    )
    log = "/data/local/tmp/logcat"
    once = f'[ -e {log} ] || {{ echo "  {line}" >{log}; kill -9 $$; }}; '
    outcome = gate(tiny, *board(adbd.address, before=once), code=1)
    assert "lmkd" in outcome.rows[512]["reasons"]["oom"]


def test_init_doctor_and_bench_take_an_adb_address(tiny, adbd, tmp_path):
    adbd.become_android()
    edgectx("init", "--board", adbd.address, "--threads", "1", "--out", profile := tmp_path / "slate.toml")
    start = shipped_profiles()["android"].read_text().partition("start = ")[2]
    assert start in profile.read_text()
    with profile.open("a") as file:
        file.write('\n[hooks]\nafter = ": >/data/local/tmp/after"\n')
    findings = edgectx("doctor", "--board", profile, "--model", tiny, "--json").json["findings"]
    levels = {each["check"]: each["level"] for each in findings}
    assert {levels[check] for check in ("board", "work folder", "requests", "server", "disk")} == {"ok"}
    (suite := tmp_path / "suite.toml").write_text(
        f'[defaults]\nlengths = "512"\nchecks = "none"\n'
        f'[boards.a]\nboard = "{profile}"\n[models.m]\nmodel = "{tiny}"\n'
    )
    assert "512" in edgectx("bench", suite).stdout
    assert (adbd.tmp / "after").exists()
