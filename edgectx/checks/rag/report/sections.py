"""A run's own questions: the four layers, and each failed case with its diagnosis. From its result alone."""

from collections.abc import Iterator, Mapping, Sequence

from edgectx.checks.questions.task import ANSWERABLE, REFUSAL
from edgectx.checks.rag.grading.diagnosis import DIAGNOSES
from edgectx.checks.rag.grading.layers import score_layers, stored_cases
from edgectx.checks.rag.grading.superclue_totals import summarise
from edgectx.checks.rag.report import story
from edgectx.checks.rag.report.groups import group_rows
from edgectx.checks.rag.report.layers import METRIC, layer_tables
from edgectx.checks.rag.report.questions import (
    KINDS,
    as_question,
    failed_cases,
    label,
    unasked,
    unasked_lines,
)
from edgectx.checks.rag.report.superclue import rated_by_length, superclue_notes, superclue_row
from edgectx.core.blocks import Block, Bullets, Depth, Details, Findings, Quote, Section, Table, Text
from edgectx.core.results import Result
from edgectx.core.sample_data import Json
from edgectx.util.units import counted, first_few

LEGEND = "In brackets: how many cases a mean is of."
_MAX_NAMED = 12
TITLE = "Your questions"


def _story(case: Json, length: int) -> Details:
    key = case.get("key") or {}
    blocks: list[Block] = [] if case.get("answer") is None else [Quote(case["answer"])]
    if case.get("cut"):
        blocks.append(Text("It stopped when its room ran out.", note=True))
    blocks += [
        Table(story.check_rows(case), ("check", "result"), ("finding",)),
        Bullets(story.diagnosis_lines(case)),
    ]
    if key:
        fates = zip(key["retrieval"]["candidates"], story.fates(key), strict=True)
        candidates = ", ".join(f"{name} ({fate})" for name, fate in fates)
        blocks.append(Text(f"{story.packing_sentence(key)} {candidates}", note=True))
    if (unaided := (case.get("control") or {}).get("answer")) is not None:
        blocks += [Text("Without documents:", note=True), Quote(unaided)]
    asked = as_question(case, length)
    return Details(asked.question or asked.name, blocks, asked.outcome, asked.name if asked.question else "")


def named(ids: Sequence[str]) -> str:
    return first_few(ids, _MAX_NAMED)


def _where(seen: Mapping[str, list[int]], lengths: Sequence[int]) -> str:
    groups: dict[tuple[int, ...], list[str]] = {}
    for case_id, at in seen.items():
        groups.setdefault(tuple(at), []).append(case_id)

    def words(at: tuple[int, ...]) -> str:
        return "every length" if len(at) == len(lengths) > 1 else ", ".join(map(str, at))

    return " ".join(f"At {words(at)}: {named(ids)}." for at, ids in groups.items())


def _failures(by_length: Mapping[int, Sequence[Json]]) -> list[tuple[str, str]]:
    seen: dict[tuple[str, str], dict[str, list[int]]] = {
        (f"{each.layer.capitalize()}: {each.observation}.", story.advice(name)): {}
        for name, each in DIAGNOSES.items()
    }
    headings = dict(zip(DIAGNOSES, seen, strict=True))
    for length, cases in by_length.items():
        for case in cases:
            found = [headings[name] for name in story.diagnoses(case)]
            if case.get("score") is None:
                found.append((f"Unscored: {case.get('unscored') or 'no answer'}.", "It stays in the count."))
            for heading in found:
                seen.setdefault(heading, {}).setdefault(label(case), []).append(length)
    return [(f"{what} {_where(at, list(by_length))}", advice) for (what, advice), at in seen.items() if at]


