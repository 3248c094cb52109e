"""A task: a set of questions, each a whole prompt of its own, whose generated answers are graded."""

from dataclasses import dataclass, field
from typing import Protocol

from edgectx.core.engine import Item
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured

# The names of the two groups of the user's cases. Any other group is a benchmark's.
CASE_GROUPS = ANSWERABLE, REFUSAL = "cases", "refusal"


@dataclass(frozen=True)
class Grade:
    # From 0 to 1. An unscored answer is counted, and its length can't pass on its account.
    score: float | Unmeasured
    # Stored with the sample.
    detail: Json = field(default_factory=dict)


class Task(Protocol):
    # The check's name in `scores` and `failed`.
    name: str
    # How many questions a length is asked.
    count: int
    has_control: bool

    def item(self, length: int, number: int) -> Item | Unmeasured:
        """The same arguments give the same item. Numbers run from 0."""

    def control(self, number: int) -> Item | Unmeasured:
        """The same question with little or no context. Asked only of a task that has a control."""

    def grade(self, item: Item, answer: str, cut: bool) -> Grade:
        """Runs on the host. `cut` says that the answer was still going when its room ran out."""

    def groups(self, number: int) -> Json:
        """The question's `language` and `tags`, and all the cases' `languages`. Empty for a benchmark."""

    def describe(self) -> Json:
        """What decides its questions and their grades, at any length. Runs that differ in it are unlike."""
