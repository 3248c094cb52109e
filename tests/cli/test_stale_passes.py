"""A gate exits 0 only on what it measured now, and no file is left holding an earlier pass."""

import subprocess
from dataclasses import replace

import pytest

from edgectx import load_result
from edgectx.core.results import Status
from edgectx.store.store import open_store
from tests.support.cli import edgectx
from tests.support.faults import faulty_python
from tests.support.standin import StandIn
from tests.support.tiny import write_tiny


def gate(model, *flags, code=0, command="gate", board="local"):
    usual = ("--board", board, "--require", "512", "--max-ttft", "none", "--checks", "none")
    return edgectx(command, "--model", model, *usual, *flags, code=code)


@pytest.mark.planted("a passed gate's id is repeated with its server dead")
def test_a_finished_gate_is_not_repeated(tiny, tmp_path, write_profile):
    server, junit = StandIn(tiny), tmp_path / "gate.xml"
    board = write_profile(f'address = "local"\nserver.url = "{server.url}"\n')
    flags = ("--run-id", "rel", "--junit", junit)
    try:
        gate(tiny, *flags, board=board)
    finally:
        server.close()
    passed = edgectx("show", "rel", "--json").json
    assert "<error" not in junit.read_text()
    assert "`edgectx show rel`" in gate(tiny, *flags, board=board, code=2).stderr
    assert "<error" in junit.read_text()
    assert edgectx("show", "rel", "--json").json == passed


@pytest.mark.slow
@pytest.mark.planted("a gate that was stopped after its last sample is repeated")
def test_a_gate_with_nothing_left_to_measure_does_not_pass(tiny):
    gate(tiny, "--run-id", "rel")
    with open_store() as store:
        store.save(replace(store.find("rel"), status=Status.CANCELLED), load_result("rel"))
    assert "`edgectx show rel`" in gate(tiny, "--run-id", "rel", code=2).stderr
    assert edgectx("show", "rel", "--json").json["status"] == "completed"


@pytest.mark.planted("a finished tuning's id is repeated")
def test_a_finished_tuning_is_not_repeated(tiny):
    flags = ("--run-id", "rel", "--threads", "1")
    gate(tiny, *flags, command="tune")
    assert "was measured before" in gate(tiny, *flags, command="tune", code=2).stderr


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", disk], check=False).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", disk], check=True)


@pytest.mark.planted("the JUnit file's disk is full")
def test_a_full_disk_leaves_no_earlier_pass(tiny, small_disk):
    flags = ("--junit", small_disk / "gate.xml", "--markdown", small_disk / "gate.md")
    gate(tiny, *flags)
    with pytest.raises(OSError, match="No space"):
        (small_disk / "filler").write_bytes(bytes(2**20))
    assert "No space left" in gate(tiny, *flags, "--max-kv", "1KiB", code=2).stderr
    for path in small_disk.glob("gate.*"):
        assert "PASS" not in path.read_text()
        assert path.suffix == ".md" or "<error" in path.read_text()


@pytest.mark.slow
@pytest.mark.planted("a finished tuning's id is repeated, and one of its candidates had ended in an error")
def test_a_tuning_does_not_pass_on_its_old_winner(tiny, tmp_path):
    refuse = "load = llama_cpp.llama_model_load_from_file\n"
    refuse += "llama_cpp.llama_model_load_from_file = lambda p, q: None if b'other' in p else load(p, q)"
    flags = ("--other-model", tiny, "--python", faulty_python(tmp_path, startup=refuse), "--run-id", "rel")
    flags += ("--threads", "1", "--cache-types", "f16", "--flash-attn", "on", "--ubatch", "512")
    other = write_tiny(tmp_path / "other.gguf", seed=1)
    gate(other, *flags, command="tune")
    assert "was measured before" in gate(other, *flags, command="tune", code=2).stderr
