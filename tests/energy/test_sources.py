"""What each sensor's numbers mean, and how readings add up."""

import math

import pytest

from edgectx.core.samples import Unmeasured
from edgectx.energy.readings import Reading, energy_curve
from edgectx.energy.sources import find_source

HWMON, IIO = (
    "sys/bus/i2c/drivers/ina3221/1-0040/hwmon/hwmon4/",
    "sys/bus/i2c/drivers/ina3221x/6-0040/iio:device0/",
)
BATTERY, RAPL = "sys/class/power_supply/battery/", "sys/class/powercap/intel-rapl:"


def watts(files):
    source = find_source(files, "")
    found = source.readings([(1.0, [files[name] for name in source.files])])
    return source.name, found if isinstance(found, Unmeasured) else found[0].watts


def rails(*each):
    named = ((f"in{n}_label", f"in{n}_input", f"curr{n}_input") for n in (1, 2, 3))
    return {
        HWMON + name: text
        for names, rail in zip(named, each, strict=False)
        for name, text in zip(names, rail, strict=True)
    }


def battery(current, status="Discharging"):
    return {BATTERY + "current_now": current, BATTERY + "voltage_now": "4000000", BATTERY + "status": status}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            rails(("VDD_GPU_SOC", "20000", "300"), ("VIN_SYS_5V0", "5000", "800"), ("NC", "0", "0")),
            ("Jetson's VDD_GPU_SOC + VIN_SYS_5V0", 10),
        ),
        (rails(("VDD_SOC", "5000", "400"), ("VDD_IN", "5000", "1000")), ("Jetson's VDD_IN", 5)),
        ({IIO + "rail_name_0": "POM_5V_IN", IIO + "in_power0_input": "3500"}, ("Jetson's POM_5V_IN", 3.5)),
        (battery("1250000"), ("the battery", 5)),
        (battery("-1250"), ("the battery", 5)),
    ],
    ids=["rails with no total", "a total", "JetPack 4", "microamperes", "milliamperes"],
)
def test_watts(files, expected):
    assert watts(files) == (expected[0], pytest.approx(expected[1]))


def test_a_battery_that_is_charging_or_silent_is_no_zero():
    assert "unplug the charger" in watts(battery("20000", "Charging"))[1].reason
    assert "no current" in watts(battery("0"))[1].reason


def test_rapl_sums_the_packages_across_a_wrap_and_leaves_out_the_platform():
    files = {f"{RAPL}{n}/name": name for n, name in enumerate(("package-0", "package-1", "psys"))}
    files |= {
        f"{RAPL}{n}/{name}": "10000000" for n in range(3) for name in ("energy_uj", "max_energy_range_uj")
    }
    source = find_source(files, "")
    assert source.readings([(1.0, ["9000000", "0"]), (1.2, ["-"]), (1.5, ["1000000", "3000000"])]) == [
        (1.0, 1.5, 10.0)
    ]


def test_a_counter_that_this_user_may_not_read_is_no_source():
    assert find_source({f"{RAPL}0/name": "package-0"}, "") is None


def test_a_wave_adds_up_to_its_integral_whatever_is_drawn_before_and_after():
    power = [
        Reading(t, t, 8 + 3 * math.sin(t) if 10 <= t <= 70 else 1) for t in (n * 0.7 for n in range(200))
    ]
    curve = energy_curve(power, 10, 70)
    assert curve[-1] == [60, pytest.approx(8 * 60 + 3 * (math.cos(10) - math.cos(70)), rel=0.005)]
    assert len(curve) <= 65


def test_too_few_readings_or_a_long_silence_give_no_figure():
    assert "under 3 readings" in energy_curve([Reading(t, t, 5) for t in (0, 1, 2, 3)], 0.5, 2.5).reason
    assert "was not read for" in energy_curve([Reading(t, t, 5) for t in (1, 2, 3)], 0, 60).reason


@pytest.mark.parametrize("first_s", [0.0, 0.03, 0.09])
def test_a_sensor_that_still_shows_idle_as_the_work_begins_does_not_lower_the_energy(first_s):
    times = [first_s + 0.2 * step for step in range(10)]
    readings = [Reading(at, at, 2 if at < 0.1 else 8) for at in times]
    assert energy_curve(readings, 0, 2)[-1] == [2, 16]