def retrieval_words(retrieval: Json) -> str:
    if retrieval["retriever"] == "traces":
        return "contexts from traces"
    steps = {"hybrid": "with vectors", "rerank": "reranked", "parents": "widened to sections"}
    how = ", ".join(["BM25", *(words for name, words in steps.items() if retrieval[name])])
    if not retrieval["chunks"]:
        return f"each case's own passages, ranked by {how}"
    chunks, documents = counted(retrieval["chunks"], "chunk"), counted(retrieval["documents"], "document")
    return f"{chunks} of {documents}, searched by {how}"


def _groups(result: Result) -> Table | None:
    columns = {
        str(row.context): groups
        for row in result.lengths
        if (groups := {name: exam["groups"] for name, exam in row.exams.items() if "groups" in exam})
    }
    meaning = "How many cases pass. Each language must reach the floor by itself; tags decide nothing."
    return (
        Table(rows, (METRIC,), title="Languages and tags", meaning=meaning)
        if (rows := group_rows(columns, METRIC))
        else None
    )


def _superclue(result: Result) -> Table | None:
    """Beside the layers, where the run was made for it: with the pairs, or with a judge that rates."""
    summaries = {str(length): summarise(rated) for length, rated in rated_by_length(result).items()}
    if not any(
        one["contribution"]["pairs"] or (one["scored"] and not one["derived"]) for one in summaries.values()
    ):
        return None
    columns = {length: superclue_row(summary) for length, summary in summaries.items()}
    names = next(iter(columns.values()))
    rows = [{METRIC: name} | {at: cells[name] for at, cells in columns.items()} for name in names]
    meaning = "The rubric's ratings, from 20 to 100. They decide no length."
    return Table(
        rows,
        (METRIC,),
        title="SuperCLUE-RAG",
        meaning=meaning,
        notes=superclue_notes(list(summaries.values())),
    )


def case_sections(result: Result) -> Iterator[Section]:
    by_length = {row.context: cases for row in result.lengths if (cases := stored_cases(row.exams))}
    left = {
        row.context: [one for kind in KINDS for one in unasked(result, row, kind)] for row in result.lengths
    }
    asked = [as_question(case, length) for length, cases in by_length.items() for case in cases]
    questions = [*asked, *(one for each in left.values() for one in each)]
    if not by_length:
        yield Section(TITLE, [Text("None of your questions was asked.")], questions=questions)
        return
    rows = [row for row in result.lengths if row.context in by_length]
    described = {
        name: exam for name, exam in result.prompts["exams"].items() if name in (ANSWERABLE, REFUSAL)
    }
    common = next(iter(described.values()))
    to_answer, to_refuse = (described.get(name, {}).get("cases", 0) for name in (ANSWERABLE, REFUSAL))
    layers = {str(row.context): score_layers(row.exams) for row in rows}
    keys = (case.get("key") or {} for cases in by_length.values() for case in cases)
    left_out = max(key.get("cases_left_out", 0) for key in keys)
    setting = f"{counted(to_answer, 'case')} to answer and {to_refuse} to refuse"
    setting += f", with {left_out} more left out" if left_out else ""
    setting += f"; {retrieval_words(common['retrieval'])}; judged by {common['judge']['name']}."
    if not any(each.semantic_support_evaluated for each in layers.values()):
        setting += " Semantic support was not evaluated."
    lines = [Text(setting), *map(Text, unasked_lines(result, rows))]
    failures = [*failed_cases(asked, result.verdict.fails_at), Findings("Diagnosis", _failures(by_length))]
    yield Section(TITLE, [*lines, *filter(None, [_groups(result)]), *failures], questions=questions)
    never = [kind for kind in KINDS if all(unasked(result, row, kind) for row in rows)]
    tables = [*layer_tables(layers, common["retrieval"]["top_k"], never), *filter(None, [_superclue(result)])]
    yield Section("Your questions, layer by layer", [Text(LEGEND, note=True), *tables], verbose=True)
    for length, cases in by_length.items():
        stories = sorted((_story(case, length) for case in cases), key=lambda each: each.outcome == "pass")
        yield Section(f"Each case at {length}", stories, Depth.PAGE)
