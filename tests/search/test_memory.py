import pytest

from edgectx.metrics.free import mapped_weights_bytes
from edgectx.metrics.paging import paging
from tests.support import simulated
from tests.support.simulated import MIB, Simulated, gate, peak_bytes

QUESTIONS = {"checks": "niah_single_1", "samples": 22}
PEAK = peak_bytes(2048, 2048)
# Only the last question's leak goes past this.
BEFORE_THE_LAST = peak_bytes(2048, 0) + 21 * 6 * MIB


@pytest.mark.planted("memory grows with each question")
@pytest.mark.parametrize(
    ("limit", "name"),
    [({"max_memory": BEFORE_THE_LAST}, "memory"), ({"min_free": 4096 * MIB - BEFORE_THE_LAST}, "free")],
)
def test_the_last_question_counts_in_the_peak_as_well_as_the_first(smol, limit, name):
    assert gate(Simulated(), smol, require="2k", **QUESTIONS, **limit).exit_code == 0
    result = gate(Simulated(leak_bytes=6 * MIB), smol, require="2k", **QUESTIONS, **limit)
    assert (result.exit_code, result.verdict.limited_by) == (1, [name])
    assert result.lengths[-1].peak_memory_bytes == peak_bytes(2048, 0) + 22 * 6 * MIB


@pytest.mark.planted("memory grows with each question, against a baseline")
def test_memory_that_the_questions_take_is_held_against_the_baseline(smol, tmp_path):
    gate(Simulated(), smol, require="2k", **QUESTIONS, export=(baseline := tmp_path / "baseline.json"))
    result = gate(Simulated(leak_bytes=6 * MIB), smol, require="2k", **QUESTIONS, baseline=baseline)
    assert [each["name"] for each in result.verdict.regressions] == ["memory"]


def test_a_search_narrows_down_to_the_length_whose_questions_fit(smol):
    limit = peak_bytes(3000, 0) + 22 * 6 * MIB
    result = Simulated(leak_bytes=6 * MIB).measure(smol, lengths="2k,4k", **QUESTIONS, max_memory=limit)
    assert (result.verdict.max_context, result.verdict.limited_by) == (2816, ["memory"])


@pytest.mark.planted("mapped weights count as free memory")
def test_free_memory_leaves_out_the_mapped_weights(smol):
    flags = {"require": "2k", "min_free": 4096 * MIB - PEAK + 200 * MIB}
    result = gate(Simulated(mapped_bytes=400 * MIB), smol, **flags)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["free"])
    assert "400.0 MiB of mapped weights" in result.lengths[-1].reasons["free"]


@pytest.mark.planted("repacked weights are taken off the mapped ones twice")
@pytest.mark.parametrize("logged_mib", [30, 90], ids=["the log leaves them out", "the log includes them"])
def test_mapped_weights_that_were_not_repacked_are_never_free(logged_mib):
    load = {"buffers": {"model": {"CPU_Mapped": logged_mib * MIB, "CPU_REPACK": 60 * MIB}}}
    step = {"memory": {"file_backed_bytes": 90 * MIB, "repacked_twice_bytes": 60 * MIB}}
    assert mapped_weights_bytes(step, load) == 30 * MIB


@pytest.mark.planted("memory grows, and a cache of fixed size is taken to have grown with the length")
def test_a_cache_that_does_not_grow_with_the_length_excuses_no_memory(smol, tmp_path, monkeypatch):
    monkeypatch.setattr(simulated, "kv_bytes", lambda _: 1024 * MIB)
    gate(Simulated(), smol, require="2k", checks="none", export=(baseline := tmp_path / "baseline.json"))
    assert gate(Simulated(), smol, checks="none", baseline=baseline).exit_code == 0
    result = gate(Simulated(extra_bytes=900 * MIB), smol, checks="none", baseline=baseline)
    assert [each["name"] for each in result.verdict.regressions] == ["memory"]


@pytest.mark.planted("beside a GPU's memory, mapped weights drop out of the peak")
def test_with_gpu_layers_the_peak_includes_the_mapped_weights(smol):
    board = Simulated(gpu_bytes=1024 * MIB, mapped_bytes=400 * MIB)
    result = gate(board, smol, require="2k", checks="none", gpu_layers=-1, max_memory=PEAK + 800 * MIB)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["memory"])


@pytest.mark.parametrize(("available_mib", "is_said"), [(2000, True), (600, False)])
def test_swapping_on_a_board_with_room_fails_and_names_the_way_to_allow_it(available_mib, is_said):
    conditions = {"swap_bytes": 30 * MIB, "lowest_available_bytes": available_mib * MIB}
    reason = paging({"conditions": conditions, "memory": {"file_backed_bytes": 500 * MIB}})
    assert reason.startswith("30.0 MiB of the engine was swapped out")
    assert ("had 1500.0 MiB to spare; --allow-swap" in reason) == is_said
