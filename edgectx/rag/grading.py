"""Grades one answer: each check apart, and a pass only where all of them hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgectx.cases.case import Case
from edgectx.rag.packing import Packed
from edgectx.rag.relevance import is_expected
from edgectx.retrieval.chunks import Chunk
from edgectx.samples import Json, Unmeasured
from edgectx.scoring.answers.citations import check_citations, without_markers
from edgectx.scoring.answers.diagnosis import diagnose
from edgectx.scoring.answers.gses import Point, grade_gses
from edgectx.scoring.answers.judge import Judge, Submission
from edgectx.scoring.answers.keywords import match_keywords
from edgectx.scoring.answers.refusal import is_refusal
from edgectx.scoring.answers.superclue import rate_answer, rubric_json
from edgectx.scoring.answers.text import plain, sentences
from edgectx.scoring.benchmarks.reply import without_echo
from edgectx.tasks.exam import Grade

# Part of a run's settings. Raised, like RULES_VERSION, for another standard and not for a mended grade.
GRADING_VERSION = 1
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


def _behaviour(text: str, question: str) -> str:
    if not sentences(plain(text)):
        return "empty"
    return "refuse" if is_refusal(text, question) else "answer"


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

    def _gses(self, asked: Asked, text: str, checks: dict[str, bool]) -> Json:
        case = asked.case
        gses = grade_gses(
            case.question,
            text,
            asked.points,
            self.judge,
            reference=case.reference,
            ordered=case.ordered,
            alternatives=case.alternatives,
        )
        if isinstance(gses, Unmeasured):
            return {"status": "failed", "reason": gses.reason}
        # Rules take a paraphrase for an omission. Beside keywords, only a contradiction of theirs counts.
        decides = self.judge.semantic or not case.keywords
        checks["gses"] = gses.passed if decides else "contradicted" not in gses.labels
        return gses.to_json()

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

    def _of_the_content(self, asked: Asked, text: str, checks: dict[str, bool]) -> Json:
        detail: Json = {}
        if match := match_keywords(text, asked.case.keywords):
            groups = zip(asked.case.keywords, match.found, strict=True)
            missing = [" | ".join(group) for group, found in groups if found is None]
            detail["keywords"] = {"passed": match.passed, "recall": match.recall, "missing": missing}
            checks["keywords"] = match.passed
        if asked.case.has_points:
            detail["gses"] = self._gses(asked, text, checks)
        if asked.packed and asked.case.sources:
            checks["source"] = asked.key["packing"]["figures"]["source_check"]
        return detail

    def grade(self, asked: Asked, answer: str, cut: bool) -> Grade:
        case, packed = asked.case, asked.packed
        passages = packed.passages if packed else ()
        own = _own_words(answer, asked.message, cut)
        text = without_markers(own, len(passages))
        behaviour = _behaviour(text, case.question)
        checks = {"behaviour": behaviour == case.expect}
        detail: Json = {"behaviour": behaviour, "checks": checks}
        detail |= {"echoed": True} if own != answer else {}
        detail |= self._of_the_content(asked, text, checks) if case.answerable else {}
        if case.ability:
            detail["superclue"] = self._rubric(asked, text)
        if packed:
            detail["citations"], cited = _citations(case, own, passages)
            detail["grounded"] = {"status": "skipped", "reason": "it attempted no answer"}
            if behaviour == "answer":
                detail["grounded"] = self._grounded(case, text, [*cited, *packed.evidence])
                if self.require_citations and case.answerable:
                    checks["citations"] = detail["citations"]["validity"] == 1
            detail["diagnosis"] = diagnose(asked.key, detail, cut)
        # The grounded rate decides no case, so its judge's failure stays within that metric.
        if detail.get("gses", {}).get("status") == "failed":
            return Grade(Unmeasured(detail["gses"]["reason"]), detail)
        return Grade(float(all(checks.values())) if case.gradable else _NOTHING_TO_CHECK, detail)
