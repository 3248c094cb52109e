"""Grades one answer: each check apart, and a pass only where all of them hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgectx.checks.questions.reply import without_echo
from edgectx.checks.questions.task import Grade
from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.grading.citations import check_citations, without_markers
from edgectx.checks.rag.grading.diagnosis import diagnose
from edgectx.checks.rag.grading.gses import Point
from edgectx.checks.rag.grading.judge import Judge, Submission
from edgectx.checks.rag.grading.superclue import rate_answer, rubric_json
from edgectx.checks.rag.grading.text import plain, sentences
from edgectx.checks.rag.judges.checks import CheckedAnswer, check_answer
from edgectx.checks.rag.packing import Packed
from edgectx.checks.rag.relevance import is_expected
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.prompting.template import ChatTemplate

# Part of a run's settings. Raised, like RULES_VERSION, for another standard and not for a mended grade.
GRADING_VERSION = 2
_NOTHING_TO_CHECK = Unmeasured("the case has no keywords, key points or reference")


@dataclass(frozen=True)
class Asked:
    case: Case
    points: tuple[Point, ...]
    message: str
    key: Json
    # What the model saw. None for the question without documents.
    packed: Packed | None
    # What a judge sees, with documents and without.
    documents: Sequence[Chunk]


def _own_words(answer: str, message: str, cut: bool) -> str:
    """The prompt holds the evidence, so a model that copies it until its room runs out would pass."""
    copied = "".join(answer.split()).rstrip("\ufffd") in "".join(message.split())
    return "" if cut and copied else without_echo(answer, message)


def _content(checked: CheckedAnswer, case: Case) -> Json:
    detail: Json = {}
    if match := checked.keywords:
        groups = zip(case.keywords, match.found, strict=True)
        missing = [" | ".join(group) for group, found in groups if found is None]
        detail["keywords"] = {"passed": match.passed, "recall": match.recall, "missing": missing}
        detail["keywords"] |= {"withheld": match.withheld} if match.withheld else {}
    if isinstance(gses := checked.gses, Unmeasured):
        detail["gses"] = {"status": "failed", "reason": gses.reason}
    elif gses:
        detail["gses"] = gses.to_json()
    return detail


def _citations(case: Case, answer: str, passages: Sequence[Chunk]) -> tuple[Json, list[Chunk]]:
    citations = check_citations(answer, len(passages))
    named = {n: None if n in citations.dangling else passages[n - 1] for n in citations.numbers}
    cited = [chunk for chunk in named.values() if chunk]
    summary: Json = {
        "cited": {str(number): chunk and chunk.id for number, chunk in named.items()},
        "dangling": sorted(set(citations.dangling)),
        "validity": citations.validity,
    }
    if case.sources and cited:
        summary["expected_source"] = any(is_expected(chunk, case) for chunk in cited)
    return summary, cited


@dataclass(frozen=True)
class Grader:
    judge: Judge
    require_citations: bool
    template: ChatTemplate

    def _grounded(self, case: Case, text: str, evidence: Sequence[Chunk]) -> Json:
        if not self.judge.semantic:
            return {"status": "skipped", "reason": "it needs --judge nli, or an endpoint"}
        passages, unsupported = [chunk.text for chunk in dict.fromkeys(evidence)], []
        for sentence in dict.fromkeys(sentences(plain(text))):
            finding = self.judge.supports(passages, sentence, case.question) if passages else None
            if isinstance(finding, Unmeasured):
                return {"status": "failed", "reason": finding.reason}
            if not (finding and finding.holds):
                unsupported.append({"sentence": sentence, "label": finding.label if finding else "missing"})
        return {"value": not unsupported, "unsupported": unsupported}

    def _rubric(self, asked: Asked, text: str) -> Json:
        case = asked.case
        assert case.ability
        submission = Submission(
            ability=case.ability,
            question=case.question,
            answer=text,
            reference=case.reference or "",
            documents=tuple(chunk.text for chunk in asked.documents),
        )
        rubric = rate_answer(submission, self.judge, keywords=case.keywords, points=asked.points)
        return rubric_json(case.ability, rubric)

    def grade(self, asked: Asked, answer: str, cut: bool) -> Grade:
        case, packed = asked.case, asked.packed
        passages = packed.passages if packed else ()
        own = _own_words(answer, asked.message, cut)
        text = without_markers(own, len(passages))
        checked = check_answer(
            case, asked.points, text, self.judge, marker=self.template.turn_marker_in(own), cut=cut
        )
        behaviour, checks = checked.behaviour, dict(checked.checks)
        detail: Json = {"behaviour": behaviour, "checks": checks} | checked.flags
        detail |= {"echoed": True} if own != answer else {}
        detail |= _content(checked, case) if case.answerable else {}
        if case.answerable and packed and case.sources:
            checks["source"] = asked.key["packing"]["figures"]["source_check"]
        if case.ability:
            detail["superclue"] = self._rubric(asked, "" if checked.void else text)
        if packed:
            detail["citations"], cited = _citations(case, own, passages)
            detail["grounded"] = {"status": "skipped", "reason": "it attempted no answer"}
            if behaviour == "answer" and not checked.void:
                detail["grounded"] = self._grounded(case, text, [*cited, *packed.evidence])
                if self.require_citations and case.answerable:
                    checks["citations"] = detail["citations"]["validity"] == 1
            detail["diagnosis"] = diagnose(asked.key, detail, cut)
        # The grounded rate decides no case, so its judge's failure stays within that metric.
        if detail.get("gses", {}).get("status") == "failed":
            return Grade(Unmeasured(detail["gses"]["reason"]), detail)
        return Grade(float(all(checks.values())) if case.gradable else _NOTHING_TO_CHECK, detail)
