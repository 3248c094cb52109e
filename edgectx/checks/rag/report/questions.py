"""Each of the user's questions at each length, the ones that were never asked included."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from edgectx.checks.questions.task import ANSWERABLE, REFUSAL
from edgectx.checks.rag.report import story
from edgectx.checks.rag.report.listing import shortened
from edgectx.core.blocks import Block, Question, Text
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.util.units import counted

KINDS = {ANSWERABLE: "to answer", REFUSAL: "to refuse"}
# The id of a case that was given none. It is a hash, and tells a reader nothing.
_AUTOMATIC_ID = re.compile(r"q-([0-9a-f]{8}|[0-9a-f]{24})")
_MAX_FAILURES_SHOWN, _LONGEST_TEXT, _LONGEST_LABEL = 10, 400, 48


def _identity(case: Json) -> tuple[str, str]:
    """The user's name for a case, if it has one, and its question."""
    question = case.get("question") or (case.get("key") or {}).get("question", "")
    return "" if question and _AUTOMATIC_ID.fullmatch(case["id"]) else case["id"], question


def label(case: Json) -> str:
    name, question = _identity(case)
    return name or f'"{shortened(question, _LONGEST_LABEL)}"'


def as_question(case: Json, length: int) -> Question:
    outcome = story.outcome(case)
    why = "" if outcome == "pass" else story.why_not_passed(case)
    return Question(*_identity(case), length, outcome, case.get("answer"), why)


def _why_unasked(row: LengthResult, kind: str) -> str:
    if row.failed:
        return "the length had already failed"
    if row.exams.get(kind, {}).get("stopped_early"):
        return "no further answer could change the outcome"
    return row.unmeasured.get(kind) or "the budget was spent"


def unasked(result: Result, row: LengthResult, kind: str) -> list[Question]:
    """A run of an earlier version knows a case only if some length was asked it."""
    described = result.prompts["exams"].get(kind, {})
    known = {one["number"]: one for at in result.lengths for one in at.exams.get(kind, {}).get("each", ())}
    known |= dict(enumerate(described.get("each", ())))
    asked = {one["number"] for one in row.exams.get(kind, {}).get("each", ())}
    return [
        Question(
            *_identity(known.get(number) or {"id": f"number {number + 1} {KINDS[kind]}"}),
            row.context,
            "not asked",
            why=_why_unasked(row, kind),
        )
        for number in range(described.get("cases", 0))
        if number not in asked
    ]


def unasked_lines(result: Result, rows: Sequence[LengthResult]) -> Iterator[str]:
    for row in rows:
        for kind, words in KINDS.items():
            if left := unasked(result, row, kind):
                yield f"Not asked at {row.context}: {counted(len(left), 'case')} {words} ({left[0].why})."


def failed_cases(questions: Sequence[Question], fails_at: int | None) -> list[Block]:
    """Each case once: at the length that limits the verdict, or else at the shortest where it fails."""
    failed: dict[tuple[str, str], Question] = {}
    for each in sorted(questions, key=lambda each: (each.context != fails_at, each.context)):
        if each.outcome in ("FAIL", "unscored"):
            failed.setdefault((each.name, each.question), each)
    blocks: list[Block] = [
        replace(
            each,
            question=shortened(each.question, _LONGEST_TEXT),
            answer=each.answer and shortened(each.answer, _LONGEST_TEXT),
        )
        for each in list(failed.values())[:_MAX_FAILURES_SHOWN]
    ]
    if more := len(failed) - len(blocks):
        blocks.append(Text(f"{counted(more, 'more case')} did not pass. The HTML report has every case."))
    return blocks
