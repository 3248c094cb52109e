"""What a generated task is given to write one question from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from edgectx.checks.benchmarks.tasks.layout import FillerLayout
from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.checks.benchmarks.tasks.phrases import Words, load_phrases, load_words
from edgectx.core.sample_data import Json
from edgectx.prompting.corpus import Corpus
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import InputError
from edgectx.util.seeded import Seeded

_MAX_SENTENCES_SKIPPED = 1000


@dataclass(frozen=True)
class GeneratorContext:
    task: str
    id: str
    # Which of the task's questions, or which round of the depths, from 0.
    number: int
    depth: float
    length: int
    options: TaskOptions
    corpus: Corpus
    template: ChatTemplate

    @property
    def phrases(self) -> Json:
        return load_phrases(self.corpus.language)

    @property
    def words(self) -> Words:
        return load_words(self.corpus.language)

    def choices(self, purpose: str) -> Seeded:
        """The length has no part in them, so a short length is the control of a long one."""
        return Seeded(self.options.seed, f"{self.task}/{self.id}/{purpose}")

    def scattered(self, count: int) -> list[float]:
        """Depths in rising order, one in each equal part of the text."""
        choices = self.choices("depths")
        return [100 * (part + choices.below(1000) / 1000) / count for part in range(count)]

    def _sentences(self, gives_away: Callable[[str], bool]) -> Iterator[str]:
        start, skipped = self.choices("passage").below(2**31), 0
        while True:
            for sentence in self.corpus.sentences(start):
                skipped = skipped + 1 if gives_away(sentence) else 0
                if skipped > _MAX_SENTENCES_SKIPPED:
                    raise InputError(
                        f"the answer is all over the corpus {self.corpus.name}, so it needs no needle.",
                        "Choose another answer, or another --corpus.",
                    )
                if not skipped:
                    yield sentence

    def in_prose(
        self, needles: Sequence[tuple[float, str]], gives_away: Callable[[str], bool] = lambda _: False
    ) -> FillerLayout:
        """The corpus starts over when it runs out."""
        spaced = [(depth, needle + self.phrases["space"]) for depth, needle in needles]
        return FillerLayout(self._sentences(gives_away), spaced, self.template)

    def among(
        self, pieces: Iterator[str], needles: Sequence[tuple[float, str]], end: str, heading: str = ""
    ) -> FillerLayout:
        """Among lines or paragraphs, each of which `end` follows."""
        ended = [(depth, needle + end) for depth, needle in needles]
        return FillerLayout((piece + end for piece in pieces), ended, self.template, heading)
