"""How a candidate stands, or is likely to stand, against the limits at one length.

A forecast passes nothing.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from edgectx.core.results import LengthResult
from edgectx.metrics.metric import Metric
from edgectx.metrics.registry import METRICS
from edgectx.metrics.turn_ttft import TURN_TTFT
from edgectx.search.deaths import OWN_FAULTS

# Every figure that can have a limit, by its name.
LIMITED: dict[str, Metric] = {metric.name: metric for metric in (*METRICS, TURN_TTFT)}
SPEED = frozenset({"ttft", "decode"})
# The failures that flash attention, the batch size or the threads may cure.
CURABLE = SPEED | {"memory", "free", "oom", "alloc", "swap"}
_JUST_OVER = 1.001

# "header" is computed from the model's header, and is exact if the engine follows its rules.
Basis = Literal["measured", "header", "about", "above", "under"]


@dataclass(frozen=True)
class Figure:
    value: float
    basis: Basis = "measured"


def _ratio(metric: Metric, value: float, limit: float) -> float:
    return value / limit if metric.more_is_worse else limit / max(value, 1e-9)


@dataclass(frozen=True)
class Forecast:
    # By limit or cause of failure: the figure over what is allowed, and that in words.
    ratios_to_limit: dict[str, float] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    # The same ratios if the forecast errs as far against the candidate as it can.
    best_ratios: dict[str, float] = field(default_factory=dict)
    # With a limit or without.
    figures: dict[str, Figure] = field(default_factory=dict)

    def note(self, name: str, ratio_to_limit: float, words: str, at_best: float | None = None) -> None:
        self.ratios_to_limit[name], self.words[name] = ratio_to_limit, words
        self.best_ratios[name] = ratio_to_limit if at_best is None else at_best

    def enter(
        self, name: str, figure: Figure, limits: Mapping[str, float], at_best: float | None = None
    ) -> None:
        """`at_best` is the most favourable value that the figure may turn out to have."""
        metric, self.figures[name] = LIMITED[name], figure
        if limit := limits.get(name):
            basis = "" if figure.basis in ("measured", "header") else f" {figure.basis}"
            words = f"{metric.label}{basis} {metric.unit.words(figure.value)}"
            best = figure.value if at_best is None else at_best
            self.note(name, _ratio(metric, figure.value, limit), words, _ratio(metric, best, limit))

    def enter_row(self, row: LengthResult, limits: Mapping[str, float]) -> None:
        """The figures that a run measured, in place of their forecasts."""
        is_partial = row.memory is not None and not row.memory["whole_prompt"]
        for name, metric in LIMITED.items():
            if (value := row.get(metric.field)) is not None:
                bound: dict[str, Basis] = {"memory": "above", "free": "under"} if is_partial else {}
                self.enter(name, Figure(value, bound.get(name, "measured")), limits)

    def enter_failures(self, row: LengthResult, but: frozenset[str] = frozenset()) -> None:
        """What a run failed by is no longer a forecast, even where it did not get the figure."""
        for name in (name for name in row.failed if name not in but):
            ratio = max(_JUST_OVER, self.ratios_to_limit.get(name, 0)) if name in LIMITED else math.inf
            self.note(name, ratio, f"{name} at {row.context}: {row.reasons[name]}")

    def enter_crashes(self, row: LengthResult) -> None:
        """The second try may have worked, but the gate that these settings go on to allows no crash."""
        for death in (death for death in row.deaths if death["cause"] in OWN_FAULTS):
            self.note("crash", math.inf, f"crash at {row.context}: {death['detail']}")

    @property
    def ratio_to_limit(self) -> float:
        return max(self.ratios_to_limit.values(), default=0.0)

    @property
    def speed_ratio(self) -> float:
        return max(self.ratios_to_limit.get(name, 0.0) for name in SPEED)

    @property
    def best_speed_ratio(self) -> float:
        return max(self.best_ratios.get(name, 0.0) for name in SPEED)

    @property
    def over(self) -> list[str]:
        return [name for name, ratio in self.ratios_to_limit.items() if ratio > 1]

    @property
    def surely_over(self) -> set[str]:
        return {name for name, ratio in (self.ratios_to_limit | self.best_ratios).items() if ratio > 1}

    @property
    def hopeless(self) -> bool:
        return bool(self.surely_over)

    @property
    def reason(self) -> str:
        return "; ".join(self.words[name] for name in self.over or self.words)

    def headroom(self, limits: Mapping[str, float]) -> dict[str, float]:
        """By limit: the share of it that is to spare, which is negative beyond it."""
        return {
            name: (1 - self.figures[name].value / limits[name]) * (1 if metric.more_is_worse else -1)
            for name, metric in LIMITED.items()
            if name in limits and name in self.figures
        }
