"""The search for the most context, with the real forecasts, on boards on paper."""

import random
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product

import pytest

from edgectx.core.results import LengthResult
from edgectx.core.settings import Runtime
from edgectx.model.facts import Model
from edgectx.model.memory import memory_forecast
from edgectx.util.units import MIB
from edgectx.workflows.tune.forecast import Forecast
from edgectx.workflows.tune.forecaster import Forecaster, Knowledge
from edgectx.workflows.tune.reach import ReachSearch
from edgectx.workflows.tune.search import Attempt
from edgectx.workflows.tune.space import Candidate, ModelChoice, Space

CLAIMED, CHOICE = 16384, ModelChoice("m", None, "m")
SHAPE = {
    "block_count": 2,
    "embedding_length": 2048,
    "feed_forward_length": 8192,
    "attention.head_count": 16,
    "attention.key_length": 1024,
    "attention.value_length": 1024,
    "attention.head_count_kv": 8,
    "vocab_size": 32000,
}
MODEL = Model("m", (), {"general.architecture": "llama"} | {f"llama.{k}": v for k, v in SHAPE.items()})
CACHES = [(kind, kind) for kind in ("f16", "q8_0", "q4_0")]
SPACE = Space(Runtime(threads=4), [CHOICE], CACHES, [True, False], [512, 128], [4, 2])


@dataclass
class Paper:
    limits: dict
    # By setting and value: factors on a token's cost, and on how that grows with depth.
    costs: dict = field(default_factory=dict)
    # By cache type: the length above which the answers fail.
    collapses: dict = field(default_factory=dict)
    # How far the header misjudges the compute buffer.
    buffer_error: float = 1.0
    broken: tuple = ()
    # Other processes take half the board during the probes for which this is true.
    is_busy: Callable = lambda candidate: False

    def __post_init__(self):
        self.calls, self.forecaster = [], Forecaster({CHOICE: MODEL}, self.limits, Knowledge())
        self.expect = self.forecaster.forecast

    def can_run(self, candidate):
        return candidate.runtime.flash_attn or candidate.cache == "f16"

    def longest(self, _):
        return CLAIMED

    def seconds(self, candidate, tokens):
        each, growth = 0.01, 1 / 3000
        for (name, value), (on_each, on_growth) in self.costs.items():
            if getattr(candidate.runtime, name) == value:
                each, growth = each * on_each, growth * on_growth
        # Caches spill at depth, which no short probe can see.
        return each * tokens * (1 + growth * tokens / 2) * (1 + tokens / 50000)

    def row(self, candidate, length, limits):
        memory = memory_forecast(MODEL.metadata, 0, length, candidate.runtime)
        peak = 1000 * MIB + memory.kv.total_bytes + memory.touched_compute_bytes * self.buffer_error
        row = LengthResult(context=length, prompt_tokens=length - 64, peak_memory_bytes=peak)
        row.ttft_s, row.kv_bytes = self.seconds(candidate, length - 64), memory.kv.total_bytes
        row.memory = {"whole_prompt": True, "free_bytes": 2**35}
        for name, value in (("ttft", row.ttft_s), ("memory", peak), ("kv", row.kv_bytes)):
            if value > limits.get(name, value):
                row.fail(name, "over")
        return row

    def verdict(self, candidate, top=CLAIMED):
        def failed(length):
            collapsed = length > self.collapses.get(candidate.cache, length)
            return (*self.row(candidate, length, self.limits).failed, *["needle"] * collapsed)

        lengths = range(512, top + 1, 256)
        passing = bisect_left(lengths, True, key=lambda length: bool(failed(length)))
        most = lengths[passing - 1] if passing else None
        return most, () if most == top else failed(lengths[passing])

    def probe_at(self, candidate, length, *, within_limits=False):
        self.calls.append(("probe", candidate))
        if candidate.cache in self.broken:
            return Attempt(candidate, "probe", Forecast(), error="it does not load")
        row = self.row(candidate, length, self.limits if within_limits else {})
        marks = [*range(0, row.prompt_tokens, candidate.runtime.ubatch), row.prompt_tokens]
        if busy := self.is_busy(candidate):
            row.conditions = {"disturbance": "cron ran", "other_cpu_share": 0.5}
        curve = [[at, self.seconds(candidate, at) * (1 + busy), 0] for at in marks]
        self.forecaster.observe(candidate, row, curve)
        return Attempt(candidate, "probe", Forecast(), limited_by=tuple(row.failed))

    def run_up_to(self, candidate, length):
        self.calls.append(("run", candidate))
        context, limited_by = self.verdict(candidate, length)
        if context:
            self.forecaster.correct(candidate, self.row(candidate, context, {}))
        return Attempt(candidate, "run", Forecast(), bool(context), context=context, limited_by=limited_by)

    def count(self, what):
        return sum(call == what for call, _ in self.calls)


