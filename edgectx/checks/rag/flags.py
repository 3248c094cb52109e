"""What a user may ask of a run with the product's own questions. Flags are made from these fields."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgectx.checks.questions.flags import MIN_CASE_PASS, QuestionFlags
from edgectx.util.flag import FilePath, flag

_CASES, _RETRIEVAL, _CASE = "Your own questions", "Retrieval", "The case"


@dataclass(frozen=True, kw_only=True)
class RetrievalOptions:
    """How each question gets its evidence. None leaves a value to the default."""

    docs: FilePath | None = flag(_CASES, "FOLDER", "Your documents: text, Markdown, HTML, DOCX or PDF.")
    traces: FilePath | None = flag(_CASES, "FILE", "What your own pipeline retrieved, in place of --docs.")
    candidates: int | None = flag(_RETRIEVAL, "N", "Chunks retrieved for a question. Default: 50.")
    top_k: int | None = flag(_RETRIEVAL, "K", "For Recall@K and NDCG@K. Default: 5.")
    chunk_size: int | None = flag(_RETRIEVAL, "BYTES", "Of UTF-8 text. Default: 800.")
    chunk_overlap: int | None = flag(_RETRIEVAL, "BYTES", "Whole sentences, up to this. Default: 0.")
    hybrid: bool = flag(_RETRIEVAL, None, "Search by meaning too, and fuse that with BM25.", False)
    embedding_model: str | None = flag(_RETRIEVAL, "MODEL", "For --hybrid: a folder or hf:ORG/REPO.")
    rerank: bool = flag(_RETRIEVAL, None, "Order the candidates with a cross-encoder.", False)
    rerank_model: str | None = flag(_RETRIEVAL, "MODEL", "For --rerank: a folder or hf:ORG/REPO.")
    parents: bool = flag(_RETRIEVAL, None, "Widen each chunk to the section around it.", False)


@dataclass(frozen=True, kw_only=True)
class CaseOptions(RetrievalOptions):
    """Each field is the flag of the same name. None leaves a value to the default."""

    cases: FilePath | None = flag(_CASES, "FILE", "Questions in JSONL, CSV or YAML; or `starter`.")
    case: Sequence[str] = flag(_CASES, "ID", "Ask only this case. May be repeated.", ())
    max_cases: int | None = flag(_CASES, "N", "Ask only the first N to answer, and N to refuse.")
    judge: str | None = flag(
        _CASES,
        "JUDGE",
        "nli, nli:FOLDER, rules or an OpenAI-style URL. Default: nli; rules for keywords alone.",
    )
    judge_model: str | None = flag(_CASES, "NAME", "The model to ask for at that URL.")
    case_answer_tokens: int | None = flag(_CASES, "N", "Room for each answer. Default: 128.")
    case_template: FilePath | None = flag(_CASES, "FILE", "Your own prompt, with {evidence} and {question}.")
    evidence_order: str | None = flag(_CASES, "ORDER", "best-first (default), best-last or shuffled.")
    require_citations: bool = flag(_CASES, None, "Fail an answer that cites nothing, or wrongly.", False)
    without_documents: bool = flag(_CASES, None, "Ask each question without its evidence too.", False)


@dataclass(frozen=True, kw_only=True)
class RagFlags(CaseOptions, QuestionFlags):
    MODULE = "edgectx.checks.rag.check"

    min_case_pass: float | None = MIN_CASE_PASS.flag()


@dataclass(frozen=True, kw_only=True)
class CaseFields:
    """What a right answer to one question looks like."""

    keyword: Sequence[str] = flag(
        _CASE, "WORDS", "Must be in the answer; `a|b` is either. May be repeated.", ()
    )
    source: Sequence[str] = flag(_CASE, "FILE", "Holds the evidence, as in a.pdf:3,7. May be repeated.", ())
    expect: str | None = flag(_CASE, "answer|refuse", "Default: answer.")
    reference: str | None = flag(_CASE, "TEXT", "A right answer.")
    point: Sequence[str] = flag(_CASE, "TEXT", "A statement that it must convey. May be repeated.", ())
    quote: Sequence[str] = flag(_CASE, "TEXT", "Words that mark a relevant chunk. May be repeated.", ())
    chunk: Sequence[str] = flag(_CASE, "ID", "A relevant chunk; a.md#7=2 grades it. May be repeated.", ())
    ability: str | None = flag(_CASE, "NAME", "refusal, correction, integration or timeliness.")
    tag: Sequence[str] = flag(_CASE, "WORD", "May be repeated.", ())
