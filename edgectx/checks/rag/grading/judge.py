"""What grading asks of a judge. The judges themselves are in `edgectx.checks.rag.judges`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured

Label = Literal["stated", "implied", "missing", "contradicted"]
Ability = Literal["refusal", "correction", "integration", "timeliness"]
Dimension = Literal["organisation", "accuracy", "extraction", "alignment"]
# How the reason begins where a judge gave no verdict.
JUDGE_FAILED = "the judge failed"


@dataclass(frozen=True)
class Finding:
    """How a text stands to a statement."""

    label: Label
    # The words of the text that decide it. None where the statement is missing.
    span: str | None
    reason: str
    decided_by: str

    @property
    def holds(self) -> bool:
        return self.label in ("stated", "implied")


@dataclass(frozen=True)
class Rating:
    # From 1 to 5.
    level: int
    reason: str


@dataclass(frozen=True, kw_only=True)
class Submission:
    """An answer to be rated. The documents are given also where the model did not see them."""

    ability: Ability
    question: str
    answer: str
    reference: str = ""
    documents: tuple[str, ...] = ()


class Judge(Protocol):
    """A judge that fails, or replies out of form, gives `Unmeasured`. It does not raise."""

    # Whether it reads for meaning. Rules compare words, and can't establish what a text implies.
    semantic: bool

    def describe(self) -> Json:
        """What decides its verdicts. `name` is for people. It holds no secret."""

    def extract(self, question: str, reference: str) -> list[str] | Unmeasured:
        """The reference's key points, each a statement that stands alone."""

    def compare(self, question: str, answer: str, statements: Sequence[str]) -> list[Finding] | Unmeasured:
        """A finding for each statement."""

    def refuses(self, question: str, answer: str) -> bool:
        """True if the answer declines, and offers no guess."""

    def supports(self, evidence: Sequence[str], statement: str, question: str = "") -> Finding | Unmeasured:
        """Whether the passages back a sentence of an answer. The question makes sense of a bare "70"."""

    def rate(
        self, submission: Submission, dimensions: Sequence[Dimension]
    ) -> dict[Dimension, Rating] | Unmeasured | None:
        """None from a judge that can't follow a rubric."""