def every_combination(board):
    for (cache, _), flash_attn, ubatch, threads in product(CACHES, (True, False), (512, 128), (4, 2)):
        runtime = Runtime(
            cache_type_k=cache, cache_type_v=cache, flash_attn=flash_attn, ubatch=ubatch, threads=threads
        )
        if board.can_run(candidate := Candidate(CHOICE, runtime)):
            yield candidate


def random_board(seed):
    between = random.Random(seed).uniform
    limits = {"ttft": between(20, 600), "memory": between(1150, 2100) * MIB, "kv": between(100, 1500) * MIB}
    costs = {
        ("cache_type_k", "q8_0"): (1, between(0.9, 4)),
        ("cache_type_k", "q4_0"): (1, between(0.9, 6)),
        ("flash_attn", False): (1, between(0.5, 2)),
        ("ubatch", 128): (between(0.9, 1.3), 1),
        ("threads", 2): (between(0.7, 2), 1),
    }
    return Paper({k: v for k, v in limits.items() if between(0, 1) < 0.75}, costs, {}, between(0.7, 1.5))


def test_on_random_boards_it_ends_within_256_tokens_of_every_combination_after_few_runs():
    runs = []
    for seed in range(10):
        board = random_board(seed)
        most = max(board.verdict(candidate)[0] for candidate in every_combination(board))
        winner = ReachSearch(SPACE, board).run()
        assert most - 256 <= winner.context == board.verdict(winner.candidate)[0], seed
        runs.append(board.count("run"))
    assert sum(runs) / len(runs) < 1.5


def test_where_the_first_settings_reach_the_claim_nothing_else_is_tried():
    board = Paper({"ttft": 10_000})
    assert ReachSearch(SPACE, board).run().candidate.runtime == SPACE.base
    assert [call for call, _ in board.calls] == ["probe", "run"]


def test_of_two_caches_that_reach_the_claim_the_better_wins():
    assert ReachSearch(SPACE, Paper({"kv": 600 * MIB})).run().candidate.cache == "q8_0"


@pytest.mark.planted("the cache that leaves tune the most memory loses the needles")
def test_a_cache_that_fails_on_quality_gives_way_to_the_next_best():
    board = Paper({"kv": 200 * MIB}, collapses={"q4_0": 2048})
    search = ReachSearch(SPACE, board)
    assert (search.run().candidate.cache, search.winner.context, board.count("run")) == ("q8_0", 5888, 2)
    assert {each.context for each in search.attempts if each.candidate.cache == "q4_0"} == {2048}


@pytest.mark.planted("a smaller cache passes by luck where the model itself has collapsed")
def test_no_smaller_cache_is_tried_above_where_a_full_one_fails_on_quality():
    board = Paper({}, collapses={"f16": 4096})
    winner = ReachSearch(SPACE, board).run()
    assert (winner.candidate.cache, winner.context, board.count("run")) == ("f16", 4096, 1)


def test_a_probe_that_another_process_slowed_does_not_rule_the_best_settings_out():
    costs = {("flash_attn", False): (0.7, 1)}
    board = Paper({"ttft": 100}, costs, is_busy=lambda candidate: not candidate.runtime.flash_attn)
    assert not ReachSearch(SPACE, board).run().candidate.runtime.flash_attn


def test_settings_that_cannot_be_measured_neither_win_nor_end_the_search():
    search = ReachSearch(SPACE, Paper({"kv": 200 * MIB}, broken=("q4_0",)))
    assert search.run().candidate.cache == "q8_0"
    assert all(each.error for each in search.attempts if each.candidate.cache == "q4_0")


def test_what_the_header_rules_out_costs_no_board_time():
    search = ReachSearch(SPACE, board := Paper({"kv": MIB}))
    assert (search.run(), board.calls) == (None, [])
    assert [each.limited_by for each in search.attempts] == [("kv",)] * 3
