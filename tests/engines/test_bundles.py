"""Each board in tests/bundles/ gives its expected readings on every engine.

To add a real board, copy in the file that `doctor --bundle` wrote, and give it an `expected` table.
"""

import json
from pathlib import Path

import pytest

import edgectx
from edgectx.energy import meter
from tests.support.bundles import replay, write_tree
from tests.support.cli import edgectx as command

BUNDLES = sorted(Path(__file__).parents[1].glob("bundles/*.json"))


@pytest.fixture(params=["agent", "server"])
def row_of(request, tiny, started_gate, monkeypatch):
    monkeypatch.setattr(meter, "_IDLE_S", 0.6)

    def measure():
        if request.param == "server":
            return started_gate({"require": "512"}).lengths[0]
        return edgectx.measure(edgectx.Options(model=tiny, lengths="512", checks="none", threads=1)).lengths[
            0
        ]

    return measure


@pytest.mark.slow
@pytest.mark.parametrize("file", BUNDLES, ids=lambda file: file.stem)
def test_a_board_reads_the_same_on_every_engine(file, row_of, tmp_path, monkeypatch):
    replay(bundle := json.loads(file.read_text()), tmp_path, monkeypatch)
    row = row_of()
    energy = row.get("energy") or {}
    seen = row.conditions | {"idle_w": energy.get("idle_w")}
    assert {name: seen[name] for name in bundle["expected"]} == bundle["expected"]
    assert energy.get("source") == bundle["power_source"]


@pytest.mark.slow
def test_a_pi_s_low_voltage_is_throttling_though_it_has_no_vcgencmd(row_of, home):
    write_tree(
        home, {"sys/class/hwmon/hwmon1/name": "rpi_volt", "sys/class/hwmon/hwmon1/in0_lcrit_alarm": "1"}
    )
    assert row_of().conditions["throttled"] is True


def test_a_bundle_holds_what_the_board_exposes_and_no_secret(tmp_path, monkeypatch, write_profile, stand_in):
    pi = json.loads(next(file for file in BUNDLES if file.stem == "pi5").read_text())
    replay(pi, tmp_path, monkeypatch)
    monkeypatch.setenv("KEY", "hunter2")
    (log := tmp_path / "server.log").write_text(
        "CPU KV buffer size = 1.00 MiB hunter2\nprompt: my own words\n"
    )
    url = stand_in(key="hunter2").url
    server = f'url = "{url}"\napi_key_env = "KEY"\nlog = "{log}"'
    profile = write_profile(f'address = "local"\n[hooks]\nafter = "true hunter2"\n[server]\n{server}')
    assert "4.03 W now" in command("doctor", "--board", profile, "--bundle", tmp_path / "pi.json").stdout
    written = json.loads(text := (tmp_path / "pi.json").read_text())
    assert (written["files"], written["power_source"]) == (pi["files"], pi["power_source"])
    assert pi["commands"].items() <= written["commands"].items()
    assert "vcgencmd" in written["tools"]
    assert "KV buffer size" in written["engine_log"]
    assert ("hunter2" in text, "my own words" in text) == (False, False)
