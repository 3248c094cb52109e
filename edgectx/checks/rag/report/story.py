"""One stored case in words: what was packed and cut, each check, and the diagnosis."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from edgectx.checks.rag.grading.diagnosis import DIAGNOSES, VOIDING
from edgectx.checks.rag.grading.stance import DOUBTS
from edgectx.core.sample_data import Json
from edgectx.util.units import counted

_CHECKS = {
    "behaviour": "behaviour",
    "ending": "ending",
    "language": "language",
    "keywords": "keywords",
    "gses": "key points",
    "source": "source",
    "citations": "citations",
}
_DID = {"answer": "answered", "refuse": "refused", "empty": "said nothing"}


def outcome(case: Json) -> Literal["pass", "FAIL", "unscored"]:
    return "unscored" if case.get("score") is None else "pass" if case["score"] else "FAIL"


def diagnoses(case: Json) -> list[str]:
    """Those that this version knows."""
    return [name for name in (case.get("detail") or {}).get("diagnosis", ()) if name in DIAGNOSES]


def advice(name: str) -> str:
    return f"Inspect {DIAGNOSES[name].inspect}. Suspects: {DIAGNOSES[name].suspects}."


def fates(key: Json) -> list[str]:
    """For each candidate, in the order of their rank."""
    packing = key["packing"]
    whole = packing["packed"] - (packing["trimmed_to"] is not None)
    return [
        "packed" if rank < whole else "trimmed" if rank < packing["packed"] else "cut"
        for rank in range(len(key["retrieval"]["candidates"]))
    ]


def packing_sentence(key: Json) -> str:
    packing, each = key["packing"], fates(key)
    counts = ", ".join(f"{each.count(fate)} {fate}" for fate in dict.fromkeys(each)) or "none found"
    padding = f"; {packing['padding_share']:.0%} of their text is padding" if packing["padding_share"] else ""
    size = f"{packing['tokens']} tokens and {counted(packing['passages'], 'passage')}"
    return f"Candidates: {counts}. The prompt has {size}{padding}."


def _citation_words(citations: Json) -> str:
    cited = [f"[{number}] is {chunk or 'no passage'}" for number, chunk in citations["cited"].items()]
    return ", ".join(cited[:8]) + (", ..." if len(cited) > 8 else "") or "none"


def missing_keywords(missing: Sequence[str], withheld: Mapping[str, str]) -> str:
    reasons = ", ".join(f"{word} is {DOUBTS[reason]}" for word, reason in withheld.items())
    return "; ".join(missing) + (f" ({reasons})" if reasons else "")


def _findings(key: Json, detail: Json) -> Iterator[tuple[str, str]]:
    yield "behaviour", f"it {_DID[detail['behaviour']]}, and should {key['expect']}"
    for name in filter(detail.get, VOIDING):
        marker = f" ({detail[name]})" if isinstance(detail[name], str) else ""
        yield VOIDING[name], f"{DIAGNOSES[name].observation}{marker}, so it earns nothing"
    if keywords := detail.get("keywords"):
        missing = missing_keywords(keywords["missing"], keywords.get("withheld", {}))
        yield "keywords", "all found" if keywords["passed"] else f"missing: {missing}"
    if gses := detail.get("gses"):
        faults = [f"{v['label']}: {v['remedy']}" for v in gses.get("verdicts", ()) if v["remedy"]]
        faults += ["the steps are out of order"] if gses.get("in_order") is False else []
        yield "gses", gses.get("reason") or "; ".join([f"GSES {gses['score']:.2f}", *faults])
    if "source" in detail["checks"]:
        yield "source", f"{key['packing']['figures']['source_share']:.0%} of its sources are in the context"
    yield "citations", _citation_words(detail["citations"])


def check_rows(case: Json) -> list[dict[str, str]]:
    """A dash is a finding that does not decide the case."""
    if "checks" not in (detail := case.get("detail") or {}):
        return []
    words = {True: "pass", False: "FAIL", None: "-"}
    rows = [
        {"check": _CHECKS[name], "result": words[detail["checks"].get(name)], "finding": finding}
        for name, finding in _findings(case["key"], detail)
    ]
    grounded = detail["grounded"]
    unsupported = "; ".join(f"{one['label']}: {one['sentence']}" for one in grounded.get("unsupported", ()))
    finding = f"not computed, as {grounded['reason']}" if "reason" in grounded else unsupported or "all of it"
    rows.append({"check": "grounded", "result": "-", "finding": finding})
    if rubric := detail.get("superclue"):
        rated = rubric["reason"] if rubric["score"] is None else f"{rubric['score']:.2f} of 5"
        rated += ", derived from the checks above" if rubric.get("derived") else ""
        rows.append({"check": f"rubric, {rubric['ability']}", "result": "-", "finding": rated})
    return rows


def why_not_passed(case: Json) -> str:
    if case.get("score") is None:
        return str(case.get("unscored") or "it got no answer")
    failed = [f"{row['check']} ({row['finding']})" for row in check_rows(case) if row["result"] == "FAIL"]
    return "; ".join(failed or [DIAGNOSES[name].observation for name in diagnoses(case)])


def diagnosis_lines(case: Json) -> list[str]:
    lines = [f"Unscored: {case.get('unscored') or 'no answer'}."] if case.get("score") is None else []
    for name in diagnoses(case):
        lines.append(f"{DIAGNOSES[name].layer.capitalize()}: {DIAGNOSES[name].observation}. {advice(name)}")
    return lines
