"""Energy on the real engine and on a server, against a power curve that is known."""

import contextlib
import os
import threading
import time

import pytest

import edgectx
from edgectx.energy import meter
from edgectx.report.text import render
from edgectx.store.records import find_record
from tests.support.bundles import write_tree
from tests.support.faults import faulty_python
from tests.support.standin import StandIn

RAIL = "sys/bus/i2c/drivers/ina3221/1-0040/hwmon/hwmon1/"
IDLE_W, DECODE_W = 2.0, 6.0
# Each batch takes a second, and each single token 40 ms. A file says what is being done, and since when.
WORK = """
    if length > 256 and at + size > 8:
        state = os.path.join(os.path.dirname(__file__), "state")
        if size > 1 and at == 0:
            open(state, "w").write(f"prefill {time.monotonic()}")
        if size == 1:
            open(state, "w").write(f"decode {time.monotonic()}")
        time.sleep(0.04 if size == 1 else 1 if outputs < 2 else 0)
"""


def prefill_watts(seconds):
    return 8 + 2 * seconds


def prefill_joules(seconds):
    return 8 * seconds + seconds**2


@pytest.fixture
def board(home, tmp_path, monkeypatch):
    """Its rail follows the engine's work. The file `watts` does too, for a meter on the host."""
    monkeypatch.setattr(meter, "_IDLE_S", 0.5)
    python, stopped = faulty_python(tmp_path, WORK), threading.Event()
    write_tree(home, {RAIL + "in1_label": "VDD_IN", RAIL + "in1_input": "5000", RAIL + "curr1_input": "400"})

    def follow():
        while not stopped.wait(0.01):
            with contextlib.suppress(OSError, ValueError):
                doing, since = python.with_name("state").read_text().split()
                watts = prefill_watts(time.monotonic() - float(since)) if doing == "prefill" else DECODE_W
                for path, text in (
                    (home / RAIL / "curr1_input", round(watts * 200)),
                    (tmp_path / "watts", watts),
                ):
                    (tmp_path / "new").write_text(f"{text}\n")
                    os.replace(tmp_path / "new", path)

    (tmp_path / "watts").write_text(f"{IDLE_W}\n")
    threading.Thread(target=follow, daemon=True).start()
    yield python
    stopped.set()


@pytest.mark.slow
@pytest.mark.parametrize("source", ["Jetson's VDD_IN", "the profile's hooks.power"])
def test_energy_is_within_three_percent_of_the_curve_at_each_length(
    tiny, board, write_profile, tmp_path, source
):
    hook = f'[hooks]\npower = "cat {tmp_path}/watts"' if "hooks" in source else ""
    flags = {"model": tiny, "lengths": "1k,2k", "checks": "none", "threads": 1, "python": str(board)}
    result = edgectx.measure(edgectx.Options(board=write_profile(f'address = "local"\n{hook}'), **flags))
    shared, cold = result.lengths
    for row in (shared, cold):
        assert row.get("energy_j") == pytest.approx(prefill_joules(row.ttft_s), rel=0.03)
    energy = cold.get("energy")
    assert energy["decode_j_per_token"] == pytest.approx(DECODE_W / cold.decode_tps, rel=0.03)
    assert (energy["idle_w"], energy["source"], shared.cold) == (IDLE_W, source, False)
    assert f"Power is read from {source}. Idle, it draws 2.00 W." in render(result)


@pytest.mark.slow
@pytest.mark.planted("a prefill takes more energy than its limit")
@pytest.mark.parametrize("requests", ["host", "board"])
def test_a_server_s_energy_is_held_to_its_limit(tiny, home, write_profile, monkeypatch, requests):
    monkeypatch.setattr(meter, "_IDLE_S", 0.5)
    write_tree(home, {RAIL + "in1_label": "VDD_IN", RAIL + "in1_input": "5000", RAIL + "curr1_input": "2000"})
    with contextlib.closing(StandIn(tiny, seconds_a_character=0.001, seconds_a_word=0.08)) as server:
        table = f'url = "{server.url}"\nrequests = "{requests}"\ncounts = "trust"'
        profile = write_profile(f'address = "local"\n[limits]\nenergy = "1mWh"\n[server]\n{table}')
        flags = {"model": tiny, "board": profile, "require": "1k", "max_ttft": "none", "checks": "none"}
        result = edgectx.measure(edgectx.GateOptions(**flags))
    row = result.lengths[0]
    assert (result.exit_code, result.verdict.limited_by) == (1, ["energy"])
    assert row.get("energy_j") == pytest.approx(10 * row.ttft_s, rel=0.01)
    assert row.get("energy")["decode_j_per_token"] == pytest.approx(10 / row.decode_tps, rel=0.01)


@pytest.mark.planted("an energy limit is set on a board with no sensor")
def test_a_limit_with_nothing_to_read_is_an_error_before_any_prompt(tiny):
    result = edgectx.measure(edgectx.Options(model=tiny, lengths="512", checks="none", max_energy="10J"))
    assert (result.exit_code, find_record("latest").samples) == (3, [])
    assert "no power sensor" in result.error


def test_a_meter_that_prints_no_watts_is_named_and_its_words_are_not(tiny, write_profile, monkeypatch):
    monkeypatch.setattr(meter, "_IDLE_S", 0.3)
    monkeypatch.setattr(meter, "_FIRST_READING_S", 0)
    profile = write_profile('address = "local"\n[hooks]\npower = "echo secret; sleep 60"')
    result = edgectx.measure(
        edgectx.Options(model=tiny, board=profile, lengths="512", checks="none", max_energy=10)
    )
    assert "hooks.power printed no watts" in result.error
    assert "secret" not in result.error
