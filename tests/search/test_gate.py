import pytest

from edgectx.checks.perplexity.scoring import PERPLEXITY
from edgectx.report.sentence import sentence
from edgectx.util.errors import InputError
from tests.support.simulated import Simulated, gate, kv_bytes, prefills, seconds


def test_a_clear_pass_costs_one_prefill_and_checks_the_default_lengths_below(smol):
    result = gate(board := Simulated(), smol, require="5k", max_ttft="10m")
    assert [(row.context, row.status) for row in result.lengths] == [
        (2048, "pass"),
        (4096, "pass"),
        (5120, "pass"),
    ]
    assert (result.exit_code, prefills(board)) == (0, [5120])


@pytest.mark.parametrize("cold", [False, True])
@pytest.mark.parametrize("fault", ["alloc", "oom", "crash", "swap", "perplexity", "needle"])
def test_each_fault_at_the_required_length_fails_it_for_that_reason(smol, fault, cold):
    result = gate(Simulated(**{fault: 4000}), smol, cold=cold)
    assert (result.exit_code, result.verdict.limited_by, result.verdict.fails_at) == (1, [fault], 4096)


def test_a_failure_at_load_costs_no_prefill(smol):
    result = gate(board := Simulated(), smol, max_kv=kv_bytes(3000))
    assert (result.exit_code, result.verdict.limited_by, prefills(board)) == (1, ["kv"], [])


def test_a_crash_at_every_length_is_an_error(smol):
    assert gate(Simulated(crash=0), smol).exit_code == 3


@pytest.mark.parametrize(
    ("slowdowns", "code"),
    [
        ((0.95, 1.05, 1.05), 1),
        ((1.05, 0.95, 0.95), 0),
        ((0.95, 3, 0.9), 0),
        ((0.95, 3, 3), 1),
        ((0.95, 0.5, 0.5), 0),
    ],
)
def test_a_marginal_ttft_is_decided_by_the_median_of_three_cold_runs(smol, slowdowns, code):
    result = gate(board := Simulated(slowdowns=slowdowns), smol, max_ttft=seconds(4032))
    assert (result.exit_code, prefills(board)) == (code, [4096] * 3)
    assert sum(sample.kind is PERPLEXITY for sample in board.samples) == 2


def test_a_marginal_decode_speed_is_measured_three_times(smol):
    assert gate(Simulated(), smol, min_decode=9.5).lengths[-1].decode_samples_tps == [10.0] * 3


@pytest.mark.parametrize(("missed_every", "code"), [(8, 0), (6, 1)])
def test_marginal_needles_are_asked_up_to_sixty_and_the_observed_ratio_decides(smol, missed_every, code):
    result = gate(Simulated(misses_every=missed_every), smol, require="2k")
    needles = result.lengths[-1].needles
    assert len({needle["name"] for needle in needles["each"]}) == 60
    assert (result.exit_code, needles["ratio"] < 0.85) == (code, bool(code))


def test_a_gate_in_which_no_quality_check_was_measured_is_exit_3_unless_none_was_asked(smol):
    # Generated Chinese is no text for perplexity, and this length can't hold twelve needles.
    flags = {"require": "512", "language": "zh"}
    assert gate(Simulated(), smol, **flags).exit_code == 3
    assert gate(Simulated(), smol, **flags, checks="none").exit_code == 0


@pytest.mark.planted("a model that can't find needles even at 512 tokens")
@pytest.mark.parametrize("checks", [None, "needle", "perplexity,needle"])
def test_a_weak_needle_control_fails_every_length_for_the_price_of_the_shortest(smol, checks):
    result = gate(board := Simulated(finds_needles=False), smol, checks=checks)
    assert (result.exit_code, [row.failed for row in result.lengths]) == (1, [["needle"]] * 2)
    assert prefills(board) == [2048]
    assert f"--checks {'none' if checks == 'needle' else 'perplexity'}" in sentence(result)


def test_a_model_that_never_found_needles_passes_once_they_are_left_out(smol):
    assert gate(Simulated(finds_needles=False), smol, checks="perplexity").exit_code == 0


@pytest.mark.parametrize(("missed_every", "code"), [(8, 3), (6, 1)])
def test_a_second_look_that_keeps_dying_ends_and_is_no_pass(smol, missed_every, code):
    assert (
        gate(Simulated(misses_every=missed_every, dies_after_needles=24), smol, require="2k").exit_code
        == code
    )


@pytest.fixture
def baseline(smol, tmp_path):
    gate(Simulated(), smol, export=tmp_path / "baseline.json")
    return tmp_path / "baseline.json"


