"""One question for a terminal: candidates, what was packed and cut, the answer, and each check."""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from tabulate import tabulate

from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.grading.diagnosis import DIAGNOSES, missing_evidence
from edgectx.checks.rag.grading.layers import stored_cases
from edgectx.checks.rag.relevance import is_expected, satisfies
from edgectx.checks.rag.report import story
from edgectx.checks.rag.report.listing import shortened
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.checks.rag.retrieval.retriever import Found
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.util.cells import cell, printable, table, wrapped
from edgectx.util.units import counted

_SHOWN = 10


@dataclass(frozen=True)
class Inquiry:
    case: Case
    found: Found
    facts: Json
    top_k: int
    # None where no model was asked.
    result: Result | None = None

    @property
    def lengths(self) -> list[tuple[LengthResult, Json | None]]:
        """Each with the stored case, if it was asked there."""
        return [
            (row, next(iter(stored_cases(row.exams)), None))
            for row in (self.result.lengths if self.result else ())
        ]

    @property
    def exit_code(self) -> int:
        """A question that has nothing to check its answer against is done once it has one."""
        if not self.result:
            return 0
        asked = [one for row, one in self.lengths if row.status != "not_run"]
        if any(one and one["score"] == 0 for one in asked):
            return 1
        needed = "score" if self.case.gradable else "answer"
        return 0 if asked and all(one and one[needed] is not None for one in asked) else 3

    def to_json(self) -> Json:
        scored = zip(self.found.candidates, self.found.scores, strict=True)
        return {
            "run_id": self.result.run_id if self.result else None,
            "error": self.result.error if self.result and self.exit_code == 3 else None,
            **self.facts,
            "candidates": [asdict(chunk) | {"score": score} for chunk, score in scored],
            "lengths": [{"context": row.context, "case": one} for row, one in self.lengths],
        }


def _mark(case: Case, chunk: Chunk) -> str:
    if any(label.grade and satisfies(chunk, label) for label in case.chunks):
        return "chunk"
    return "source" if is_expected(chunk, case) else ""


def _candidates(inquiry: Inquiry) -> str:
    found, rows = inquiry.found, []
    fates = {str(row.context): story.fates(one["key"]) for row, one in inquiry.lengths if one and one["key"]}
    before = {chunk.id: rank for rank, chunk in enumerate(found.before_rerank or (), 1)}
    for rank, (chunk, score) in enumerate(zip(found.candidates, found.scores, strict=True)):
        at_the_cut = any(each[rank] != each[rank - 1] for each in fates.values())
        if rank < max(_SHOWN, inquiry.top_k) or at_the_cut or _mark(inquiry.case, chunk) == "chunk":
            row = {"rank": str(rank + 1), "was": cell(before.get(chunk.id)) if before else ""}
            row |= {"score": cell(score, "{:.3g}".format), "chunk": chunk.id, "page": str(chunk.page or "")}
            row |= {"expected": _mark(inquiry.case, chunk)} | {at: each[rank] for at, each in fates.items()}
            rows.append(row | {"text": shortened(chunk.text.rpartition(" > ")[2] or chunk.text, 48)})
    if not rows:
        return "Nothing was retrieved."
    used = [name for name in rows[0] if any(row[name] for row in rows)]
    shown = table([{name: row[name] for name in used} for row in rows], ["chunk", "expected", "text", *fates])
    hidden = len(found.candidates) - len(rows)
    return shown + (f"\n--json has {counted(hidden, 'more candidate')}." if hidden else "")


def _at_a_length(row: LengthResult, one: Json | None) -> Iterator[str]:
    if one is None:
        why = "; ".join(row.reasons.values()) or "a shorter length failed, or the run ended"
        yield wrapped(f"At {row.context}: not asked: {why}.")
        return
    packing = story.packing_sentence(one["key"]) if one["key"] else ""
    yield wrapped(f"At {row.context}: {story.outcome(one)}. {packing}")
    for title, answered in (("Answer", one), ("Without documents", one.get("control") or {})):
        if answered.get("answer") is not None:
            lines = "\n".join(wrapped(line) for line in answered["answer"].strip().split("\n"))
            ending = ", stopped when its room ran out" if answered.get("cut") else ""
            yield f"{title}{ending}:\n{textwrap.indent(lines, '    ')}"
    if checks := story.check_rows(one):
        yield tabulate(checks, headers="keys", disable_numparse=True, maxcolwidths=[None, None, 80])
    yield "\n".join(map(wrapped, story.diagnosis_lines(one)))


def ask_text(inquiry: Inquiry) -> str:
    parts = [wrapped(f"Question: {inquiry.case.question}"), _candidates(inquiry)]
    if trace := inquiry.facts.get("orchestration"):
        parts.append(wrapped("Trace: " + ", ".join(f"{name} {value}" for name, value in trace.items())))
    if not inquiry.result and inquiry.case.answerable and (missing := missing_evidence(inquiry.facts)):
        parts.append(wrapped(f"Retrieval: {DIAGNOSES[missing].observation}. {story.advice(missing)}"))
    parts += [part for row, one in inquiry.lengths for part in _at_a_length(row, one)]
    return printable("\n\n".join(filter(None, parts)))
