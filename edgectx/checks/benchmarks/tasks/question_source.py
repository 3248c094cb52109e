"""A task gives questions for a length."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count as counting
from itertools import islice

from edgectx.checks.benchmarks.tasks.context import GeneratorContext
from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText, ResizablePrompt, fit
from edgectx.checks.benchmarks.tasks.question import Question
from edgectx.core.samples import Unmeasured
from edgectx.prompting.corpus import Corpus
from edgectx.prompting.template import ChatTemplate
from edgectx.util.seeded import Seeded, golden_step


@dataclass(frozen=True)
class QuestionSpec:
    id: str
    elastic: ResizablePrompt
    depth: float | None = None


class QuestionSource(ABC):
    # False for a data set: its documents are as long as they are, and a short length cuts evidence out.
    fills_length = True
    has_depth = False

    def __init__(self, name: str, template: ChatTemplate, options: TaskOptions) -> None:
        self.name, self._template, self._options = name, template, options
        self._end_of_thought = template.end_of_thought()

    @abstractmethod
    def _outlines(self, length: int, first: int, stop: int | None) -> Iterator[QuestionSpec]: ...

    @property
    def grid(self) -> tuple[float, ...]:
        """The depths at which each sample is asked, where the options fix them."""
        return self._options.depths if self.has_depth else ()

    @abstractmethod
    def available(self, samples: int) -> int:
        """How many questions so many samples give."""

    def question(self, length: int, number: int) -> Question | Unmeasured:
        """Numbered as `each` gives them."""
        sample, place = divmod(number, len(self.grid) or 1)
        return self._question(next(islice(self._outlines(length, sample, sample + 1), place, None)), length)

    def _answer_tokens(self, draft: PromptText) -> int:
        return self._options.answer_tokens or draft.answer_tokens

    def _prefix(self, draft: PromptText) -> str:
        return self._end_of_thought + (draft.prefix if self._options.answer_prefix else "")

    def _measure(self, draft: PromptText) -> int:
        return len(self._template.tokens(draft.message, self._prefix(draft))) + self._answer_tokens(draft)

    def _question(self, outline: QuestionSpec, length: int) -> Question | Unmeasured:
        fitted = fit(outline.elastic, self._measure, length)
        if isinstance(fitted, Unmeasured):
            return Unmeasured(f"{self.name} {fitted.reason}")
        draft, size = fitted
        return Question(
            id=outline.id,
            message=draft.message,
            answer_prefix=self._prefix(draft),
            metric=draft.metric,
            expected={"answers": list(draft.answers), **draft.rules},
            prompt_tokens=size - self._answer_tokens(draft),
            answer_tokens=self._answer_tokens(draft),
            depth=outline.depth,
            needles=draft.needles,
            group=draft.group,
            remark=draft.remark,
        )

    def each(self, length: int, count: int | None) -> Iterator[Question | Unmeasured]:
        """`count` questions, or as many at each depth of the grid. With no count, all that a file holds."""
        for outline in self._outlines(length, 0, count):
            yield self._question(outline, length)

    def questions(self, length: int, count: int) -> list[Question] | Unmeasured:
        """Those of `each`, or why one of them does not fit."""
        found = []
        for question in self.each(length, count):
            if isinstance(question, Unmeasured):
                return question
            found.append(question)
        return found


@dataclass(frozen=True)
class Recipe:
    write: Callable[[GeneratorContext], ResizablePrompt]
    has_depth: bool = False
    # Where the questions come from a file.
    max_questions: int | None = None


class GeneratedTask(QuestionSource):
    def __init__(
        self, name: str, recipe: Recipe, corpus: Corpus, template: ChatTemplate, options: TaskOptions
    ) -> None:
        super().__init__(name, template, options)
        self._recipe, self._corpus = recipe, corpus
        self.has_depth = recipe.has_depth

    def _answer_tokens(self, draft: PromptText) -> int:
        # The benchmarks' caps suit large vocabularies. A small one must have room for the right answer too.
        listed = "".join(f" {number}. {answer}," for number, answer in enumerate(draft.answers, 1))
        least = self._template.size(listed if draft.rules.get("ordered") else ", ".join(draft.answers)) + 2
        return self._options.answer_tokens or max(
            draft.answer_tokens, 0 if draft.metric == "match_part" else least
        )

    def available(self, samples: int) -> int:
        return min(samples, self._recipe.max_questions or samples) * (len(self.grid) or 1)

    def _places(self, number: int) -> list[tuple[str, float]]:
        if self.grid:
            again = f" #{number + 1}" if number else ""
            return [(f"depth {depth:g}{again}", depth) for depth in self.grid]
        start = Seeded(self._options.seed, f"{self.name}/depth").below(100)
        return [(str(number), round((start + 100 * golden_step(number)) % 100))]

    def _outlines(self, length: int, first: int, stop: int | None) -> Iterator[QuestionSpec]:
        for number in islice(islice(counting(), self._recipe.max_questions), first, stop):
            for id_, depth in self._places(number):
                context = GeneratorContext(
                    self.name, id_, number, depth, length, self._options, self._corpus, self._template
                )
                yield QuestionSpec(id_, self._recipe.write(context), depth if self.has_depth else None)
