"""A task's or a suite's scores over all lengths, as RULER sums them up. The scale is its own, 0 to 100."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import takewhile
from statistics import fmean

from edgectx.checks.benchmarks.scoring.effective import RULER_THRESHOLD, averages, effective_length
from edgectx.core.plan import TaskGroup
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json


def _compatible(row: LengthResult, names: Sequence[str]) -> float:
    def mean(each: Sequence[Json]) -> float:
        return fmean(question["detail"].get("compatible", 0.0) for question in each)

    return 100 * fmean(mean(row.exams[name]["each"]) for name in names)


def _says_something(check: TaskGroup, row: LengthResult) -> bool:
    """A length that the search came to, and that could not hold the questions, neither passes nor fails."""
    asked = row.exams.get(check.name, {}).get("asked")
    return bool(asked) and (row.scores.get(check.name) is not None or row.status != "not_run")


def summarize(check: TaskGroup, rows: Sequence[LengthResult], asked: Sequence[int]) -> Json:
    """The averages are over the lengths asked for: those that the search added would skew the ranks."""
    scored = [row for row in rows if row.scores.get(check.name) is not None]
    names = [
        p.name for p in check.parts if scored and all(r.exams[p.name]["score"] is not None for r in scored)
    ]
    whole = (row for row in scored if check.name not in row.partial_scores)
    scores = {row.context: _compatible(row, names) for row in whole if names and row.context in asked}
    tried = [row for row in rows if _says_something(check, row)]
    holding = list(takewhile(lambda row: row in scored and check.name not in row.failed, tried))
    summary: Json = {
        "tasks": len(check.parts),
        "measured": len(names),
        "compatible": [{"context": length, "score": score} for length, score in scores.items()],
        "averages": asdict(averages(scores)) if scores else None,
    }
    if scored and scored[0].exams[check.name]["line"] is not None:
        length = holding[-1].context if holding else None
        summary["effective"] = {"length": length, "at_least": not any(check.name in r.failed for r in tried)}
    # That threshold was set on all thirteen tasks.
    if check.name == "ruler" and len(names) == len(check.parts) and scores:
        length = effective_length(scores, contiguous=False)
        summary["by_threshold"] = {"length": length, "at_least": length == max(scores)}
        summary["by_threshold"]["threshold"] = RULER_THRESHOLD
    return summary
