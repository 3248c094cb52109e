"""A task made of a data set's own documents, which lose their middle where they are too long."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from edgectx.checks.benchmarks.tasks.draft import Draft, Elastic
from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.checks.benchmarks.tasks.phrases import load_phrases
from edgectx.checks.benchmarks.tasks.question import Meter
from edgectx.checks.benchmarks.tasks.task import Outline, Task
from edgectx.core.samples import Json

_LEAST_CHARACTERS = 128
_SAMPLE_CHARACTERS = 2000
CUT = "the middle of the document is cut out"


def worded(wording: str) -> Json:
    """A draft's template and prefix."""
    phrases = load_phrases("files")[wording]
    return {"template": phrases["message"], "prefix": phrases["prefix"]}


def _without_middle(draft: Draft, characters: int) -> Draft:
    text, half = draft.document, characters // 2
    if characters >= len(text):
        return draft
    return replace(draft, document=f"{text[: characters - half]}\n…\n{text[len(text) - half :]}", remark=CUT)


class DocumentTask(Task):
    """Questions come in the file's order. The instructions and the question are never cut."""

    fills_length = False

    def __init__(
        self, name: str, drafts: Callable[[], Iterator[Draft]], meter: Meter, options: TaskOptions
    ) -> None:
        super().__init__(name, meter, options)
        self._drafts = drafts

    def _elastic(self, draft: Draft) -> Elastic:
        whole, sample = len(draft.document), draft.document[:_SAMPLE_CHARACTERS]
        tokens_each = max(1, self._meter.size(sample)) / max(1, len(sample))
        return Elastic(
            lambda size: _without_middle(draft, size), min(whole, _LEAST_CHARACTERS), tokens_each, whole
        )

    def available(self, samples: int) -> int:
        return sum(1 for _ in islice(self._drafts(), samples))

    def _outlines(self, length: int, first: int, stop: int | None) -> Iterator[Outline]:
        for number, draft in islice(enumerate(self._drafts()), first, stop):
            yield Outline(str(number), self._elastic(draft))
