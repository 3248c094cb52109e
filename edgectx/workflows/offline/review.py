"""What `cases check` found, for a terminal and as JSON."""

from dataclasses import asdict

from edgectx.checks.questions.task import ANSWERABLE
from edgectx.checks.rag.grading.diagnosis import DIAGNOSES, missing_evidence, of_the_pipeline
from edgectx.checks.rag.grading.layers import Layers, score_layers
from edgectx.checks.rag.report.layers import layer_tables
from edgectx.checks.rag.report.sections import LEGEND, named, retrieval_words
from edgectx.checks.rag.report.story import advice
from edgectx.checks.rag.review import Review
from edgectx.core.sample_data import Json
from edgectx.report.blocks import as_text
from edgectx.util.cells import printable, wrapped

_MAX_REMARKS = 40


def _diagnosed(review: Review) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, exam in review.exams.items():
        for case in exam["each"]:
            missing = missing_evidence(case["key"]) if name == ANSWERABLE else None
            for diagnosis in filter(None, (missing, *of_the_pipeline(case["key"]))):
                found.setdefault(diagnosis, []).append(case["id"])
    return found


def _before_any_answer(review: Review) -> Layers:
    layers = score_layers(review.exams)
    del layers.retrieval["context"]
    for metrics in layers.routes.values():
        del metrics["grounded"]
    return layers


def review_json(review: Review) -> Json:
    layers = asdict(_before_any_answer(review)) if review.exams else {}
    return {
        "cases": len(review.cases),
        "remarks": list(map(asdict, review.remarks)),
        "settings": review.retrieval or None,
        **{name: layers.get(name) for name in ("retrieval", "orchestration", "routes")},
        "diagnosis": _diagnosed(review),
        "each": [case for exam in review.exams.values() for case in exam["each"]],
    }


def _remark_lines(review: Review) -> list[str]:
    alike: dict[tuple[bool, str], list[str]] = {}
    for remark in sorted(review.remarks, key=lambda remark: not remark.fault):
        alike.setdefault((remark.fault, remark.text), []).append(remark.case)
    lines = [f"{'fault' if fault else 'note'}: {named(ids)}: {text}." for (fault, text), ids in alike.items()]
    more = [f"... and {len(lines) - _MAX_REMARKS} more; --json has all."] if lines[_MAX_REMARKS:] else []
    return lines[:_MAX_REMARKS] + more


def review_text(review: Review) -> str:
    to_answer, faults = sum(c.answerable for c in review.cases), sum(r.fault for r in review.remarks)
    parts = []
    if review.exams:
        parts.append(wrapped(f"Evidence: {retrieval_words(review.retrieval)}. {LEGEND}"))
        parts.append(as_text(layer_tables({"": _before_any_answer(review)}, review.retrieval["top_k"])[:2]))
        for name, ids in _diagnosed(review).items():
            seen = f"{DIAGNOSES[name].observation.capitalize()}: {named(ids)}."
            parts.append(f"{wrapped(seen)}\n{wrapped(advice(name), '    ')}")
    else:
        parts.append("Give --docs to check sources and labels too, and to score retrieval.")
    parts.append("\n".join(_remark_lines(review)))
    parts.append(
        f"{to_answer} to answer, {len(review.cases) - to_answer} to refuse. Faults: {faults or 'none'}."
    )
    return printable("\n\n".join(filter(None, parts)))
