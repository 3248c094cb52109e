"""Whole runs against real SSH servers."""

import os
import sys

import pytest

from tests.support.cli import edgectx, run
from tests.support.faults import faulty_python
from tests.support.sshd import PASSWORD
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny


@pytest.mark.slow
def test_a_run_gives_the_local_verdict_and_sends_nothing_twice(server, relay_to, tmp_path):
    model, relay = write_tiny(tmp_path / "model.gguf", padding_rows=2000), relay_to(server)
    flags = ("--max-kv", f"{1400 * KV_BYTES_A_TOKEN}B")
    first = run(model, "512,2k", *flags, *server.flags(relay.port))
    assert (first.verdict["max_context"], first.verdict["limited_by"]) == (1280, ["kv"])
    assert first.rows[1280]["prompt_sha256"] == run(model, "512,2k", *flags).rows[1280]["prompt_sha256"]
    assert first.json["board"]["link"]["host_key"].startswith("SHA256:")
    assert relay.sent > model.stat().st_size
    assert "iB/s, about" in first.stderr
    assert first.json["board"]["uptime_s"] > 0 < first.json["board"]["memory_available_bytes"]

    staged = {path: path.stat().st_ino for path in server.home.glob(".edgectx/[amp]*/**/*") if path.is_file()}
    for path in staged:
        os.utime(path, (0, 0))
    relay.sent = 0
    run(model.rename(tmp_path / "renamed.gguf"), "512,2k", *flags, *server.flags(relay.port))
    assert relay.sent < 500_000
    assert len(staged) == 3
    assert all(path.stat().st_mtime == 0 for path in staged)


@pytest.mark.slow
def test_profile_with_password_split_model_and_awkward_folder(server, tmp_path, monkeypatch, home):
    model = write_tiny(tmp_path / "split.gguf", shard_tensors=8)
    monkeypatch.setenv("BOARD_PASSWORD", PASSWORD)
    (tmp_path / "lab.toml").write_text(
        f'address = "{server.address}"\nhost_key = "accept-new"\npassword_env = "BOARD_PASSWORD"\n'
        f'python = "{sys.executable}"\nworkdir = "~/it\'s $HOME 板子"\nfirmware_command = "echo release-7"\n'
        '[runtime]\nthreads = 1\n[limits]\nttft = "10m"\n'
    )
    outcome = run(model, "512", "--board", tmp_path / "lab.toml")
    assert outcome.verdict["limits"] == {"ttft": 600}
    assert (outcome.json["board"]["firmware"], outcome.json["effective"]["threads"]) == ("release-7", 1)
    assert len(list((server.home / "it's $HOME 板子").glob("models/*/split-0000?-of-00003.gguf"))) == 3
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert PASSWORD not in outcome.stdout + outcome.stderr + kept.decode(errors="replace")


def test_shipped_profile_is_pointed_at_a_board_and_says_it_is_untried(tiny, start_server):
    flags = start_server().flags()[1:]
    outcome = run(tiny, "256", "--board", "pi5", "--address", *flags, "--threads", "1")
    assert outcome.json["notes"] == ["The profile pi5 has not yet been tried on hardware."]


def test_wrong_password_is_exit_3(tiny, server, monkeypatch):
    monkeypatch.setenv("BOARD_PASSWORD", "not-the-password")
    flags = ("--board", server.address, "--host-key", "any", "--password-env", "BOARD_PASSWORD")
    outcome = run(tiny, "512", *flags, code=3)
    assert "refused the password" in outcome.json["error"]
    assert outcome.verdict["max_context"] is None
    assert "not-the-password" not in outcome.stdout + outcome.stderr


@pytest.mark.slow
def test_unknown_host_key_is_exit_3_and_leaves_the_run_id_free(tiny, server):
    outcome = run(tiny, "512", "--board", server.address, "--identity", server.key, "--run-id", "a", code=3)
    assert "is unknown: ssh-ed25519 SHA256:" in outcome.json["error"]
    assert run(tiny, "256", *server.flags(), "--run-id", "a").verdict["max_context"] == 256


def test_model_that_the_firmware_ships_is_found_by_hash(tiny, start_server, tmp_path):
    server, shipped = start_server(), tmp_path / "opt models"
    shipped.mkdir()
    write_tiny(shipped / "a-lookalike.gguf", seed=1)
    (shipped / "the real one.bin").write_bytes(tiny.read_bytes())
    (tmp_path / "lab.toml").write_text(f'model_path = "{shipped}"')
    outcome = run(tiny, "256", "--board", tmp_path / "lab.toml", "--address", *server.flags()[1:])
    assert outcome.json["board"]["model_path"] == str(shipped / "the real one.bin")
    assert not (server.home / ".edgectx/models").exists()


@pytest.mark.slow
def test_a_model_damaged_on_the_board_is_sent_again(tiny, start_server):
    server = start_server()
    copy = server.home / run(tiny, "256", *server.flags()).json["board"]["model_path"]
    copy.write_bytes(tiny.read_bytes()[:-4] + b"\xff" * 4)
    run(tiny, "256", *server.flags())
    assert copy.read_bytes() == tiny.read_bytes()


@pytest.mark.slow
def test_a_cut_transfer_resumes_where_it_stopped(server, relay_to, tmp_path):
    model, relay = write_tiny(tmp_path / "model.gguf", padding_rows=12000), relay_to(server)
    size = model.stat().st_size
    relay.cut_after_bytes = size * 0.7
    run(model, "256", *server.flags(relay.port))
    assert relay.cut_after_bytes is None
    assert size < relay.sent < size * 1.3


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_disk_that_fills_in_mid_run_is_an_error_and_keeps_the_samples(tiny, start_server, tmp_path):
    # From the first long batch on, the journal is the kernel's own full disk.
    fill = """
        if at > 500:
            for job in glob.glob(os.path.expanduser("~/.edgectx/jobs/*/inbox")):
                os.symlink("/dev/full", job + ".new"); os.rename(job + ".new", job)
    """
    python = faulty_python(tmp_path, fill, startup="import glob")
    outcome = run(tiny, "512,2k", *start_server().flags(), "--python", python, code=3)
    assert "the disk is full" in outcome.json["error"]
    assert outcome.verdict["max_context"] is None
    assert edgectx("show", "latest", "--json").rows[2048]["ttft_s"]
