"""Other processes, or a hypervisor, take the engine's processors."""

import pytest

from tests.support.cli import edgectx
from tests.support.faults import faulty_python
from tests.support.rivals import CPU, load_hook, rivals, until_named

WORK = """
    done_at = time.process_time() + 0.3 * (size > 100)
    while time.process_time() < done_at: pass
"""


def gate(model, *flags, board="local", code=0):
    usual = ("--require", "512", "--checks", "none", "--cpus", CPU, "--threads", "1", "--json")
    return edgectx("gate", "--model", model, "--board", board, *usual, *flags, code=code).rows[512]


@pytest.mark.slow
@pytest.mark.planted("other processes take the agent's processors")
def test_a_load_that_stays_is_named_after_one_more_try(tiny, tmp_path, monkeypatch):
    monkeypatch.delenv("EDGECTX_SYSTEM_ROOT")
    with rivals(tmp_path, "indexer"):
        # Long enough that what the rivals take is well above the least that counts.
        longer = faulty_python(tmp_path, WORK.replace("0.3", "1.0"))
        flags = ("--python", longer, "--max-ttft", "1.1s")
        row = until_named("indexer", lambda: gate(tiny, *flags, code=1), lambda row: row["reasons"]["ttft"])
    assert (row["conditions"]["disturbed"], len(row["ttft_samples_s"])) == (True, 2)
    assert row["conditions"]["other_cpu_share"] > 0.3


@pytest.mark.slow
def test_the_profile_s_own_load_is_no_disturbance(tiny, tmp_path, monkeypatch, write_profile):
    monkeypatch.delenv("EDGECTX_SYSTEM_ROOT")
    board = write_profile(f'address = "local"\n{load_hook()}')
    row = gate(tiny, "--python", faulty_python(tmp_path, WORK), "--max-ttft", "none", board=board)
    # The load takes seven eighths. The rest of the share is that of whatever else this machine is doing.
    assert row["conditions"]["other_cpu_share"] < 0.75


@pytest.mark.planted("a hypervisor steals the engine's processors")
def test_steal_time_disturbs_a_timing(tiny, tmp_path, home):
    (stat := home / "proc/stat").parent.mkdir()
    stat.write_text(f"cpu{CPU} 0 0 0 0 0 0 0 0 0 0\n")
    stolen = f"if size > 100: open({str(stat)!r}, 'w').write('cpu{CPU} 30 0 0 0 0 0 0 70 0 0')"
    row = gate(tiny, "--python", faulty_python(tmp_path, f"{WORK}\n    {stolen}"), "--max-ttft", "none")
    assert row["conditions"]["disturbed"]
    assert "steal time" in row["conditions"]["disturbance"]
