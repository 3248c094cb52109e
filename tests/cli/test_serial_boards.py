"""Whole runs over a serial console."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.cli import run
from tests.support.console import PASSWORD, USER
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny

KV_LIMIT = ("--max-kv", f"{1400 * KV_BYTES_A_TOKEN}B")


def essentials(outcome):
    return outcome.verdict_on_any_link, {
        n: (row["prompt_sha256"], row["kv_bytes"]) for n, row in outcome.rows.items()
    }


@pytest.mark.slow
def test_a_noisy_line_gives_what_a_clean_link_does(tiny, start_console, write_profile, monkeypatch):
    console = start_console("busybox", login=True)
    shutil.copy(tiny, console.home)
    console.noise(7, byte_rate=1 / 5000, kernel_rate=1 / 20)
    monkeypatch.setenv("BOARD_PASSWORD", PASSWORD)
    profile = write_profile(
        f'address = "{console.address}?baud=115200"\nuser = "{USER}"\npassword_env = "BOARD_PASSWORD"\n'
        f'python = "{sys.executable}"\nmodel_path = "~"\n'
    )
    outcome = run(tiny, "512,2k", "--board", profile, *KV_LIMIT)
    assert essentials(outcome) == essentials(run(tiny, "512,2k", *KV_LIMIT))
    assert outcome.json["board"]["model_path"] == str(console.home / tiny.name)
    assert console.damaged > 3
    log = Path(outcome.json["board"]["console_log"]).read_text(errors="replace")
    assert "new high-speed USB device" in log
    assert PASSWORD not in log + outcome.stdout + outcome.stderr


@pytest.mark.slow
def test_a_short_push_states_its_time_first(start_console, tmp_path):
    model = write_tiny(tmp_path / "model.gguf", width=8, heads=1, kv_heads=1, layers=1)
    said = run(model, "256", *start_console("busybox").flags()).stderr
    assert said.index("over this link takes about") < said.index("Sending model.gguf")


@pytest.mark.slow
def test_a_long_push_needs_consent(tiny, start_console, tmp_path):
    console = start_console("busybox")
    os.truncate(model := shutil.copy(tiny, tmp_path), 25 * 10**6)
    refused = run(model, "256", *console.flags(), code=2)
    # A hundredth of 2.5 GB, which is 80 hours of base64 before the frames' own words.
    assert "takes about 53 min" in refused.stderr
    assert "--yes" in refused.stderr
    assert not (console.home / ".edgectx/models").exists()


def test_no_board_on_the_port_is_exit_3(tiny, tmp_path):
    assert "cannot open" in run(tiny, "256", "--board", f"serial://{tmp_path}/ttyUSB9", code=3).stderr
