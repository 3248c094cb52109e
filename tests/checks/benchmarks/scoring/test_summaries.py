import csv
import random
from dataclasses import astuple

import pytest

from edgectx.checks.benchmarks.scoring.effective import averages, effective_length, threshold_from_control
from edgectx.checks.questions.interval import mean_of_means, mean_with_interval
from edgectx.core.samples import Unmeasured
from tests.support.system import shared_file


def published_rows():
    with shared_file("../reference/ruler-table.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            yield row, {k * 1024: float(row[f"s{k}k"]) for k in (4, 8, 16, 32, 64, 128) if row[f"s{k}k"]}


@pytest.mark.parametrize("rule", ["longest", "contiguous"])
@pytest.mark.parametrize("comparison", ["gt", "ge"])
def test_the_effective_length_rule_gives_ruler_s_table(rule, comparison):
    rows = list(published_rows())
    assert len(rows) == 45
    for row, scores in rows:
        length = effective_length(scores, contiguous=rule == "contiguous", inclusive=comparison == "ge")
        assert (f"{length // 1024}K" if length else "<4K") == row[f"calc_{rule}_{comparison}"], row["model"]


def test_the_weighted_averages_are_ruler_s():
    rows = [(row, scores) for row, scores in published_rows() if row["wavg_inc"]]
    assert len(rows) == 34
    for row, scores in rows:
        published = [float(row[column]) for column in ("avg", "wavg_inc", "wavg_dec")]
        assert astuple(averages(scores)) == pytest.approx(published, abs=0.1), row["model"]


def test_a_length_that_passes_above_a_failing_one_counts_only_by_ruler_s_rule():
    scores = {16384: 90, 4096: 90, 8192: 80}
    assert (effective_length(scores), effective_length(scores, contiguous=False)) == (4096, 16384)


def test_a_threshold_may_be_relative_to_a_control_that_is_good_enough():
    scores = {1024: 65.7, 2048: 54.4, 4096: 44.1}
    assert effective_length(scores, threshold_from_control(76.7), inclusive=True) == 1024
    assert isinstance(threshold_from_control(49.9), Unmeasured)


def test_fault_13_seventeen_of_twenty_shows_its_uncertainty():
    assert astuple(mean_with_interval([1] * 17 + [0] * 3)) == pytest.approx((0.85, 0.640, 0.948), abs=0.001)


def test_a_few_perfect_scores_do_not_seem_certain():
    assert astuple(mean_with_interval([1] * 5)) == pytest.approx((1, 0.566, 1), abs=0.001)


def test_fault_17_failed_calls_stay_in_the_mean_and_widen_its_interval():
    found = mean_with_interval([1] * 5, unanswered=5)
    assert (found.mean, found.high) == (0.5, 1)


@pytest.mark.parametrize("count", [5, 20, 100])
@pytest.mark.parametrize(("alpha", "beta"), [(2, 8), (0.2, 0.3), (3, 0.2)])
def test_the_interval_of_partial_scores_holds_the_true_mean(count, alpha, beta):
    draw = random.Random(0).betavariate
    estimates = [mean_with_interval([draw(alpha, beta) for _ in range(count)]) for _ in range(300)]
    assert sum(found.low <= alpha / (alpha + beta) <= found.high for found in estimates) >= 0.93 * 300


def test_tasks_weigh_the_same_whatever_their_size():
    found = mean_of_means([mean_with_interval([1] * 100), mean_with_interval([0] * 4)])
    assert found.low < found.mean == 0.5 < found.high
