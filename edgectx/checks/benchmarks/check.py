"""The long-context benchmarks: RULER, NeedleBench, LongBench, L-Eval and the needle grid.

Their builders are slow to import and are not needed to judge a stored run, so they are imported on use.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from edgectx.checks.benchmarks import report
from edgectx.checks.benchmarks.flags import BenchmarkFlags
from edgectx.checks.benchmarks.summary import summarize
from edgectx.checks.check import Prober
from edgectx.checks.questions.check import QuestionCheck
from edgectx.checks.questions.flags import MIN_TASK_RATIO, MIN_TASK_SCORE
from edgectx.checks.questions.task import CASE_GROUPS
from edgectx.core.blocks import Section
from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings
from edgectx.util.flag import refuse_idle

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs


class Benchmarks(QuestionCheck):
    name, of_cases, limits = "tasks", False, (MIN_TASK_RATIO, MIN_TASK_SCORE)
    switch = "a task in --checks"

    def owns(self, name: str) -> bool:
        return name not in CASE_GROUPS

    def words(self) -> Sequence[str]:
        from edgectx.checks.benchmarks.prober import WORDS

        return WORDS

    def claim(self, word: str) -> str | None:
        from edgectx.checks.benchmarks.prober import stored_name

        return stored_name(word)

    def is_asked(self, options: BenchmarkFlags, settings: Settings) -> bool:
        return any(map(self.claim, settings.tasks))

    def check_options(self, options: BenchmarkFlags, settings: Settings) -> None:
        from edgectx.checks.benchmarks.prober import task_options

        task_options(options, settings)
        if options.answer_on is not None:
            from edgectx.checks.questions.answerer import find_machine

            if not (self.is_asked(options, settings) or getattr(options, "cases", None)):
                refuse_idle(options, ["answer_on"], f"{self.switch}, or --cases")
            find_machine(options.answer_on)

    def prepare(self, inputs: "RunInputs") -> Prober:
        from edgectx.checks.benchmarks.prober import open_prober

        return open_prober(inputs)

    def summarize(self, index: SampleIndex, rows: Sequence[LengthResult]) -> Json:
        lengths = index.settings.lengths
        return {
            "benchmarks": {group.name: summarize(group, rows, lengths) for group in self.groups(index.plan)}
        }

    def shorten(self, result: Result, unchecked: dict[str, str]) -> dict[str, str]:
        """A suite's tasks would fill the line. The table above it has their controls."""
        parts = result.prompts.get("exams", {}).keys() - {
            name for row in result.lengths for name in row.scores
        }
        if len(weak := [name for name in unchecked if name in parts]) <= 2:
            return unchecked
        return {n: why for n, why in unchecked.items() if n not in weak} | {
            f"{len(weak)} tasks": ", ".join(weak)
        }

    def sections(self, result: Result) -> Iterable[Section]:
        return report.sections(result, self.owns)


CHECK = Benchmarks()
