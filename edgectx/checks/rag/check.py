"""The product's own questions, each asked with the evidence that is retrieved for it."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import TYPE_CHECKING

from edgectx.checks.check import Prober
from edgectx.checks.questions.check import QuestionCheck
from edgectx.checks.questions.flags import MIN_CASE_PASS
from edgectx.checks.questions.report import score_table
from edgectx.checks.questions.task import CASE_GROUPS
from edgectx.checks.rag.baseline import compare_cases
from edgectx.checks.rag.flags import CaseOptions, RagFlags
from edgectx.core.blocks import Section
from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings
from edgectx.util.flag import refuse_idle

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs


def _passed_on_keywords_alone(question: Json) -> bool:
    return bool(question["score"] == 1 and question["detail"].get("gses", {}).get("pass") is False)


class Cases(QuestionCheck):
    """Its graders and search libraries are slow to load, so they are imported on use."""

    name, selectable, of_cases, limits = "cases", False, True, (MIN_CASE_PASS,)
    switch = "--cases"

    def owns(self, name: str) -> bool:
        return name in CASE_GROUPS

    def is_asked(self, options: RagFlags, settings: Settings) -> bool:
        return bool(options.cases)

    def check_options(self, options: RagFlags, settings: Settings) -> None:
        if not options.cases:
            refuse_idle(options, (each.name for each in fields(CaseOptions)), "--cases")

    def prepare(self, inputs: "RunInputs") -> Prober | None:
        if not inputs.options.cases:
            return None
        from edgectx.checks.rag.prober import open_prober

        return open_prober(inputs)

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        from edgectx.checks.rag.grading.layers import score_layers

        super().judge(index, row)
        if any(entry["asked"] for entry in self.entries(row).values()):
            row.layers = asdict(score_layers(row.exams))

    def regressions(self, index: SampleIndex, row: LengthResult) -> Iterator[Json]:
        by_the_means = super().regressions(index, row)
        if index.plan.baseline is None or index.plan.baseline.cases is None:
            yield from by_the_means
            return
        # Of those, only a score that is lost still means something once the cases may differ.
        yield from (each for each in by_the_means if each["now"] is None)
        yield from (each.regression(row) for each in compare_cases(index, row) if each.has_regressed)

    def baseline_changes(self, index: SampleIndex, row: LengthResult) -> Iterator[str]:
        compared = compare_cases(index, row)
        return (each.tolerated(row) for each in compared if each.broken and not each.has_regressed)

    def unchecked(self, index: SampleIndex, row: LengthResult) -> dict[str, str]:
        questions = (question for entry in self.entries(row).values() for question in entry["each"])
        count = sum(map(_passed_on_keywords_alone, questions))
        why = f"{count} passed on keywords alone, as --judge rules can't see a paraphrase"
        return super().unchecked(index, row) | ({"key points": why} if count else {})

    def implied_by(self, result: Result) -> bool:
        return any(map(self.owns, result.prompts.get("exams", {})))

    def sections(self, result: Result) -> Iterator[Section]:
        if self.implied_by(result):
            from edgectx.checks.rag.report.sections import TITLE, case_sections

            yield Section(TITLE, score_table(result, self.owns))
            yield from case_sections(result)


CHECK = Cases()
