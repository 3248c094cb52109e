"""From what was stored of a case to where it went wrong, and what to look at."""

from dataclasses import dataclass

from edgectx.core.sample_data import Json


@dataclass(frozen=True)
class Diagnosis:
    layer: str
    observation: str
    inspect: str
    suspects: str


# The names are stored.
DIAGNOSES = {
    "not_indexed": Diagnosis(
        "retrieval",
        "its source is not in the index",
        "the folder of documents, and the name in the case",
        "a file that is missing, renamed, or a scan",
    ),
    "not_retrieved": Diagnosis(
        "retrieval",
        "the right material was never retrieved",
        "source, page and chunk recall among the candidates",
        "chunking, tokenising, the question's wording, the number of candidates",
    ),
    "evidence_cut": Diagnosis(
        "retrieval",
        "the evidence was among the candidates, and not in the context",
        "the order before and after reranking, and what the length cut",
        "ordering, a threshold, the context's length",
    ),
    "pipeline_failed": Diagnosis(
        "orchestration", "the pipeline did not finish", "its trace", "a failed step with no fallback"
    ),
    "costly": Diagnosis(
        "orchestration",
        "the question cost more than it should",
        "route, calls and time",
        "needless planning, repeated research",
    ),
    "answered_twice": Diagnosis(
        "orchestration",
        "the pipeline delivered it twice",
        "run state, idempotency key, commit marker",
        "a replayed request, a double commit",
    ),
    "dangling_citation": Diagnosis(
        "citations",
        "it cites a passage that does not exist",
        "the numbers cited, and those supplied",
        "invented numbers, footnote marks in the documents",
    ),
    "no_citation": Diagnosis(
        "citations", "it cites nothing", "the answer", "the prompt's wording, a model too small to follow it"
    ),
    "unfounded": Diagnosis(
        "support",
        "a confident answer without material",
        "the cases to refuse, and the checks on the evidence",
        "no threshold on evidence, logic that does not fail closed",
    ),
    "wrong_conclusion": Diagnosis(
        "support",
        "the right document is cited, and the conclusion is wrong",
        "the cited passage, sentence by sentence",
        "inference beyond the material",
    ),
    "needless_refusal": Diagnosis(
        "support",
        "it refused, with the evidence in its context",
        "the same case at a shorter length",
        "evidence lost in a long context, a prompt that invites refusal",
    ),
    "wrong_answer": Diagnosis(
        "support",
        "the answer is wrong, and no lack of evidence explains it",
        "the same case at a shorter length",
        "evidence lost in a long context, similar passages, keywords that are too narrow",
    ),
    "answer_cut": Diagnosis(
        "support",
        "the answer ran out of room",
        "its end",
        "too few --case-answer-tokens, a model that repeats",
    ),
    "echo": Diagnosis(
        "support",
        "it only repeats the prompt",
        "the chat template",
        "a wrong template, a model that is no chat model",
    ),
    "empty_answer": Diagnosis(
        "support", "the answer is empty", "the chat template", "a wrong template, thinking that never ends"
    ),
    "cut_off_in_thinking": Diagnosis(
        "support",
        "the model was still thinking when the answer ended",
        "the chat template, which may open a thought",
        "too few --case-answer-tokens, a server that can't turn thinking off",
    ),
    "past_its_turn": Diagnosis(
        "support",
        "the answer goes on past a turn marker, as if the user spoke next",
        "the model's end-of-turn token, and the chat template",
        "a GGUF with the wrong end-of-turn token, another model's template",
    ),
    "looped": Diagnosis(
        "support",
        "the answer repeats itself in a loop",
        "the same case at a shorter length",
        "a context longer than the model can use, too coarse a quantization, a wrong end-of-turn token",
    ),
    "wrong_language": Diagnosis(
        "support",
        "the answer is not in the language of the question",
        "the prompt's wording, and the language of the documents",
        "a model that is weak in that language, a system message in another",
    ),
}
# An answer with one of these earns nothing, whatever it says. Each has the name of the check that it fails.
VOIDING = {"past_its_turn": "ending", "looped": "ending", "wrong_language": "language"}


def _lacks_evidence(figures: Json, terms_to_be_had: float | None) -> bool:
    """By the finest label that there is: a source hit is weaker than a page's, and that than a chunk's."""
    if not all(figures.get(hit, True) for hit in ("source_check", "page_hit", "chunk_hit")):
        return True
    if "terms" not in figures:
        return False
    if terms_to_be_had is None:
        return not figures["terms"] and "source_hit" not in figures and "chunk_hit" not in figures
    return bool(figures["terms"] < terms_to_be_had)


def missing_evidence(key: Json) -> str | None:
    """Why an answerable case's context lacks its evidence, if it does. Needs no answer."""
    retrieval = key["retrieval"]
    found = retrieval["figures"]
    if _lacks_evidence(found, retrieval.get("terms_in_sources")):
        return "not_indexed" if retrieval.get("not_indexed") else "not_retrieved"
    if "packing" in key and _lacks_evidence(key["packing"]["figures"], found.get("terms")):
        return "evidence_cut"
    return None


def of_the_pipeline(key: Json) -> list[str]:
    trace = key.get("orchestration", {})
    faults = {
        "pipeline_failed": trace.get("success") is False,
        "costly": trace.get("budget_kept") is False or trace.get("costly"),
        "answered_twice": trace.get("deliveries", 1) > 1,
    }
    return [name for name, seen in faults.items() if seen]


def _of_a_wrong_answer(key: Json, detail: Json, cut: bool) -> list[str]:
    behaviour = detail["behaviour"]
    if behaviour == "empty" and detail.get("echoed"):
        return ["echo"]
    if seen := [name for name in (*VOIDING, "cut_off_in_thinking") if detail.get(name)]:
        return seen
    if key["expect"] == "refuse":
        return ["empty_answer" if behaviour == "empty" else "unfounded"]
    if missing := missing_evidence(key):
        return [missing, "unfounded"] if behaviour == "answer" else [missing]
    if behaviour != "answer":
        return ["empty_answer" if behaviour == "empty" else "needless_refusal"]
    cited_right = detail["citations"].get("expected_source")
    return ["wrong_conclusion" if cited_right else "wrong_answer", *(["answer_cut"] if cut else [])]


def diagnose(key: Json, detail: Json, cut: bool) -> list[str]:
    """Names in DIAGNOSES, the first cause first. A case that passes may have some: it can be costly."""
    checks, names = detail["checks"], of_the_pipeline(key)
    if not all(passed for name, passed in checks.items() if name != "citations"):
        names += _of_a_wrong_answer(key, detail, cut)
    if detail["citations"]["dangling"]:
        names.append("dangling_citation")
    elif checks.get("citations") is False:
        names.append("no_citation")
    return names
