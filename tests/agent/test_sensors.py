import pytest

from tests.support.cli import edgectx, run

PI = {
    "sys/class/thermal/thermal_zone0/type": "cpu-thermal",
    "sys/class/thermal/thermal_zone0/temp": "84200",
    "sys/class/thermal/thermal_zone1/type": "PMIC-Die",
    "sys/class/thermal/thermal_zone1/temp": "100000",
    "sys/class/thermal/cooling_device0/type": "pwm-fan",
    "sys/class/thermal/cooling_device0/cur_state": "4",
    "sys/devices/system/cpu/cpufreq/policy0/scaling_cur_freq": "1500000",
    "sys/devices/system/cpu/cpufreq/policy0/scaling_governor": "ondemand",
    "var/lib/nvpmodel/status": "pmode:0002",
}


@pytest.fixture
def system(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGECTX_SYSTEM_ROOT", str(tmp_path / "root"))

    def write(files):
        for name, text in files.items():
            (path := tmp_path / "root" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")

    return write


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "throttled"), [("e0008", True), ("50000", False)])
def test_a_throttled_sample_counts_and_is_flagged(tiny, system, flags, throttled):
    system(PI | {"sys/devices/platform/soc/soc:firmware/get_throttled": flags})
    row = run(tiny, "512").rows[512]
    assert row["status"] == "pass"
    assert row["conditions"] == {
        "start_temperature_c": 84.2,
        "highest_temperature_c": 84.2,
        "lowest_clock_mhz": 1500,
        "throttled": throttled,
        "governor": "ondemand",
        "power_mode": "pmode:0002",
    } | {name: row["conditions"][name] for name in ("disturbed", "disturbance", "other_cpu_share")}
    assert ("pass (throttled" in edgectx("show", "latest").stdout) == throttled


def test_a_missing_sensor_is_unknown(tiny, system):
    assert set(run(tiny, "512").rows[512]["conditions"].values()) == {None}
