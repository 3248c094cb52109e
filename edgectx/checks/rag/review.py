"""Finds what is wrong with a set of cases, and scores its retrieval, with no model and no board."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from edgectx.checks.questions.task import ANSWERABLE, REFUSAL
from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.cases.files import Located, read_cases
from edgectx.checks.rag.document_index import DocumentIndex, has_evidence
from edgectx.checks.rag.flags import RetrievalOptions
from edgectx.checks.rag.grading.keywords import match_keywords
from edgectx.checks.rag.relevance import satisfies, spelling, term_recall
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.core.sample_data import Json
from edgectx.util.progress import Progress

# Among more documents than this, looking for a similar name takes too long.
_MAX_COMPARED = 1000


@dataclass(frozen=True)
class Remark:
    case: str
    # A fault makes the case fail, or its labels miss, whatever the model does.
    fault: bool
    text: str


@dataclass(frozen=True)
class Review:
    cases: list[Case]
    remarks: list[Remark]
    # As a run would store them, without answers. Empty where there was nothing to retrieve from.
    exams: Json
    retrieval: Json


def _by_itself(case: Case) -> Iterator[str]:
    if not case.gradable:
        yield "it has no keywords, points or reference, so only its retrieval can be scored"
    if case.answerable and (echo := match_keywords(case.question, case.keywords)) and echo.passed:
        yield "its keywords are all in the question, so an answer that repeats the question would pass"
    if not case.answerable and (case.sources or case.keywords or case.points):
        yield "it is to be refused, so its sources, keywords and points are not used"
    if case.ability == "timeliness":
        yield "timeliness needs the web, so a board is not asked it"


def _not_found(source: str, pool: Sequence[Chunk]) -> str:
    names = {spelling(name): name for name in {chunk.source for chunk in pool}}
    nearest = difflib.get_close_matches(spelling(source), names, n=1) if len(names) <= _MAX_COMPARED else []
    hint = f" (the nearest is {names[nearest[0]]})" if nearest else ""
    return f"the source {source} is not found among the documents{hint}"


def _of_the_labels(case: Case, library: DocumentIndex) -> Iterator[Remark]:
    expected, pool = library.expected_chunks(case), library.pool(case)
    if expected is None or pool is None or not case.answerable:
        return
    for one in case.sources:
        chunks = expected[one.source]
        if not chunks:
            yield Remark(case.id, True, _not_found(one.source, pool))
        elif absent := sorted(set(one.pages) - {chunk.page for chunk in chunks}):
            yield Remark(case.id, True, f"{one.source} has no text on a page {absent[0]}")
        if len(files := sorted({chunk.source for chunk in chunks})) > 1:
            yield Remark(case.id, False, f"the source {one.source} fits both {files[0]} and {files[1]}")
    in_sources = [chunk for chunks in expected.values() for chunk in chunks]
    for label in case.chunks:
        if not any(satisfies(chunk, label) for chunks in (in_sources, pool) for chunk in chunks):
            named = label.model_dump_json(exclude_defaults=True)
            yield Remark(case.id, True, f"no chunk fits the label {named}")
    if in_sources and all(expected.values()) and term_recall(case, in_sources) not in (None, 1):
        yield Remark(case.id, False, "not all of its keywords are in its sources")


def _repeats(cases: Sequence[Case]) -> Iterator[Remark]:
    first: dict[tuple[object, ...], str] = {}
    for case in cases:
        if (earlier := first.setdefault((case.question.casefold(), case.passages), case.id)) != case.id:
            yield Remark(case.id, False, f"it asks the same as {earlier}")


def review_cases(located: Located, options: RetrievalOptions, progress: Progress) -> Review:
    cases = read_cases(located.path)
    remarks = [Remark(case.id, False, text) for case in cases for text in _by_itself(case)]
    remarks += _repeats(cases)
    asked = [case for case in cases if case.ability != "timeliness"]
    if not has_evidence(options, asked, located.docs):
        return Review(cases, remarks, {}, {})
    library, exams = DocumentIndex(options, asked, located.docs, progress), Json()
    library.search_all()
    for case in asked:
        remarks += _of_the_labels(case, library)
        exam = exams.setdefault(ANSWERABLE if case.answerable else REFUSAL, {"each": []})
        exam["each"].append({"id": case.id, "key": library.facts(case)})
    return Review(cases, remarks, exams, library.describe())
