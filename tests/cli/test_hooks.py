import psutil
import pytest

from tests.support.cli import edgectx, finish, run, run_flags, start
from tests.support.faults import faulty_python
from tests.support.system import wait_until


def test_before_load_and_after_run_around_the_measurement(tiny, tmp_path, write_profile, home):
    diary = tmp_path / "diary"
    profile = write_profile(
        f'address = "local"\n[hooks]\nbefore = "echo before >>{diary} # token=hunter2"\n'
        f'after = "echo after >>{diary}"\n'
        f'load = "sleep 999 & echo $! >{tmp_path}/pid; echo load >>{diary}; wait"\n'
    )
    python = faulty_python(tmp_path, f"if size > 100: open('{diary}', 'a').write('prefill\\n')")
    outcome = run(tiny, "256", "--board", profile, "--python", python)
    assert diary.read_text().split() == ["before", "load", "prefill", "after"]
    load = int((tmp_path / "pid").read_text())
    wait_until(lambda: not psutil.pid_exists(load) or psutil.Process(load).status() == "zombie", 10)
    assert b"hunter2" not in outcome.stdout.encode() + (home / "edgectx/runs.sqlite").read_bytes()


@pytest.mark.parametrize(
    ("hook", "message"), [('load = "true"', "not under its load"), ('before = "exit 4"', "exit status 4")]
)
def test_a_hook_that_fails_is_an_error_and_after_still_runs(tiny, tmp_path, write_profile, hook, message):
    profile = write_profile(f'address = "local"\n[hooks]\n{hook}\nafter = "touch {tmp_path}/after"\n')
    assert message in run(tiny, "256", "--board", profile, code=3).json["error"]
    assert (tmp_path / "after").exists()


@pytest.mark.slow
def test_a_power_cycle_does_not_turn_a_pulled_cable_into_a_verdict(
    tiny, tmp_path, write_profile, start_server, relay_to
):
    relay = relay_to(server := start_server())
    relay.cut_after_bytes = 400_000
    profile = write_profile(f'[hooks]\npower_cycle = "touch {tmp_path}/cycled"\n')
    python = faulty_python(tmp_path, "if size > 100 and once(): time.sleep(5)")
    flags = (
        "--board",
        profile,
        "--address",
        *server.flags(relay.port)[1:],
        "--python",
        python,
        "--reconnect",
        "1s",
    )
    process = start(*run_flags(tiny, "256", *flags))
    wait_until(python.with_name("once").exists)
    relay.unplugged = True
    relay.cut()
    outcome = finish(process, 3)
    assert (tmp_path / "cycled").exists()
    assert (outcome.verdict["limited_by"], outcome.rows[256]["deaths"]) == ([], [])


@pytest.mark.slow
def test_fresh_boot_needs_a_hook_that_really_reboots(tiny, write_profile):
    assert "hooks.power_cycle" in run(tiny, "256", "--fresh-boot", code=2).stderr
    profile = write_profile('address = "local"\n[hooks]\npower_cycle = "true"\n')
    assert "did not reboot" in run(tiny, "256", "--fresh-boot", "--board", profile, code=3).stderr


@pytest.mark.slow
def test_cool_to_waits_for_the_sensor_and_needs_one(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("EDGECTX_SYSTEM_ROOT", str(tmp_path))
    assert "no temperature sensor" in run(tiny, "256", "--cool-to", "50", code=3).stderr
    (sensor := tmp_path / "sys/class/thermal/thermal_zone0/temp").parent.mkdir(parents=True)
    sensor.write_text("71000")
    process = start(*run_flags(tiny, "256", "--cool-to", "50"))
    journals = tmp_path.glob
    wait_until(
        lambda: any("cooling_c" in file.read_text() for file in journals("user/edgectx/board/jobs/*/journal"))
    )
    sensor.with_name("new").write_text("48000")
    sensor.with_name("new").replace(sensor)
    conditions = finish(process, 0).rows[256]["conditions"]
    assert conditions["start_temperature_c"] == conditions["highest_temperature_c"] == 48
    assert "hottest, C" in edgectx("show", "latest", "--verbose").stdout


@pytest.mark.slow
def test_heat_soak_works_the_engine_before_the_timing_and_leaves_the_cache_empty(tiny, tmp_path):
    python = faulty_python(tmp_path, f"if size > 100: open('{tmp_path}/starts', 'a').write(f'{{at}} ')")
    outcome = run(tiny, "256", "--heat-soak", "1s", "--python", python)
    starts = (tmp_path / "starts").read_text().split()
    assert len(starts) >= 2
    assert set(starts) == {"0"}
    assert outcome.verdict["max_context"] == 256
