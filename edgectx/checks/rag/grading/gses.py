"""GSES: an answer is graded by the key points that it conveys, whatever its words."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from edgectx.checks.rag.grading.gses_baselines import bleu, exact_match
from edgectx.checks.rag.grading.judge import Finding, Judge, Label
from edgectx.checks.rag.grading.keywords import contains, why_withheld
from edgectx.checks.rag.grading.text import plain, sentences
from edgectx.checks.rag.grading.words import is_negative
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.util.schema import Checked

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Wordings = Annotated[
    tuple[Words, ...], BeforeValidator(lambda v: [v] if isinstance(v, str | int | float) else v)
]
NO_POINTS = Unmeasured("the case has no key points and no reference")


class Point(Checked):
    """Something that any right answer conveys. A bare statement stands for one."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    statement: Words
    id: str | None = None
    # Words that settle it without a judge, for it and against it.
    wordings: Wordings = ()
    contradictions: Wordings = ()
    weight: float = Field(default=1, gt=0, le=1e6)

    @model_validator(mode="before")
    @classmethod
    def _from_statement(cls, value: Any) -> Any:
        return {"statement": value} if isinstance(value, str | int | float) else value


@dataclass(frozen=True)
class PointVerdict:
    id: str
    statement: str
    weight: float
    label: Label
    span: str | None
    reason: str
    remedy: str | None
    decided_by: str

    @property
    def credited(self) -> bool:
        return self.label in ("stated", "implied")


@dataclass(frozen=True)
class Gses:
    verdicts: tuple[PointVerdict, ...]
    semantic_support_evaluated: bool
    # None where no order was asked for.
    in_order: bool | None = None
    # Against the reference, where there is one.
    exact_match: bool | None = None
    bleu: float | None = None

    @property
    def labels(self) -> list[Label]:
        return [verdict.label for verdict in self.verdicts]

    @property
    def presence(self) -> float:
        return sum(label != "missing" for label in self.labels) / len(self.labels)

    @property
    def accuracy(self) -> float | None:
        present = [verdict.credited for verdict in self.verdicts if verdict.label != "missing"]
        return sum(present) / len(present) if present else None

    @property
    def completeness(self) -> float:
        credit = sum(verdict.weight for verdict in self.verdicts if verdict.credited)
        return credit / sum(verdict.weight for verdict in self.verdicts)

    @property
    def valid(self) -> bool:
        return "contradicted" not in self.labels

    @property
    def score(self) -> float:
        return self.completeness if self.valid else 0.0

    @property
    def passed(self) -> bool:
        return all(verdict.credited for verdict in self.verdicts) and self.in_order is not False

    def to_json(self) -> Json:
        derived = ("valid", "completeness", "presence", "accuracy")
        return {
            "score": self.score,
            "labels": self.labels,
            "pass": self.passed,
            **{name: getattr(self, name) for name in derived},
            **asdict(self),
            "verdicts": list(map(asdict, self.verdicts)),
        }


def key_points(
    question: str, reference: str | None, points: Sequence[Point], judge: Judge
) -> tuple[Point, ...] | Unmeasured:
    """Those given, or else the reference's. Keep them with the case, so that every length meets the same."""
    if points:
        return tuple(points)
    if not (reference and any(map(str.isalnum, reference))):
        return NO_POINTS
    found = judge.extract(question, reference)
    if isinstance(found, Unmeasured):
        return found
    return tuple(Point(statement=statement) for statement in dict.fromkeys(found)) or NO_POINTS


def _one_guess(label: Label, sentence: str, wording: str, point: Point) -> bool:
    return label == "stated" and why_withheld(sentence, wording, accepted=point.wordings) == "guessed"


def _literal(answer: str, point: Point) -> Finding | None:
    """A wording counts only where its sentence does not deny it, or merely ask about it."""
    rules: tuple[tuple[Label, tuple[str, ...]], ...] = (
        ("contradicted", point.contradictions),
        ("stated", point.wordings),
    )
    for label, wordings in rules:
        for wording in wordings:
            for sentence in sentences(answer):
                asserted = is_negative(sentence) == is_negative(wording) and sentence[-1] not in "?？"
                if (
                    asserted
                    and contains(sentence, wording)
                    and not _one_guess(label, sentence, wording, point)
                ):
                    return Finding(label, sentence, f'it has the listed wording "{wording}"', "wording")
    return None


def verdict_on(point: Point, number: int, finding: Finding, remedy: str | None = None) -> PointVerdict:
    if finding.label == "missing":
        remedy = remedy or f"Add: {point.statement}"
    elif finding.label == "contradicted":
        remedy = remedy or f'Replace "{finding.span}" with: {point.statement}'
    return PointVerdict(
        id=point.id or f"p{number}",
        statement=point.statement,
        weight=point.weight,
        remedy=remedy,
        **asdict(finding),
    )


def _verdicts(
    question: str, answer: str, points: Sequence[Point], judge: Judge, void: str | None
) -> tuple[PointVerdict, ...] | Unmeasured:
    if void or not any(map(str.isalnum, answer)):
        found = [Finding("missing", None, void or "the answer is empty", "rules")] * len(points)
    else:
        literal = [_literal(answer, point) for point in points]
        # The judge sees the settled points too: they tell it which of the answer's words are spoken for.
        judged = (
            [] if all(literal) else judge.compare(question, answer, [point.statement for point in points])
        )
        if isinstance(judged, Unmeasured):
            return judged
        found = [finding or judged[at] for at, finding in enumerate(literal)]
    return tuple(verdict_on(point, at + 1, found[at]) for at, point in enumerate(points))


def _in_order(answer: str, points: Sequence[Point], verdicts: Sequence[PointVerdict]) -> bool:
    text, position = answer.casefold(), 0
    for point, verdict in zip(points, verdicts, strict=True):
        if verdict.credited and verdict.span:
            wordings = [
                wording for wording in point.wordings if wording.casefold() in verdict.span.casefold()
            ]
            if (position := text.find([*wordings, verdict.span][0].casefold(), position)) < 0:
                return False
    return True


def grade_gses(
    question: str,
    answer: str,
    points: Sequence[Point],
    judge: Judge,
    *,
    reference: str | None = None,
    ordered: bool = False,
    alternatives: Sequence[Sequence[Point]] = (),
    void: str | None = None,
) -> Gses | Unmeasured:
    """`alternatives` are the points of other right answers. The best grade stands.

    `void` is a reason for which the answer earns nothing, whatever it says.
    """
    answer, grades = plain(answer), []
    for each in filter(None, (points, *alternatives)):
        if isinstance(verdicts := _verdicts(question, answer, each, judge, void), Unmeasured):
            return verdicts
        in_order = _in_order(answer, each, verdicts) if ordered else None
        baselines = (exact_match(answer, reference), bleu(answer, reference)) if reference else (None, None)
        grades.append(Gses(verdicts, judge.semantic, in_order, *baselines))
    return max(grades, key=lambda grade: (grade.passed, grade.score, grade.completeness), default=NO_POINTS)
