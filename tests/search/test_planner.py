import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgectx.checks.perplexity.scoring import PERPLEXITY_CONTROL
from tests.support.simulated import MIB, NEVER, Simulated, kv_bytes, peak_bytes, seconds

STEPS = st.integers(3, 33).map(lambda steps: steps * 256)
FAULTS = ("alloc", "oom", "crash", "swap", "perplexity", "needle")


def limits_failing_from(bounds):
    """Flags that put each limit halfway between a bound and the length below it."""
    figures = {
        "ttft": ("max_ttft", lambda length: seconds(length - 64)),
        "kv": ("max_kv", kv_bytes),
        "memory": ("max_memory", lambda length: peak_bytes(length, length - 64)),
        "free": ("min_free", lambda length: 4096 * MIB - peak_bytes(length, length - 64)),
    }
    return {flag: figure(bounds[name] - 128) for name, (flag, figure) in figures.items() if name in bounds}


@pytest.mark.slow
@settings(max_examples=100)
@given(
    st.dictionaries(st.sampled_from([*FAULTS, "ttft", "kv", "memory", "free"]), STEPS, max_size=3),
    st.sampled_from(["2k,4k,8k", "8k", "512,1k,8k"]),
    st.booleans(),
)
def test_the_verdict_is_the_true_bound_measured_cold(smol, bounds, lengths, cold):
    board = Simulated(**{name: bounds.get(name, NEVER) for name in FAULTS})
    result = board.measure(smol, lengths=lengths, cold=cold, **limits_failing_from(bounds))
    first_bad = min([8448, *bounds.values()])
    rows = {row.context: row for row in result.lengths}
    assert (result.exit_code, result.verdict.max_context) == (0, first_bad - 256)
    assert result.verdict.at_least == (first_bad > 8192) == (not result.verdict.limited_by)
    assert all(bounds[name] == first_bad for name in result.verdict.limited_by)
    assert rows[first_bad - 256].cold
    assert all(row.status == "pass" for length, row in rows.items() if length < first_bad)
    for row in result.lengths:
        figures = (
            "prompt_tokens",
            "ttft_s",
            "decode_tps",
            "kv_bytes",
            "peak_memory_bytes",
            "perplexity_ratio",
        )
        assert all((getattr(row, name) is None) == (name in row.unmeasured) for name in figures)


@pytest.mark.parametrize("limit", ["ttft", "kv", "memory"])
@pytest.mark.parametrize("bound", [2816, 5120, 7680])
def test_refining_costs_few_prefills(smol, limit, bound):
    result = Simulated().measure(smol, **limits_failing_from({limit: bound}))
    assert result.verdict.max_context == bound - 256
    assert result.cost.prefill_tokens < {"kv": 1, "ttft": 2.3, "memory": 3}[limit] * bound


def test_a_cold_failure_stands_against_a_shared_pass(smol):
    result = Simulated(slowdowns=(1, 1.3)).measure(smol, max_ttft=seconds(5000))
    assert seconds(result.verdict.max_context - 64) * 1.3 <= seconds(5000)
    assert seconds(result.verdict.max_context + 256 - 70) * 1.3 > seconds(5000)


def test_no_refine_tries_only_the_lengths_given(smol):
    result = Simulated(needle=5000).measure(smol, no_refine=True)
    assert [(row.context, row.status, row.cold) for row in result.lengths] == [
        *((2048, "pass", False), (4096, "pass", True), (8192, "fail", True))
    ]


def test_gpu_memory_counts_by_what_the_system_loses(smol):
    flags = {"lengths": "2k", "no_refine": True, "max_memory": "1GiB"}
    assert Simulated(gpu_bytes=900 * MIB).measure(smol, **flags).exit_code == 0
    assert Simulated(gpu_bytes=900 * MIB).measure(smol, gpu_layers=-1, **flags).verdict.limited_by == [
        "memory"
    ]


def test_allow_swap_permits_swapping(smol):
    assert Simulated(swap=2048).measure(smol, allow_swap=True).verdict.max_context == 8192


def test_scoring_that_runs_out_of_memory_is_tried_leaner_and_fails_no_length(smol):
    result = Simulated(scoring_oom=8000).measure(smol)
    assert result.verdict.max_context == 8192
    assert [death["cause"] for death in result.lengths[-1].deaths] == ["oom"]


@pytest.mark.slow
@pytest.mark.parametrize("stop_at", range(0, 42, 5))
def test_a_resumed_run_asks_for_no_sample_twice_and_ends_the_same(smol, tmp_path, stop_at):
    flags = {"max_ttft": seconds(7000), "store_path": tmp_path / "runs.sqlite"}
    whole = Simulated(needle=5000)
    expected = whole.measure(smol, "whole", **flags)
    board = Simulated(needle=5000, stop_at=whole.asked[stop_at])
    with pytest.raises(KeyboardInterrupt):
        board.measure(smol, "cut", **flags)
    board.stop_at = ""
    assert board.measure(smol, "cut", **flags).verdict == expected.verdict
    assert board.asked == whole.asked[stop_at:]
    assert board.samples == whole.samples
    assert sum(sample.kind is PERPLEXITY_CONTROL for sample in board.samples) == 1


def test_the_search_does_not_escape_a_check_by_going_where_it_cannot_be_made(tiny):
    result = Simulated(needle=0).measure(tiny, lengths="2k")
    assert "needle" in result.lengths[0].unmeasured
    assert (result.exit_code, result.verdict.limited_by) == (1, ["needle"])


def test_with_a_weak_needle_control_no_context_works(smol):
    result = Simulated(finds_needles=False).measure(smol)
    assert (result.exit_code, result.verdict.max_context, result.verdict.limited_by) == (1, None, ["needle"])


def test_a_length_that_only_a_shared_pass_went_through_fails_if_it_cannot_be_loaded(smol):
    result = Simulated(needle=6100, crashes_loading=5120).measure(smol)
    assert (result.verdict.max_context, result.verdict.limited_by) == (4864, ["crash"])


def test_after_a_death_the_shorter_lengths_go_first(smol):
    board = Simulated(oom=2100)
    assert board.measure(smol).verdict.max_context == 2048
    assert sum(sample.death is not None for sample in board.samples) <= 5


def test_garbage_that_is_over_a_memory_limit_too_ends(tiny):
    flags = {"max_control_perplexity": 1e-9, "max_memory": "1MiB"}
    assert Simulated().measure(tiny, **flags).exit_code == 1
