"""`plan --board`: the profile's settings and limits, the board's memory, and TTFT from its stored runs."""

import sys

import psutil
import pytest

import edgectx
from edgectx.util.errors import BoardError, InputError
from edgectx.util.progress import Progress
from edgectx.util.units import GIB, MIB
from edgectx.workflows.plan import session
from edgectx.workflows.plan.options import PlanOptions
from edgectx.workflows.plan.text import render_plan
from tests.support.system import free_port
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny


def plan(model, board, **flags):
    return session.plan(PlanOptions(model=model, board=board, **flags), Progress())


def measure(model, board, **flags):
    return edgectx.measure(edgectx.Options(model=model, board=board, checks="none", **flags))


def test_the_profile_s_settings_and_limits_hold_unless_a_flag_gives_others(tiny, write_profile):
    limits = f'kv = "{3000 * KV_BYTES_A_TOKEN}B"\nttft = "30s"\ndecode = 5'
    board = write_profile(f'address = "local"\n[runtime]\ncache_type_k = "q8_0"\n[limits]\n{limits}')
    planned = plan(tiny, board)
    assert (planned.budget.max_context, planned.budget.limited_by) == (3840, ("kv",))
    assert planned.budget.unchecked.keys() == {"ttft", "decode"}
    assert "at most 3840, with no forecast for decode speed or TTFT" in render_plan(planned)
    assert "no stored run on this board has timed this model" in planned.lengths[0].unmeasured["ttft_s"]
    assert plan(tiny, board, cache_type_k="f16").budget.max_context == 2816
    assert plan(tiny, board, max_kv="none").budget.limited_by == ("claimed",)


def test_the_board_s_own_memory_is_a_limit(tmp_path):
    model = write_tiny(
        tmp_path / "m.gguf", width=4, heads=64, kv_heads=64, head_size=512, layers=8, claimed=2**24
    )
    planned = plan(model, "local", lengths="1k")
    available, row = planned.board["memory_available_bytes"], planned.lengths[0]
    assert available == pytest.approx(psutil.virtual_memory().available, rel=0.5)
    assert (row.kv_bytes, row.free_bytes) == (GIB, available - row.peak_memory_bytes)
    assert planned.budget.limited_by == ("board",)
    assert available - 600 * MIB < planned.budget.max_context * MIB < available
    floored = plan(model, "local", min_free=f"{available // 2}B").budget
    assert floored.limited_by == ("free",)
    assert (floored.max_context or 0) < planned.budget.max_context


def test_ttft_and_the_process_s_share_come_from_a_run_of_this_model_with_these_settings(tiny, tmp_path):
    run = measure(tiny, "local", lengths="2k", threads=1)
    (row,) = run.lengths
    planned = plan(tiny, "local", threads=1, max_ttft=f"{row.ttft_s * 1.01:f}s")
    assert planned.board["ttft_run"] == planned.board["memory_run"] == run.run_id
    assert planned.lengths[0].peak_memory_bytes == row.peak_memory_bytes
    assert planned.lengths[0].ttft_s == pytest.approx(row.ttft_s, rel=0.05, abs=0.002)
    assert planned.lengths[2].ttft_s > planned.lengths[1].ttft_s > row.ttft_s
    assert planned.budget.limited_by == ("ttft",)
    assert planned.cache_types[1].lengths[0].ttft_s is None
    assert "other settings (threads = 1)" in plan(tiny, "local").lengths[0].unmeasured["ttft_s"]
    namesake = plan(write_tiny(tmp_path / tiny.name, layers=3), "local", threads=1)
    assert (namesake.lengths[0].ttft_s, namesake.board["memory_run"]) == (None, run.run_id)


@pytest.mark.slow
def test_a_board_that_is_away_is_planned_from_its_last_run_and_is_never_power_cycled(
    tiny, start_server, write_profile, tmp_path
):
    server, cycled = start_server(), tmp_path / "cycled"
    login = f'address = "{server.address}"\nidentity = "{server.key}"\nhost_key = "any"'
    where = f'python = "{sys.executable}"\nworkdir = "{tmp_path / "work"}"'
    board = write_profile(
        f'{login}\n{where}\n[runtime]\nthreads = 1\n[hooks]\npower_cycle = "touch {cycled}"'
    )
    assert "available now" in render_plan(plan(tiny, board))
    run = measure(tiny, board, lengths="512")
    assert plan(tiny, "local", threads=1).lengths[0].ttft_s is None
    server.stop()
    planned = plan(tiny, board)
    assert planned.board["memory_available_bytes"] == run.board["memory_available_bytes"]
    assert f"as of run {run.run_id}, since it can't be asked" in planned.notes[0]
    assert planned.lengths[0].ttft_s
    with pytest.raises(BoardError):
        plan(tiny, board, address=f"ssh://127.0.0.1:{free_port()}")
    assert not cycled.exists()


@pytest.mark.parametrize("flag", ["min_free", "max_ttft", "address"])
def test_a_flag_that_needs_a_board_is_refused_without_one(tiny, flag):
    with pytest.raises(InputError, match="needs --board"):
        plan(tiny, None, **{flag: "1GiB"})


@pytest.mark.slow
def test_a_plan_is_within_512_tokens_of_the_verdict(tmp_path):
    model = write_tiny(tmp_path / "m.gguf", layers=32, width=8, head_size=128)
    verdict = measure(model, "local", lengths="1k,2k", max_memory="100MiB", threads=1).verdict
    assert verdict.limited_by == ["memory"]
    assert abs(plan(model, None, max_memory="100MiB").budget.max_context - verdict.max_context) <= 512
