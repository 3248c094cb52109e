"""What a team's own pipeline retrieved for each case, and what that cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.checks.rag.retrieval.retriever import Found
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.records import Row, read_records
from edgectx.util.schema import Checked
from edgectx.util.textfile import as_typed

_FORM = 'Give lines such as {"id": "q1", "contexts": [{"text": "...", "source": "manual.pdf", "page": 3}]}.'
_MAX_CONTEXTS = 5000
# A question on one source is costly at this many times the usual number of calls.
_COSTLY_CALLS = 3


def _named(*names: str, **constraints: Any) -> Any:
    return Field(validation_alias=AliasChoices(*names), **constraints)


class _Context(Row):
    text: str = _named("text", "page_content", "content")
    source: str = _named("source", "file_name", default="")
    page: int | None = None
    chunk: str | None = _named("chunk", "chunk_id", "id", default=None)
    score: float | None = None

    @model_validator(mode="before")
    @classmethod
    def _flat(cls, value: Any) -> Any:
        """LangChain and LlamaIndex keep the source under `metadata`."""
        if isinstance(value, str):
            return {"text": value}
        nested = value.get("metadata") if isinstance(value, dict) else None
        if not isinstance(nested, dict):
            return value
        # Beside a label, LangChain's `page` counts from 0.
        labelled = {"page": nested["page_label"]} if str(nested.get("page_label")).isdecimal() else {}
        return nested | labelled | value


class _Budget(Checked):
    calls: int | None = None
    duration_s: float | None = None
    tokens: int | None = None


class _Line(Row):
    id: str | None = None
    question: str | None = _named("question", "user_input", "query", default=None)
    contexts: tuple[_Context, ...] = _named("contexts", "retrieved_contexts", max_length=_MAX_CONTEXTS)
    before_rerank: tuple[_Context, ...] | None = Field(default=None, max_length=_MAX_CONTEXTS)
    route: str | None = None
    success: bool | None = None
    calls: Annotated[
        int | None, BeforeValidator(lambda calls: len(calls) if isinstance(calls, list) else calls)
    ] = Field(default=None, ge=0)
    duration_s: float | None = Field(default=None, ge=0)
    tokens: int | None = Field(default=None, ge=0)
    budget: _Budget = _Budget()
    fallback: bool | str | None = None

    def budget_kept(self) -> bool | None:
        """None unless there is a budget, and what was spent is known for all of it or exceeds some."""
        spent = [(getattr(self, name), most) for name, most in self.budget if most is not None]
        if any(used is not None and used > most for used, most in spent):
            return False
        return True if spent and all(used is not None for used, _ in spent) else None


@dataclass(frozen=True)
class Trace:
    found: Found
    orchestration: Json


def _chunks(contexts: Sequence[_Context]) -> tuple[Chunk, ...]:
    return tuple(
        Chunk(context.chunk or f"{context.source}@{rank}", context.source, context.page, context.text.strip())
        for rank, context in enumerate(contexts, 1)
    )


def _trace(case: Case, lines: Sequence[_Line], usual_calls: float) -> Trace:
    line = lines[0]
    easy = len(case.sources) <= 1 and case.ability != "integration"
    facts = line.model_dump(include={"route", "success", "calls", "duration_s", "tokens"}) | {
        "budget_kept": line.budget_kept(),
        "fallback": None
        if line.fallback is None
        else str(line.fallback).lower() not in ("false", "", "none"),
        "costly": (easy and (line.calls or 0) >= _COSTLY_CALLS * max(1, usual_calls)) or None,
        "deliveries": len(lines) if len(lines) > 1 else None,
    }
    before = None if line.before_rerank is None else _chunks(line.before_rerank)
    found = Found(_chunks(line.contexts), tuple(context.score for context in line.contexts), before)
    return Trace(found, {name: value for name, value in facts.items() if value is not None})


def read_traces(path: Path, cases: Sequence[Case]) -> dict[str, Trace]:
    """By the case's id. A line names its case by that, or else by the question."""
    by_id, by_question, calls = dict[str, list[_Line]](), dict[str, list[_Line]](), []
    for record in read_records(path):
        for key in list(record.fields):
            record.fields.setdefault(key.strip().lower(), record.fields[key])
        line = record.read(_Line, _FORM)
        if not (line.id or line.question):
            raise InputError(f"{record.place}: it has neither a case's id nor its question.", _FORM)
        by_id.setdefault(as_typed(line.id or "").strip(), []).append(line)
        by_question.setdefault(" ".join(as_typed(line.question or "").split()), []).append(line)
        calls += [] if line.calls is None else [line.calls]
    traces, usual_calls = {}, median(calls or [0])
    for case in cases:
        lines = by_id.get(case.id) or by_question.get(" ".join(case.question.split()))
        if not lines:
            raise InputError(
                f"{path} has no trace of the case {case.id}.",
                'Add one. Where the pipeline failed, give "contexts": [] and "success": false.',
            )
        if case.answerable and case.sources and {context.source for context in lines[0].contexts} == {""}:
            raise InputError(
                f"{path}: the case {case.id} expects a source, and its trace names none.",
                'Give each context its "source", or take the sources out of the case.',
            )
        traces[case.id] = _trace(case, lines, usual_calls)
    return traces
