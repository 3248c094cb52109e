"""The search, on a board on paper."""

import math

from edgectx.core.settings import Runtime
from edgectx.workflows.tune.forecast import Forecast
from edgectx.workflows.tune.search import Attempt, Search
from edgectx.workflows.tune.space import ModelChoice, Space

LARGE, SMALL = ModelChoice("a", None, "Q8_0"), ModelChoice("b", None, "Q4_0")
CACHES = [(kind, kind) for kind in ("f16", "q8_0", "q4_0")]
SPACE = Space(Runtime(), [LARGE, SMALL], CACHES, [True, False], [512, 128], [])


class Paper:
    """Each function gives a candidate's figures over their limits."""

    def __init__(self, truth, probes_see=None):
        self.truth, self.probes_see, self.calls = truth, probes_see or truth, []
        self.wants_probes = True

    def can_run(self, candidate):
        return candidate.runtime.flash_attn or candidate.cache == "f16"

    def thread_counts(self):
        return [4, 8]

    def _attempt(self, candidate, stage, ratios_to_limit):
        forecast = Forecast(ratios_to_limit, {name: name for name in ratios_to_limit})
        self.calls += [stage] * (stage != "forecast")
        return Attempt(candidate, stage, forecast, passed=stage == "gate" and forecast.ratio_to_limit <= 1)

    def forecast(self, candidate):
        return self._attempt(candidate, "forecast", {"kv": self.truth(candidate).get("kv", 0)})

    def probe(self, candidate):
        ratios_to_limit = {
            name: ratio_to_limit
            for name, ratio_to_limit in self.probes_see(candidate).items()
            if name != "needle"
        }
        return self._attempt(candidate, "probe", ratios_to_limit)

    def gate(self, candidate, expected):
        return self._attempt(candidate, "gate", self.truth(candidate))


def kv(candidate, f16):
    return f16 * {"f16": 1, "q8_0": 0.53, "q4_0": 0.28}[candidate.cache]


def test_the_largest_cache_that_fits_wins_after_one_probe_and_one_gate():
    board = Paper(lambda c: {"kv": kv(c, 1.5), "ttft": 0.5})
    winner = Search(SPACE, board).run().candidate
    assert (winner.model, winner.cache, board.calls) == (LARGE, "q8_0", ["probe", "gate"])


def test_a_cache_that_fits_and_is_too_slow_gives_way_to_a_smaller_model():
    def truth(candidate):
        memory = (0.8 if candidate.model == LARGE else 0.5) + kv(candidate, 0.35)
        return {"memory": memory, "ttft": 0.6 if candidate.cache == "f16" else 2.2}

    board = Paper(truth)
    winner = Search(SPACE, board).run().candidate
    assert (winner.model, winner.cache, board.calls.count("gate")) == (SMALL, "f16", 1)


def test_two_speed_settings_are_combined():
    board = Paper(
        lambda c: {
            "ttft": 2 * (0.6 if c.runtime.threads == 4 else 1) * (0.7 if c.runtime.ubatch == 128 else 1)
        }
    )
    runtime = Search(SPACE, board).run().candidate.runtime
    assert (runtime.threads, runtime.ubatch, runtime.cache_type_k) == (4, 128, "f16")


def test_a_hopeful_probe_decides_nothing():
    def truth(candidate):
        return {"ttft": 0.9 if candidate.runtime.threads == 4 else 1.2}

    board = Paper(truth, lambda candidate: {"ttft": truth(candidate)["ttft"] / 2})
    assert (Search(SPACE, board).run().candidate.runtime.threads, board.calls.count("gate")) == (4, 2)


def test_what_fails_on_quality_neither_wins_nor_is_called_close():
    board = Paper(lambda c: {"kv": kv(c, 2)} | ({"needle": math.inf} if c.cache == "q4_0" else {}))
    search = Search(SPACE, board)
    assert search.run() is None
    assert (search.closest.candidate.cache, search.closest.stage) == ("q8_0", "forecast")
