"""Checks what an answer says against its case. A run and `score` both grade by this."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgectx.checks.questions.reply import cut_off_in_thinking, runaway, without_thinking
from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.grading.diagnosis import DIAGNOSES, VOIDING
from edgectx.checks.rag.grading.gses import Gses, Point, grade_gses
from edgectx.checks.rag.grading.judge import Judge
from edgectx.checks.rag.grading.keywords import KeywordMatch, credit_keywords
from edgectx.checks.rag.grading.language import in_another_language
from edgectx.checks.rag.grading.refusal import is_refusal
from edgectx.checks.rag.grading.text import plain, sentences
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured


@dataclass(frozen=True)
class CheckedAnswer:
    # "answer", "refuse" or "empty".
    behaviour: str
    # Each check that decides the case, by name.
    checks: dict[str, bool]
    # What was seen of the reply as a whole: "cut_off_in_thinking", and the names in VOIDING.
    flags: Json
    # None where the case has none.
    keywords: KeywordMatch | None
    gses: Gses | Unmeasured | None

    @property
    def void(self) -> bool:
        return any(name in self.flags for name in VOIDING)


def right_answers(case: Case) -> list[str]:
    """The case's reference and key points."""
    points = (point.statement for each in (case.points, *case.alternatives) for point in each)
    return [*filter(None, [case.reference]), *points]


def _flags(case: Case, reply: str, marker: str | None, cut: bool) -> Json:
    right, keywords = right_answers(case), [word for group in case.keywords for word in group]
    flags = runaway(reply, marker, cut, [*right, *keywords])
    asked = f"{case.question} {case.instruction or ''}"
    if not flags and in_another_language(without_thinking(reply), asked, keywords, " ".join(right)):
        flags = {"wrong_language": True}
    return flags | ({"cut_off_in_thinking": True} if cut_off_in_thinking(reply) else {})


def _behaviour(case: Case, reply: str, judge: Judge, seems_right: bool) -> str:
    if not sentences(plain(reply)):
        return "empty"
    # An answer that has all that was asked for is not worth a model's time.
    refused = is_refusal(reply, case.question) if seems_right else judge.refuses(case.question, reply)
    return "refuse" if refused else "answer"


def check_answer(
    case: Case, points: Sequence[Point], reply: str, judge: Judge, *, marker: str | None, cut: bool = False
) -> CheckedAnswer:
    """`marker` is the turn marker that the reply wrote past. `cut` says that its room ran out."""
    flags = _flags(case, reply, marker, cut)
    void = next((DIAGNOSES[name].observation for name in VOIDING if name in flags), None)
    checks = {VOIDING[name]: False for name in VOIDING if name in flags}
    keywords = credit_keywords(
        "" if void else reply, case.keywords, case.question, "\n".join(right_answers(case))
    )
    gses = None
    if points or any(case.alternatives):
        gses = grade_gses(
            case.question,
            reply,
            points,
            judge,
            reference=case.reference,
            ordered=case.ordered,
            alternatives=case.alternatives,
            void=void,
        )
    if case.answerable and keywords:
        checks["keywords"] = keywords.passed
    if case.answerable and isinstance(gses, Gses):
        # Rules take a paraphrase for an omission. Beside keywords, only a contradiction of theirs counts.
        checks["gses"] = gses.passed if judge.semantic or not keywords else gses.valid
    behaviour = _behaviour(case, reply, judge, bool(void) or (case.answerable and all(checks.values())))
    return CheckedAnswer(behaviour, {"behaviour": behaviour == case.expect} | checks, flags, keywords, gses)
