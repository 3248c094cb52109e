"""SuperCLUE-RAG's rubric for one answer: ratings from 1 to 5, whose mean is its score."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean

from edgectx.checks.rag.grading.gses import Point, grade_gses, key_points
from edgectx.checks.rag.grading.judge import Ability, Dimension, Judge, Rating, Submission
from edgectx.checks.rag.grading.keywords import Groups, credit_keywords
from edgectx.checks.rag.grading.text import plain, sentences
from edgectx.checks.rag.grading.words import content, overlap
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured

DIMENSIONS: dict[Ability, tuple[Dimension, ...]] = {
    "refusal": ("accuracy", "extraction", "alignment"),
    "correction": ("accuracy", "extraction", "alignment"),
    "integration": ("organisation", "accuracy", "extraction", "alignment"),
    "timeliness": ("organisation", "accuracy"),
}
ABILITIES = tuple(DIMENSIONS)
NOT_APPLICABLE = Unmeasured("not applicable: timeliness needs the web, and the board is offline")
Ratings = dict[Dimension, Rating]


@dataclass(frozen=True)
class Rubric:
    ability: Ability
    ratings: Ratings
    judge: str
    # Whether the ratings were worked out from the checks, by a judge that can't follow a rubric.
    derived: bool

    @property
    def score(self) -> float:
        return fmean(rating.level for rating in self.ratings.values())

    def to_json(self) -> Json:
        return {"score": self.score, **asdict(self)}


def rubric_json(ability: str, rubric: Rubric | Unmeasured) -> Json:
    if isinstance(rubric, Unmeasured):
        return {"ability": ability, "score": None, "reason": rubric.reason}
    return rubric.to_json()


def _level(share: float, reason: str) -> Rating:
    """Rounded down, so that only the whole earns a 5."""
    return Rating(1 + int(4 * share + 1e-9), reason)


def _alignment(submission: Submission, judge: Judge) -> Rating | Unmeasured:
    claims = [claim for claim in sentences(submission.answer) if content(claim)]
    backed = 0.0
    for claim in claims:
        if not judge.semantic:
            backed += overlap(claim, "\n".join(submission.documents))
        elif isinstance(
            found := judge.supports(submission.documents, claim, submission.question), Unmeasured
        ):
            return found
        else:
            backed += found.holds
    share = backed / len(claims) if claims else 0.0
    return _level(share, f"the documents have {share:.0%} of its {'claims' if judge.semantic else 'words'}")


def _derived(
    submission: Submission, judge: Judge, keywords: Groups, points: Sequence[Point]
) -> Ratings | Unmeasured:
    question, answer = submission.question, submission.answer
    refused = judge.refuses(question, answer)
    if submission.ability == "refusal":
        rating = Rating(5, "it declines") if refused else Rating(1, "it does not decline")
        return dict.fromkeys(DIMENSIONS["refusal"], rating)
    # Rules miss a reference's points in other words, so without a model the keywords go first.
    if (found := credit_keywords(answer, keywords, question, submission.reference)) and not (
        points or (judge.semantic and submission.reference)
    ):
        right = covered = found.recall
        reason = f"it has {covered:.0%} of the keyword groups"
    else:
        if isinstance(frozen := key_points(question, submission.reference, points, judge), Unmeasured):
            return frozen
        if isinstance(grade := grade_gses(question, answer, frozen, judge), Unmeasured):
            return grade
        right, covered = min(grade.score, found.recall if found else 1), grade.completeness
        reason = f"its key points are {', '.join(grade.labels)}"
    ratings: Ratings = {"accuracy": _level(right, reason), "extraction": _level(covered, reason)}
    if submission.documents:
        aligned = Rating(1, "it declines") if refused and not right else _alignment(submission, judge)
        if isinstance(aligned, Unmeasured):
            return aligned
        ratings["alignment"] = aligned
    return {name: ratings[name] for name in DIMENSIONS[submission.ability] if name in ratings}


def rate_answer(
    submission: Submission,
    judge: Judge,
    *,
    keywords: Groups = (),
    points: Sequence[Point] = (),
    offline: bool = True,
) -> Rubric | Unmeasured:
    if submission.ability == "timeliness" and offline:
        return NOT_APPLICABLE
    submission = replace(submission, answer=plain(submission.answer))
    told = submission.reference or " ".join(point.statement for point in points)
    if not told and keywords:
        groups = (group if isinstance(group, str) else " or ".join(group) for group in keywords)
        told = f"A right answer has: {'; '.join(groups)}"
    rated = judge.rate(replace(submission, reference=told), DIMENSIONS[submission.ability])
    ratings = _derived(submission, judge, keywords, points) if rated is None else rated
    if isinstance(ratings, Unmeasured):
        return ratings
    return Rubric(submission.ability, ratings, judge.describe()["name"], derived=rated is None)