@pytest.mark.parametrize(
    ("change", "regressed"),
    [
        ({}, set()),
        ({"slowdowns": (1.05,), "extra_bytes": 2**24, "loss": 1.02}, set()),
        ({"slowdowns": (1.4, 1, 1)}, set()),
        ({"slowdowns": (1.2, 1.4, 1.4)}, {"ttft"}),
        ({"slowdowns": (2,)}, {"ttft"}),
        ({"extra_bytes": 100 * 2**20}, {"memory"}),
        ({"loss": 1.1}, {"perplexity"}),
        ({"misses_every": 8}, {"needle"}),
        ({"finds_needles": False}, {"context"}),
        ({"oom": 4000}, {"context"}),
    ],
)
def test_a_regression_beyond_its_tolerance_is_exit_1(smol, baseline, change, regressed):
    result = gate(Simulated(**change), smol, baseline=baseline)
    assert {regression["name"] for regression in result.verdict.regressions} == regressed
    assert result.exit_code == bool(regressed)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"slowdowns": (1.2, 1.4, 1.4)}, 1),
        ({"slowdowns": (1.4, 1)}, 0),
        ({"extra_bytes": 40 * 2**20}, 1),
        ({}, 0),
    ],
)
def test_a_baseline_of_another_length_hides_no_regression(smol, tmp_path, change, code):
    Simulated(alloc=7000).measure(smol, export=tmp_path / "run.json")
    assert gate(Simulated(**change), smol, baseline=tmp_path / "run.json").exit_code == code


def test_a_gate_that_regressed_is_no_baseline(smol, baseline, tmp_path):
    gate(Simulated(slowdowns=(2,)), smol, baseline=baseline, export=tmp_path / "slow.json")
    with pytest.raises(InputError, match="did not pass"):
        gate(Simulated(slowdowns=(2,)), smol, baseline=tmp_path / "slow.json")


@pytest.mark.planted("decoding slows down against the baseline")
@pytest.mark.parametrize(("rates", "timings"), [((0.5,), 1), ((5.0,), 1), ((6.5,), 3), ((7.5, 6, 6), 3)])
def test_slower_decoding_is_a_regression_and_only_a_close_one_is_timed_again(smol, baseline, rates, timings):
    result = gate(board := Simulated(decode_tps=rates), smol, baseline=baseline)
    assert (result.exit_code, [each["name"] for each in result.verdict.regressions]) == (1, ["decode"])
    assert len(prefills(board)) == timings


@pytest.mark.parametrize("rates", [(9.0,), (6.5, 10, 10), (20.0,)])
def test_decoding_that_is_steady_or_had_one_hiccup_is_no_regression(smol, baseline, rates):
    assert gate(Simulated(decode_tps=rates), smol, baseline=baseline).exit_code == 0


def test_on_a_quick_board_one_hiccup_or_a_millisecond_a_token_is_no_regression(smol, tmp_path):
    gate(Simulated(decode_tps=(2000,)), smol, export=(quick := tmp_path / "quick.json"))
    assert gate(Simulated(decode_tps=(100, 2000)), smol, baseline=quick).exit_code == 0
    assert gate(Simulated(decode_tps=(900,)), smol, baseline=quick).exit_code == 0
    assert gate(Simulated(decode_tps=(100,)), smol, baseline=quick).exit_code == 1


@pytest.mark.planted("decode speed can no longer be timed")
def test_a_decode_speed_that_was_measured_and_now_is_not_is_a_regression(smol, baseline):
    (lost,) = gate(Simulated(decode_tps=(None,)), smol, baseline=baseline).verdict.regressions
    assert (lost["name"], lost["now"]) == ("decode", None)


def test_tolerances_can_be_set(smol, baseline):
    board = Simulated(slowdowns=(2,), extra_bytes=100 * 2**20, decode_tps=(3,))
    wide = {"ttft_tolerance": 2, "memory_tolerance": "101MiB", "decode_tolerance": 0.8}
    assert gate(board, smol, baseline=baseline, **wide).exit_code == 0


@pytest.mark.parametrize(("bound", "code"), [(7000, 0), (6400, 0), (6000, 1)])
def test_context_above_the_required_length_may_shrink_only_within_its_tolerance(smol, tmp_path, bound, code):
    assert Simulated(alloc=7000).measure(smol, export=tmp_path / "run.json").verdict.max_context == 6912
    result = gate(Simulated(alloc=bound), smol, baseline=tmp_path / "run.json")
    assert (result.exit_code, len(result.verdict.regressions)) == (code, code)
    assert ("has regressed from earlier" in sentence(result)) == bool(code)
