"""A task made of a data set's own documents, which lose their middle where they are too long."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.checks.benchmarks.tasks.phrases import load_phrases
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText, ResizablePrompt
from edgectx.checks.benchmarks.tasks.question_source import QuestionSource, QuestionSpec
from edgectx.core.sample_data import Json
from edgectx.prompting.template import ChatTemplate

_MIN_CHARACTERS = 128
_SAMPLE_CHARACTERS = 2000
CUT = "the middle of the document is cut out"


def worded(wording: str) -> Json:
    """A draft's template and prefix."""
    phrases = load_phrases("files")[wording]
    return {"template": phrases["message"], "prefix": phrases["prefix"]}


def _without_middle(draft: PromptText, characters: int) -> PromptText:
    text, half = draft.document, characters // 2
    if characters >= len(text):
        return draft
    return replace(draft, document=f"{text[: characters - half]}\n…\n{text[len(text) - half :]}", remark=CUT)


class DocumentTask(QuestionSource):
    """Questions come in the file's order. The instructions and the question are never cut."""

    fills_length = False

    def __init__(
        self,
        name: str,
        drafts: Callable[[], Iterator[PromptText]],
        template: ChatTemplate,
        options: TaskOptions,
    ) -> None:
        super().__init__(name, template, options)
        self._drafts = drafts

    def _elastic(self, draft: PromptText) -> ResizablePrompt:
        whole, sample = len(draft.document), draft.document[:_SAMPLE_CHARACTERS]
        tokens_each = max(1, self._template.size(sample)) / max(1, len(sample))
        return ResizablePrompt(
            lambda size: _without_middle(draft, size), min(whole, _MIN_CHARACTERS), tokens_each, whole
        )

    def available(self, samples: int) -> int:
        return sum(1 for _ in islice(self._drafts(), samples))

    def _outlines(self, length: int, first: int, stop: int | None) -> Iterator[QuestionSpec]:
        for number, draft in islice(enumerate(self._drafts()), first, stop):
            yield QuestionSpec(str(number), self._elastic(draft))
