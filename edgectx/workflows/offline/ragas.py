"""Cases as the rows of a ragas data set, with the contexts and answers of a run if one is named."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.cases.files import Located, find_case, read_cases
from edgectx.checks.rag.document_index import DocumentIndex, content_hash, has_evidence
from edgectx.checks.rag.flags import RetrievalOptions
from edgectx.checks.rag.grading.layers import stored_cases
from edgectx.checks.rag.relevance import satisfies
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.core.results import Result
from edgectx.core.sample_data import Json
from edgectx.store.records import load_result
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.util.textfile import write_file
from edgectx.util.units import parse_length


def _row(case: Case, library: DocumentIndex | None = None, contexts: Sequence[Chunk] = ()) -> Json:
    row: Json = {"user_input": case.question}
    if reference := case.reference or " ".join(point.statement for point in case.points):
        row["reference"] = reference
    if library:
        row["retrieved_contexts"] = [chunk.text for chunk in contexts]
        row["retrieved_context_ids"] = [chunk.id for chunk in contexts]
        labels = [label for label in case.chunks if label.grade]
        in_sources = [chunk for chunks in (library.expected_chunks(case) or {}).values() for chunk in chunks]
        pool = (in_sources or library.pool(case) or ()) if labels else ()
        if relevant := [chunk for chunk in pool if any(satisfies(chunk, label) for label in labels)]:
            row["reference_contexts"] = [chunk.text for chunk in relevant]
            row["reference_context_ids"] = [chunk.id for chunk in relevant]
    return row


def _asked_at(result: Result, length: str | None) -> list[Json]:
    rows = {row.context: each for row in result.lengths if (each := stored_cases(row.exams))}
    if not rows:
        raise InputError(f"the run {result.run_id} asked no cases.", "Name a run that had --cases.")
    with suppress(ValueError, KeyError):
        return rows[parse_length(length) if length else max(rows)]
    raise InputError(f"no cases were asked at {length}.", f"Give one of {', '.join(map(str, rows))}.")


def _rows_of_a_run(
    located: Located, options: RetrievalOptions, result: Result, length: str | None, progress: Progress
) -> Iterator[Json]:
    """A run keeps the contexts' ids and hash. Their text is looked up again."""
    each, cases = _asked_at(result, length), read_cases(located.path)
    if not (answered := [one for one in each if one.get("answer") is not None]):
        raise InputError(f"the run {result.run_id} has no answers to cases.", "Name another run or length.")
    if len(answered) < len(each):
        progress.note(f"Left out, for want of an answer: {len(each) - len(answered)} of {len(each)} cases.")
    stored = next(exam["retrieval"] for exam in result.prompts["exams"].values() if "retrieval" in exam)
    chunking = {name: stored.get(name) for name in ("chunk_size", "chunk_overlap")}
    asked = [find_case(cases, one["id"]) for one in answered]
    library = DocumentIndex(replace(options, **chunking), asked, located.docs, progress)
    for case, one in zip(asked, answered, strict=True):
        retrieval, packing = one["key"]["retrieval"], one["key"]["packing"]
        found = library.look_up(case, retrieval["candidates"])
        if case.question != one["key"]["question"] or not content_hash(found).startswith(retrieval["sha256"]):
            raise InputError(
                f"the case {case.id} or its evidence has changed since the run.",
                "Give the cases, and the --docs or --traces, that the run had.",
            )
        contexts = found[: packing["packed"]]
        if packing["trimmed_to"] is not None:
            contexts[-1] = replace(contexts[-1], text=contexts[-1].text[: packing["trimmed_to"]])
        yield _row(case, library, contexts) | {"response": one["answer"]}


def _rows_of_cases(located: Located, options: RetrievalOptions, progress: Progress) -> list[Json]:
    cases = read_cases(located.path)
    if not has_evidence(options, cases, located.docs):
        return [_row(case) for case in cases]
    library = DocumentIndex(options, cases, located.docs, progress)
    return [_row(case, library, library.search(case).candidates[: library.settings.top_k]) for case in cases]


def export_ragas(
    located: Located,
    options: RetrievalOptions,
    out: Path,
    run: str | None,
    length: str | None,
    progress: Progress,
) -> int:
    """Returns how many rows it wrote."""
    if run:
        rows = list(_rows_of_a_run(located, options, load_result(run), length, progress))
    elif length:
        raise InputError("--length chooses among a run's lengths.", "Add --run.")
    else:
        rows = _rows_of_cases(located, options, progress)
    # ragas opens the file in the locale's encoding, so all but ASCII is escaped.
    write_file(out, "".join(json.dumps(row) + "\n" for row in rows).encode())
    return len(rows)
