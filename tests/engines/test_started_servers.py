"""A server that edgectx starts, and that leaks, slows down or is crowded out."""

import mmap
import threading
from contextlib import ExitStack, closing
from functools import partial

import pytest

import edgectx
from edgectx.util.units import MIB
from tests.support.rivals import CPU, load_hook, rivals, until_named
from tests.support.standin import StandIn
from tests.support.system import wait_until
from tests.support.tiny import write_tiny

pytestmark = pytest.mark.slow


@pytest.mark.planted("a server keeps 6 MiB of each request")
@pytest.mark.parametrize("checks", ["needle", "niah_single_1"])
def test_what_a_server_keeps_of_later_requests_counts_in_the_peak(started_gate, checks):
    usual = started_gate({"checks": checks, "require": "2k"})
    assert usual.exit_code == 0
    # An unknown server's peak takes in what the whole system loses, and so what other tests allocate.
    limit = usual.lengths[-1].memory["resident_bytes"] + 100 * MIB
    result = started_gate({"checks": checks, "require": "2k", "max_memory": limit}, keeps_bytes=6 * MIB)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["memory"])
    assert result.lengths[-1].peak_memory_bytes > limit


@pytest.mark.planted("a server's decoding slows down against the baseline")
def test_a_server_s_slower_decoding_is_a_regression(started_gate):
    started_gate({"run_id": "good"}, seconds_a_word=0.005, reads=False, logprobs=True)
    # The stand-in is Python, whose memory varies with what the host has cached.
    options = {"baseline": "good", "ttft_tolerance": 1000, "memory_tolerance": "1GiB"}
    result = started_gate(options, seconds_a_word=0.05, reads=False, logprobs=True)
    assert (result.exit_code, [each["name"] for each in result.verdict.regressions]) == (1, ["decode"])


@pytest.mark.planted("other processes take a server's processors")
def test_a_server_s_disturbed_timing_names_the_process(started_gate, tmp_path, monkeypatch):
    monkeypatch.delenv("EDGECTX_SYSTEM_ROOT")
    gate = partial(started_gate, {"cpus": str(CPU), "max_ttft": "350ms"}, work_s_a_character=0.0003)
    with rivals(tmp_path, "indexer"):
        result = until_named("indexer", gate, lambda result: result.lengths[0].reasons["ttft"])
    (row,) = result.lengths
    assert (row.failed, row.conditions["disturbed"], len(row.ttft_samples_s)) == (["ttft"], True, 2)


def test_the_profile_s_own_load_does_not_disturb_a_server(started_gate, monkeypatch):
    monkeypatch.delenv("EDGECTX_SYSTEM_ROOT")
    result = started_gate({"cpus": str(CPU)}, board=load_hook(), work_s_a_character=0.0001)
    # The load takes seven eighths. The rest of the share is that of whatever else this machine is doing.
    assert result.lengths[0].conditions["other_cpu_share"] < 0.75


@pytest.mark.planted("a server in a container maps its weights outside the processes that were started")
@pytest.mark.parametrize(("maps", "code"), [(True, 1), (False, 3)])
def test_weights_that_a_daemon_maps_for_the_started_command_count(
    tiny, tmp_path, write_profile, port, maps, code
):
    model, wanted = write_tiny(tmp_path / "large.gguf", padding_rows=200_000), tmp_path / "wanted"
    ended = threading.Event()

    def daemon():
        while not ended.wait(0.02):
            with ExitStack() as stack:
                if not wanted.exists():
                    continue
                if maps:
                    file, flags = stack.enter_context(model.open("rb")), mmap.MAP_SHARED | mmap.MAP_POPULATE
                    stack.enter_context(mmap.mmap(file.fileno(), 0, flags, mmap.PROT_READ))
                stack.enter_context(closing(StandIn(tiny, port)))
                wait_until(lambda: ended.is_set() or not wanted.exists())

    client = (
        f"trap 'rm {wanted}; sleep 0.3; exit' TERM; touch {wanted}; while :; do sleep 0.1; done # {{model}}"
    )
    profile = write_profile(
        f'address = "local"\n[server]\nurl = "http://127.0.0.1:{port}/v1"\nstart = "{client}"\n'
    )
    threading.Thread(target=daemon, daemon=True).start()
    try:
        flags = {"require": 512, "max_ttft": "none", "checks": "none", "max_memory": "200MiB"}
        result = edgectx.measure(edgectx.GateOptions(board=profile, model=model, **flags))
    finally:
        ended.set()
    assert (result.exit_code, result.verdict.limited_by) == (code, ["memory"] * maps)
