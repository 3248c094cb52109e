"""A run's own questions: the four layers, and each failed case with its diagnosis. From its result alone."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from edgectx.checks.rag.grading.diagnosis import DIAGNOSES
from edgectx.checks.rag.grading.layers import ANSWERABLE, REFUSAL, score_layers, stored_cases
from edgectx.checks.rag.grading.superclue_totals import summarise
from edgectx.checks.rag.report import story
from edgectx.checks.rag.report.groups import group_rows
from edgectx.checks.rag.report.layers import METRIC, LayerTable, layer_tables
from edgectx.core.results import Result
from edgectx.core.samples import Json
from edgectx.report.markup import bullets, markdown_table, plain
from edgectx.util.cells import printable, table
from edgectx.util.units import counted, first_few
from edgectx.workflows.leaderboard.entries import from_result
from edgectx.workflows.leaderboard.text import superclue_notes, superclue_row

LEGEND = "In brackets: how many cases a mean is of."
_MAX_NAMED = 12
_WIDTH = 110


@dataclass(frozen=True)
class Story:
    id: str
    outcome: str
    question: str
    answer: str | None
    answer_cut: bool
    without_documents: str | None
    packing: str
    candidates: list[str]
    checks: list[dict[str, str]]
    diagnoses: list[str]


@dataclass(frozen=True)
class CaseSections:
    setting: str
    layers: list[LayerTable]
    # For each diagnosis, what was seen and in which cases, then what to look at.
    failures: list[tuple[str, str]]
    by_length: dict[int, list[Json]]

    @property
    def stories(self) -> dict[int, list[Story]]:
        """Those that failed come first."""
        told = {length: list(map(_story, cases)) for length, cases in self.by_length.items()}
        return {length: sorted(each, key=lambda one: one.outcome == "pass") for length, each in told.items()}


def _story(case: Json) -> Story:
    key = case.get("key") or {}
    fates = zip(key["retrieval"]["candidates"], story.fates(key), strict=True) if key else ()
    return Story(
        id=case["id"],
        outcome=story.outcome(case),
        question=key.get("question", ""),
        answer=case.get("answer"),
        answer_cut=bool(case.get("cut")),
        without_documents=(case.get("control") or {}).get("answer"),
        packing=story.packing_sentence(key) if key else "",
        candidates=[f"{name} ({fate})" for name, fate in fates],
        checks=story.check_rows(case),
        diagnoses=story.diagnosis_lines(case),
    )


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
                seen.setdefault(heading, {}).setdefault(case["id"], []).append(length)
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


def _groups(result: Result) -> LayerTable | None:
    columns = {
        str(row.context): groups
        for row in result.lengths
        if (groups := {name: exam["groups"] for name, exam in row.exams.items() if "groups" in exam})
    }
    meaning = "How many cases pass. Each language must reach the floor by itself; tags decide nothing."
    return (
        LayerTable("Languages and tags", meaning, rows, []) if (rows := group_rows(columns, METRIC)) else None
    )


def _superclue(result: Result) -> LayerTable | None:
    """Beside the layers, where the run was made for it: with the pairs, or with a judge that rates."""
    summaries = {str(length): summarise(rated) for length, rated in from_result(result).rated.items()}
    if not any(
        one["contribution"]["pairs"] or (one["scored"] and not one["derived"]) for one in summaries.values()
    ):
        return None
    columns = {length: superclue_row(summary) for length, summary in summaries.items()}
    names = next(iter(columns.values()))
    rows = [{METRIC: name} | {at: cells[name] for at, cells in columns.items()} for name in names]
    meaning = "The rubric's ratings, from 20 to 100. They decide no length."
    return LayerTable("SuperCLUE-RAG", meaning, rows, superclue_notes(list(summaries.values())))


def case_sections(result: Result) -> CaseSections | None:
    """None for a run that asked no cases."""
    by_length = {row.context: cases for row in result.lengths if (cases := stored_cases(row.exams))}
    if not by_length:
        return None
    described = {
        name: exam for name, exam in result.prompts["exams"].items() if name in (ANSWERABLE, REFUSAL)
    }
    common = next(iter(described.values()))
    to_answer, to_refuse = (described.get(name, {}).get("cases", 0) for name in (ANSWERABLE, REFUSAL))
    layers = {str(row.context): score_layers(row.exams) for row in result.lengths if row.context in by_length}
    keys = (case.get("key") or {} for cases in by_length.values() for case in cases)
    left_out = max(key.get("cases_left_out", 0) for key in keys)
    setting = f"{counted(to_answer, 'case')} to answer and {to_refuse} to refuse"
    setting += f", with {left_out} more left out" if left_out else ""
    setting += f"; {retrieval_words(common['retrieval'])}; judged by {common['judge']['name']}."
    if not any(each.semantic_support_evaluated for each in layers.values()):
        setting += " Semantic support was not evaluated."
    tables = layer_tables(layers, common["retrieval"]["top_k"])
    tables += filter(None, [_groups(result), _superclue(result)])
    return CaseSections(setting, tables, _failures(by_length), by_length)


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def layers_text(layers: Iterable[LayerTable]) -> list[str]:
    parts = []
    for layer in layers:
        rows = [
            {layer.title if name == METRIC else name: text for name, text in r.items()} for r in layer.rows
        ]
        head = table(rows, [layer.title]) if rows else layer.title
        parts.append("\n".join([head, *map(wrapped, layer.notes)]))
    return parts


def case_text(result: Result) -> str:
    if not (sections := case_sections(result)):
        return ""
    failures = "\n".join(f"{wrapped(what)}\n{wrapped(advice, '    ')}" for what, advice in sections.failures)
    parts = [wrapped(f"{sections.setting} {LEGEND}"), *layers_text(sections.layers), failures]
    return printable("\n\n".join(filter(None, parts)))


def case_markdown(result: Result) -> str:
    if not (sections := case_sections(result)):
        return ""
    parts = [plain(f"{sections.setting} {LEGEND}")]
    for layer in sections.layers:
        parts += [f"**{layer.title}.** {layer.meaning}", markdown_table(layer.rows) if layer.rows else ""]
        parts.append(bullets("\n".join(layer.notes)))
    if sections.failures:
        parts += [
            "**Diagnosis**",
            bullets("\n".join(" ".join(" ".join(f).split()) for f in sections.failures)),
        ]
    return "\n\n".join(filter(None, parts))
