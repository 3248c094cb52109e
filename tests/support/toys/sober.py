"""A toy check, for the test that adds one: the share of the prompt's last tokens that get a finite score."""

from dataclasses import dataclass

from edgectx.checks.check import Check, Prober
from edgectx.core.blocks import Section, Text
from edgectx.core.kinds import Kind, Work
from edgectx.core.requests import Scoring
from edgectx.core.sample_data import ScoredData
from edgectx.core.setting import Setting
from edgectx.metrics.score import Score

SOBER = Kind[ScoredData]("sober", "looking for NaN", Work.SCORING)
MIN_SOBER = Setting("thresholds", "min_sober", "SCORE", "Of the last tokens.", default=0.9, ge=0, le=1)


@dataclass(frozen=True, kw_only=True)
class SoberFlags:
    min_sober: float | None = MIN_SOBER.flag()


class LastTokens(Prober):
    def __init__(self, workload):
        self._workload = workload

    def request(self, probe):
        prompt = self._workload.timed_prompt(probe.target).prompt
        return Scoring(prompt, len(prompt) - 9, tuple(range(len(prompt) - 8, len(prompt))))


class Sober(Check):
    name, kinds, metrics, limits = "sober", (SOBER,), (Score("sober"),), (MIN_SOBER,)

    def prepare(self, inputs):
        return LastTokens(inputs.workload)

    def judge(self, index, row):
        if scored := index.latest(row.target, SOBER):
            row.scores["sober"] = share = 1 - scored["logprobs"].count(None) / len(scored["logprobs"])
            if share < MIN_SOBER.of(index.settings):
                row.fail("sober", f"only {share:.0%} of the scores are finite")

    def sections(self, result):
        if any("sober" in row.scores for row in result.lengths):
            yield Section("Sobriety", [Text("The last eight tokens were scored.")])


CHECK = Sober()
