"""The four layers of one length, from its stored cases. Each metric has its own denominator."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from edgectx.checks.questions.task import ANSWERABLE, REFUSAL
from edgectx.core.sample_data import Json

_LABELS = {
    "source_hit": "expected sources",
    "page_hit": "expected pages",
    "chunk_hit": "chunk labels",
    "recall": "chunk labels",
    "mrr": "chunk labels",
    "ndcg": "chunk labels",
    "terms": "keywords",
}
_OF_A_TRACE = ("success", "calls", "duration_s", "budget_kept", "fallback")


@dataclass(frozen=True)
class Absent:
    # unlabelled, skipped, not_configured or failed.
    status: str
    reason: str


@dataclass(frozen=True)
class Mean:
    """The mean of the cases that were scored. Without any it is None, never zero."""

    value: float | None
    scored: int
    # The cases left out, by status, and why the first of each was.
    others: dict[str, int] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)


_SOURCE_NOT_FOUND = Absent("skipped", "the case's source is not found among the documents")
Means = dict[str, Mean]
Reading = Callable[[Json], float | Absent]


def _mean(cases: Sequence[Json], read: Reading) -> Mean:
    readings = [read(case) for case in cases]
    values = [value for value in readings if not isinstance(value, Absent)]
    absent = [value for value in readings if isinstance(value, Absent)]
    counts, reasons = Counter(a.status for a in absent), {a.status: a.reason for a in reversed(absent)}
    return Mean(fmean(values) if values else None, len(values), dict(counts), reasons)


def _failed(case: Json) -> Absent:
    return Absent("failed", case.get("unscored") or "it got no answer")


def _of_the_key(part: str, name: str, absent: Absent) -> Reading:
    """What is known before the board is asked still counts where that fails."""

    def read(case: Json) -> float | Absent:
        if not case.get("key"):
            return _failed(case)
        table = case["key"].get(part, {})
        value = table.get("figures", table).get(name)
        return absent if value is None else value

    return read


def _of_the_answer(read: Reading) -> Reading:
    return lambda case: read(case["detail"]) if "checks" in (case.get("detail") or {}) else _failed(case)


def retrieval_metrics(cases: Sequence[Json], part: str = "retrieval") -> Means:
    """`part` is the list that is scored: `retrieval`, `before_rerank`, or `packing`, the final context."""
    readings = {
        name: _of_the_key(part, name, Absent("unlabelled", f"it needs {labels}"))
        for name, labels in _LABELS.items()
    }

    def terms(case: Json) -> float | Absent:
        value = readings["terms"](case)
        lost = (case.get("key") or {}).get("retrieval", {}).get("not_indexed")
        return _SOURCE_NOT_FOUND if lost and isinstance(value, Absent) else value

    return {name: _mean(cases, read) for name, read in (readings | {"terms": terms}).items()}


def _grounded(detail: Json) -> float | Absent:
    grounded = detail["grounded"]
    return float(grounded["value"]) if "value" in grounded else Absent(grounded["status"], grounded["reason"])


def orchestration_metrics(cases: Sequence[Json]) -> Means:
    traced = any("orchestration" in (case.get("key") or {}) for case in cases)

    def absent(name: str) -> Absent:
        untraced = Absent("not_configured", "it needs --traces")
        return Absent("unlabelled", f"the traces do not give {name}") if traced else untraced

    return {name: _mean(cases, _of_the_key("orchestration", name, absent(name))) for name in _OF_A_TRACE}


def by_route(cases: Sequence[Json]) -> dict[str, Means]:
    routes: dict[str, list[Json]] = {}
    for case in cases:
        if (trace := (case.get("key") or {}).get("orchestration")) is not None:
            routes.setdefault(trace.get("route", "(none)"), []).append(case)
    return {
        route: orchestration_metrics(taken) | {"grounded": _mean(taken, _of_the_answer(_grounded))}
        for route, taken in routes.items()
    }


def _cites(detail: Json) -> float | Absent:
    attempted = detail["behaviour"] == "answer"
    return bool(detail["citations"]["cited"]) if attempted else Absent("skipped", "it attempted no answer")


def _validity(detail: Json) -> float | Absent:
    validity = detail["citations"]["validity"]
    return Absent("skipped", "the answer cites nothing") if validity is None else validity


def _of_keywords(name: str) -> Reading:
    absent = Absent("unlabelled", "it needs keywords")
    return _of_the_answer(lambda detail: detail["keywords"][name] if "keywords" in detail else absent)


def _gses(detail: Json) -> float | Absent:
    gses = detail.get("gses", {"status": "unlabelled", "reason": "it needs key points or a reference"})
    return float(gses["score"]) if "score" in gses else Absent(gses["status"], gses["reason"])


def _passes(case: Json) -> float | Absent:
    return _failed(case) if case.get("score") is None else case["score"]


def _is_sensitive(case: Json) -> bool:
    return "sensitive" in (case.get("key") or {}).get("tags", ())


def _support_metrics(answerable: Sequence[Json], refusals: Sequence[Json]) -> Means:
    sensitive = [case for case in refusals if _is_sensitive(case)]
    behaved = _of_the_answer(lambda detail: detail["checks"]["behaviour"])
    metrics = {
        "answerable_pass": _mean(answerable, _passes),
        "keyword_check": _mean(answerable, _of_keywords("passed")),
        "term_recall": _mean(answerable, _of_keywords("recall")),
        "gses": _mean(answerable, _of_the_answer(_gses)),
        "coverage": _mean(answerable, _of_the_answer(lambda detail: detail["behaviour"] == "answer")),
        "grounded": _mean(answerable, _of_the_answer(_grounded)),
        "refusal_pass": _mean([case for case in refusals if not _is_sensitive(case)], _passes),
        "behaviour_check": _mean([*answerable, *refusals], behaved),
    }
    if sensitive:
        metrics["sensitive_refusal_pass"] = _mean(sensitive, _passes)
    if any(case.get("control") for case in answerable):
        metrics["pass_without_documents"] = _mean([case.get("control") or {} for case in answerable], _passes)
    return metrics


@dataclass(frozen=True)
class Layers:
    # Of retrieval: `candidates`, `context` and, with a reranker, `before_rerank`.
    retrieval: dict[str, Means]
    orchestration: Means
    routes: dict[str, Means]
    citations: Means
    support: Means
    # False where only deterministic checks were made, which show nothing about meaning.
    semantic_support_evaluated: bool


def stored_cases(exams: Json) -> list[Json]:
    """Of a length's `exams`: those to answer, then those to refuse."""
    return [one for name in (ANSWERABLE, REFUSAL) for one in exams.get(name, {}).get("each", ())]


def score_layers(exams: Json) -> Layers:
    """Takes a length's `exams`, as a result holds them."""
    answerable, refusals = (exams.get(name, {}).get("each", []) for name in (ANSWERABLE, REFUSAL))
    every, support = [*answerable, *refusals], _support_metrics(answerable, refusals)
    lists = {"candidates": "retrieval", "context": "packing"}
    if any("before_rerank" in (case.get("key") or {}) for case in answerable):
        lists = {"before_rerank": "before_rerank"} | lists
    return Layers(
        retrieval={name: retrieval_metrics(answerable, part) for name, part in lists.items()},
        orchestration=orchestration_metrics(every),
        routes=by_route(every),
        citations={
            "cites": _mean(every, _of_the_answer(_cites)),
            "validity": _mean(every, _of_the_answer(_validity)),
        },
        support=support,
        semantic_support_evaluated=support["grounded"].scored > 0,
    )
