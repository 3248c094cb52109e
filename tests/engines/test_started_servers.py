"""A server that edgectx starts, and that leaks, slows down or is crowded out."""

import pytest

from edgectx.units import MIB
from tests.support.rivals import CPU, load_hook, rivals

pytestmark = pytest.mark.slow


@pytest.mark.planted("a server keeps 6 MiB of each request")
@pytest.mark.parametrize("checks", ["needle", "niah_single_1"])
def test_what_a_server_keeps_of_later_requests_counts_in_the_peak(started_gate, checks):
    usual = started_gate({"checks": checks, "require": "2k"})
    assert usual.exit_code == 0
    limit = usual.lengths[-1].peak_memory_bytes + 100 * MIB
    result = started_gate({"checks": checks, "require": "2k", "max_memory": limit}, keeps_bytes=6 * MIB)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["memory"])
    assert result.lengths[-1].peak_memory_bytes > limit


@pytest.mark.planted("a server's decoding slows down against the baseline")
def test_a_server_s_slower_decoding_is_a_regression(started_gate):
    started_gate({"run_id": "good"}, seconds_a_word=0.01, reads=False, logprobs=True)
    options = {"baseline": "good", "ttft_tolerance": 1000}
    result = started_gate(options, seconds_a_word=0.2, reads=False, logprobs=True)
    assert (result.exit_code, [each["name"] for each in result.verdict.regressions]) == (1, ["decode"])


@pytest.mark.planted("other processes take a server's processors")
def test_a_server_s_disturbed_timing_names_the_process(started_gate, tmp_path, monkeypatch):
    monkeypatch.delenv("EDGECTX_SYSTEM_ROOT")
    with rivals(tmp_path, "indexer"):
        result = started_gate({"cpus": str(CPU), "max_ttft": "350ms"}, work_s_a_character=0.0003)
    (row,) = result.lengths
    assert (row.failed, row.conditions["disturbed"], len(row.ttft_samples_s)) == (["ttft"], True, 2)
    assert "indexer" in row.reasons["ttft"]


def test_the_profile_s_own_load_does_not_disturb_a_server(started_gate, monkeypatch):
    monkeypatch.delenv("EDGECTX_SYSTEM_ROOT")
    result = started_gate({"cpus": str(CPU)}, board=load_hook(), work_s_a_character=0.0001)
    # The load takes seven eighths. The rest of the share is that of whatever else this machine is doing.
    assert result.lengths[0].conditions["other_cpu_share"] < 0.75
