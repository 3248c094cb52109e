"""Holds the cases that a gate shares with its baseline against their answers there."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from edgectx.core.figures import EarlierAnswer
from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.metrics.regression import regression
from edgectx.metrics.score import SCORE_TOLERANCE, Score
from edgectx.util.hashing import short_hash
from edgectx.util.units import counted, first_few


@dataclass(frozen=True)
class CasesInCommon:
    """One group of cases at one length."""

    name: str
    # Each case in the baseline, with its score now.
    scores: list[tuple[EarlierAnswer, float]]
    tolerance: float

    @property
    def before(self) -> float:
        return fmean(earlier.score for earlier, _ in self.scores)

    @property
    def now(self) -> float:
        return fmean(score for _, score in self.scores)

    @property
    def has_regressed(self) -> bool:
        return self.now < Score(self.name).worst_tolerated(self.before, self.tolerance)

    @property
    def broken(self) -> list[str]:
        """The questions that passed, and no longer do."""
        return [f'"{earlier.question}"' for earlier, score in self.scores if score < earlier.score]

    def regression(self, row: LengthResult) -> Json:
        moved = Score(self.name).regression_words(row.context, self.before, self.now)
        common = f"on the {counted(len(self.scores), 'case')} in common"
        detail = f"{moved} {common} (no longer right: {first_few(self.broken)})"
        return regression(self.name, row.context, self.before, self.now, detail)

    def tolerated(self, row: LengthResult) -> str:
        count = f"{len(self.broken)} of the {counted(len(self.scores), 'case')} in common"
        return f"At {row.context}, {count} got worse, within the tolerance: {first_few(self.broken, 5)}."


def compare_cases(index: SampleIndex, row: LengthResult) -> Iterator[CasesInCommon]:
    baseline = index.plan.baseline
    if not (baseline and baseline.cases):
        return
    for name, by_length in baseline.cases.items():
        if row.scores.get(name) is None or not baseline.compares(name, row.context):
            continue
        answers, scores = {each["number"]: each for each in row.exams[name]["each"]}, []
        for earlier in by_length.get(row.context, ()):
            if each := answers.get(earlier.number):
                scores.append((earlier, earlier.counted(each["score"] or 0.0, short_hash(each["answer"]))))
            # Only a budget excuses a passing length from showing that a case is still right.
            elif row.status == "pass" and not index.follow_ups.out_of_time:
                scores.append((earlier, 0.0))
        if scores:
            yield CasesInCommon(name, scores, SCORE_TOLERANCE.of(index.settings))
