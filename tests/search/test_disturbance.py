import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgectx.metrics.contention import contention
from edgectx.report.sentence import sentence
from tests.support.simulated import Simulated, gate, prefills, seconds

LIMIT_S = seconds(4096) * 1.5
BUSY_ONCE = {"slowdowns": (5, 1), "rivalry": (0.8, 0)}
BUSY = {"slowdowns": (5,), "rivalry": (0.8,)}


@pytest.mark.parametrize(
    ("threads", "counts", "share"),
    [
        (4, {"busy_s": 40, "engine_s": 40}, 0),
        (4, {"busy_s": 40, "engine_s": 30}, 0.25),
        # The others have two processors to themselves.
        (2, {"busy_s": 40, "engine_s": 20}, 0),
        (2, {"busy_s": 40, "engine_s": 10}, 0.5),
        (None, {"busy_s": 40, "engine_s": 20}, 0.5),
        (4, {"busy_s": 40, "engine_s": 10, "excused_s": 30}, 0),
        (1, {"busy_s": 6, "engine_s": 6, "steal_s": 4}, 0.4),
    ],
)
def test_only_what_the_engine_s_threads_could_have_used_counts_as_taken(threads, counts, share):
    cpu = {"processors": 4, "elapsed_s": 10, "steal_s": 0, "excused_s": 0, "rival": None} | counts
    assert contention(cpu, threads).share == pytest.approx(share)


def test_a_timing_that_fails_while_disturbed_is_taken_again_and_the_quiet_one_counts(smol):
    result = gate(board := Simulated(**BUSY_ONCE), smol, max_ttft=LIMIT_S)
    assert (result.exit_code, prefills(board)) == (0, [4096] * 2)
    assert [(row.conditions["disturbed"], len(row.ttft_samples_s)) for row in result.lengths] == [
        (False, 1)
    ] * 2


def test_a_search_finds_the_quiet_board_s_verdict_after_a_disturbed_pass(smol):
    quiet, once = (Simulated(**load).measure(smol, max_ttft=LIMIT_S).verdict for load in ({}, BUSY_ONCE))
    assert once == quiet


def test_a_load_that_stays_costs_one_more_pass_and_is_named(smol):
    result = gate(board := Simulated(**BUSY), smol, max_ttft=LIMIT_S)
    assert (result.exit_code, result.verdict.limited_by, len(prefills(board))) == (1, ["ttft"], 2)
    assert "(mostly updater) took 80%" in sentence(result)


def test_a_disturbed_timing_that_passes_is_flagged_and_not_taken_again(smol):
    result = gate(board := Simulated(**BUSY), smol)
    conditions = result.lengths[-1].conditions
    assert (result.exit_code, prefills(board)) == (0, [4096])
    assert (conditions["disturbed"], conditions["other_cpu_share"]) == (True, 0.8)
    assert "updater" in sentence(result)


def test_decoding_that_fails_while_disturbed_is_timed_again(smol):
    board = Simulated(decode_tps=(2, 10), rivalry=(0.8, 0))
    assert gate(board, smol, min_decode=5).exit_code == 0


def test_a_disturbed_regression_is_timed_again(smol, tmp_path):
    gate(Simulated(), smol, export=(baseline := tmp_path / "baseline.json"))
    assert gate(Simulated(**BUSY_ONCE, decode_tps=(2, 10)), smol, baseline=baseline).exit_code == 0
    (regression,) = gate(Simulated(**BUSY), smol, baseline=baseline).verdict.regressions
    assert "updater" in regression["detail"]


@pytest.mark.planted("a baseline that was timed on a busy board hides a slow firmware")
def test_a_disturbed_timing_is_taken_again_before_it_becomes_a_baseline(smol, tmp_path):
    gate(Simulated(**BUSY_ONCE), smol, export=(baseline := tmp_path / "baseline.json"))
    result = gate(Simulated(slowdowns=(2,)), smol, baseline=baseline)
    assert (result.exit_code, [each["name"] for each in result.verdict.regressions]) == (1, ["ttft"])


def test_a_baseline_whose_load_stayed_is_named_where_it_is_compared(smol, tmp_path):
    gate(Simulated(**BUSY), smol, export=(baseline := tmp_path / "baseline.json"))
    result = gate(Simulated(), smol, baseline=baseline)
    assert "the baseline was timed at 4096 while other processes (mostly updater)" in sentence(result)


@settings(max_examples=25)
@given(st.lists(st.booleans(), min_size=1, max_size=12), st.sampled_from([0.5, 0.95, 1.05, 2]), st.booleans())
def test_whatever_the_load_does_the_gate_ends_and_never_passes_a_slow_board(smol, busy, slowness, cold):
    slowdowns = tuple(slowness * (3 if each else 1) for each in busy)
    board = Simulated(slowdowns=slowdowns, rivalry=tuple(0.6 * each for each in busy))
    result = gate(board, smol, max_ttft=seconds(4032), cold=cold, checks="none")
    assert result.exit_code in ((1,) if slowness > 1 else (0, 1))
    assert len(prefills(board)) <= 10
    if slowness < 1 and result.exit_code:
        assert "updater" in sentence(result)
