"""Two exams, which are never merged: the cases to answer, and those to refuse."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from edgectx.checks.questions.task import ANSWERABLE, REFUSAL, Grade, Task
from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.cases.files import find_case, locate, read_cases
from edgectx.checks.rag.cases.history import open_history
from edgectx.checks.rag.cases.wording import language_of
from edgectx.checks.rag.document_index import DocumentIndex, fingerprint
from edgectx.checks.rag.flags import CaseOptions
from edgectx.checks.rag.grader import GRADING_VERSION, Asked, Grader
from edgectx.checks.rag.grading.gses import Point, key_points
from edgectx.checks.rag.grading.judge import Judge
from edgectx.checks.rag.grading.refusal import REFUSAL_VERSION
from edgectx.checks.rag.judges import judge_for
from edgectx.checks.rag.packing import Packed, arranged, pack
from edgectx.checks.rag.padding import Padding
from edgectx.checks.rag.prompt import Prompter, read_template
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.checks.rag.settings import AskingSettings, checked
from edgectx.core.chat import Message
from edgectx.core.engine import Item
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.model.tokenizer import Tokenizer
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import BoardError, InputError
from edgectx.util.hashing import short_hash
from edgectx.util.paths import user_path
from edgectx.util.progress import Progress
from edgectx.util.units import counted, first_few

# A judge of the answer without documents sees the best candidates, up to this much of them.
_JUDGED_CHARACTERS = 12_000
_DECIDE_THE_GRADE = {"keywords", "reference", "points", "alternatives", "ordered", "sources"}


@dataclass(frozen=True, kw_only=True)
class Indexed(CaseOptions):
    """For a run whose documents have been indexed already. Its `cases` names no file."""

    library: DocumentIndex


@dataclass(frozen=True)
class _CaseContext:
    settings: AskingSettings
    library: DocumentIndex
    padding: Padding
    prompter: Prompter
    grader: Grader
    template: ChatTemplate
    seed: int
    # By the case's id. Every length is graded against the same.
    points: dict[str, tuple[Point, ...]]
    facts: dict[str, Json]
    description: Json
    # By the id of a case that has images, their tags.
    images: dict[str, str]
    histories: dict[str, tuple[Message, ...]]

    def message(self, case: Case, passages: Sequence[Chunk]) -> str:
        return self.images.get(case.id, "") + self.prompter.with_evidence(case, passages)


class CaseTask:
    def __init__(self, name: str, cases: Sequence[Case], bench: _CaseContext) -> None:
        self.name, self.count, self.has_control = name, len(cases), bench.settings.without_documents
        self._cases, self._by_id, self._bench = cases, {case.id: case for case in cases}, bench
        self._prefix = bench.template.end_of_thought()
        self._languages = sorted({language_of(case.question) for case in cases})
        self._packed = lru_cache(maxsize=256)(self._pack)

    def _pack(self, case_id: str, length: int) -> Packed | None:
        case, bench = self._by_id[case_id], self._bench
        candidates = bench.library.search(case).candidates
        template = bench.template.after(bench.histories.get(case_id, ()))
        return pack(
            candidates,
            bench.padding.for_case(case, candidates),
            lambda ranked: arranged(ranked, bench.settings.evidence_order, bench.seed, case.id),
            lambda passages: len(template.tokens(bench.message(case, passages), self._prefix)),
            length - bench.settings.case_answer_tokens,
        )

    def item(self, length: int, number: int) -> Item | Unmeasured:
        case, bench = self._cases[number], self._bench
        if (packed := self._packed(case.id, length)) is None:
            return Unmeasured(f"{length} tokens leave no room for evidence beside the case {case.id}")
        evidence, whole = (sum(len(c.text) for c in part) for part in (packed.evidence, packed.passages))
        packing = {
            "length": length,
            "tokens": packed.tokens,
            "passages": len(packed.passages),
            # The first so many candidates. The rest were cut.
            "packed": len(packed.evidence),
            "trimmed_to": packed.trimmed_to,
            "padding_share": round(1 - evidence / whole, 3) if whole else 0.0,
            "figures": bench.library.figures(case, packed.evidence),
        }
        message = bench.message(case, packed.passages)
        key = bench.facts[case.id] | {"packing": packing}
        history = bench.histories.get(case.id, ())
        return Item(case.id, message, bench.settings.case_answer_tokens, self._prefix, key, history)

    def control(self, number: int) -> Item | Unmeasured:
        case, bench = self._cases[number], self._bench
        key = {name: value for name, value in bench.facts[case.id].items() if name in ("expect", "ability")}
        return Item(
            case.id,
            bench.images.get(case.id, "") + bench.prompter.without_evidence(case),
            bench.settings.case_answer_tokens,
            self._prefix,
            key,
            bench.histories.get(case.id, ()),
        )

    def grade(self, item: Item, answer: str, cut: bool) -> Grade:
        case, bench = self._by_id[item.id], self._bench
        packed = self._packed(case.id, item.key["packing"]["length"]) if "packing" in item.key else None
        documents, room = [], _JUDGED_CHARACTERS
        for chunk in bench.library.search(case).candidates:
            documents += [chunk] if room > 0 else []
            room -= len(chunk.text)
        return bench.grader.grade(
            Asked(case, bench.points[case.id], item.message, item.key, packed, documents), answer, cut
        )

    def groups(self, number: int) -> Json:
        case = self._cases[number]
        return {"language": language_of(case.question), "tags": list(case.tags), "languages": self._languages}

    def _described(self, case: Case) -> Json:
        """What a later run needs in order to find the case again, and to see whether it was edited."""
        bench, evidence = self._bench, self._bench.facts[case.id]["retrieval"]["sha256"]
        expected = case.model_dump(mode="json", include=_DECIDE_THE_GRADE, exclude_defaults=True)
        shown = (bench.images.get(case.id), bench.histories.get(case.id))
        hashes = {"grading_sha256": short_hash([expected, *shown]), "evidence_sha256": evidence}
        return {"id": case.id, "question": case.question} | hashes

    def describe(self) -> Json:
        # An image counts by its content, which its tag stands for.
        graded_by = (
            case.model_dump(mode="json", exclude={"other", "images", "history"})
            | ({"images": self._bench.images[case.id]} if case.images else {})
            | ({"history": self._bench.histories[case.id]} if case.history else {})
            for case in self._cases
        )
        extracted = {
            case.id: [point.statement for point in self._bench.points[case.id]]
            for case in self._cases
            if self._bench.points[case.id] and not case.points
        }
        own = {"cases": self.count, "cases_sha256": fingerprint(graded_by), "extracted_points": extracted}
        return own | {"each": list(map(self._described, self._cases))} | self._bench.description


def _chosen(cases: Sequence[Case], options: CaseOptions, most: int | None, progress: Progress) -> list[Case]:
    named = [options.case] if isinstance(options.case, str) else list(dict.fromkeys(options.case))
    chosen = [find_case(cases, name) for name in named] or cases
    if timely := sum(case.ability == "timeliness" for case in chosen):
        why = "timeliness needs the web, and is not applicable to an offline board"
        if timely == len(chosen):
            raise InputError(f"no case can be asked: {why}.", "Add cases of another ability.")
        progress.note(f"Left out {counted(timely, 'case')}: {why}.")
    chosen = [case for case in chosen if case.ability != "timeliness"]
    chosen = [case for kind in (True, False) for case in [c for c in chosen if c.answerable == kind][:most]]
    if unasked := len(cases) - timely - len(chosen):
        flags = " and ".join(flag for flag, given in (("--case", named), ("--max-cases", most)) if given)
        progress.note(f"Asking {len(chosen)} of {len(cases)} cases: {flags} left out {unasked}.")
    # One that is asked for by name may be there only to see its answer.
    if not named and (blind := [case.id for case in chosen if not case.gradable]):
        raise InputError(
            f"the case {blind[0]} has nothing to check an answer against ({len(blind)} such in all).",
            "Give it keywords, points or a reference. `edgectx cases check` scores retrieval without them.",
        )
    return chosen


def _frozen_points(case: Case, judge: Judge) -> tuple[Point, ...]:
    if not case.answerable or not (case.points or case.reference):
        return ()
    points = key_points(case.question, case.reference, case.points, judge)
    if isinstance(points, Unmeasured):
        raise BoardError(
            f"no key points could be drawn from the reference of {case.id}: {points.reason}.",
            "Check the judge, or give the case its `points`.",
        )
    return points


def _tags(cases: Sequence[Case], folder: Path, tokenizer: Tokenizer) -> dict[str, str]:
    if not (shown := [case for case in cases if case.images]):
        return {}
    from edgectx.prompting.images import read_image

    return {
        case.id: "".join(tokenizer.tag(read_image(user_path(name, folder))) for name in case.images)
        for case in shown
    }


def open_case_tasks(
    options: CaseOptions,
    template: ChatTemplate,
    *,
    language: str | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Sequence[Task]:
    """Reads, retrieves and checks all that it can, so that no fault of the input costs board time."""
    progress, settings = progress or Progress(), checked(AskingSettings, options)
    if isinstance(options, Indexed):
        library, listed, own_docs, folder = options.library, options.library.cases, None, Path()
    else:
        located = locate(os.fspath(options.cases or ""), language)
        library, listed, own_docs, folder = None, read_cases(located.path), located.docs, located.path.parent
    cases = _chosen(listed, options, settings.max_cases, progress)
    images = _tags(cases, folder, template.tokenizer)
    histories = {c.id: open_history(c.history, c.id, folder, template) for c in cases if c.history}
    prompter = Prompter(read_template(user_path(options.case_template)) if options.case_template else None)
    judge = judge_for(cases, options.judge, options.judge_model, progress, in_a_run=True)
    library = library or DocumentIndex(options, cases, own_docs, progress)
    library.search_all()
    left_out: Json = {"cases_left_out": len(listed) - len(cases)} if len(cases) < len(listed) else {}
    facts = {case.id: library.facts(case) | left_out for case in cases}
    points = {case.id: _frozen_points(case, judge) for case in cases}
    if absent := sorted({name for key in facts.values() for name in key["retrieval"].get("not_indexed", ())}):
        progress.note(
            f"The documents lack {counted(len(absent), 'expected source')}: {first_few(absent, 5)}."
        )
    description = settings.model_dump(exclude={"max_cases"}) | {
        "retrieval": library.describe(),
        "judge": judge.describe(),
        "wording_sha256": fingerprint(prompter.describe()),
        "grading_version": GRADING_VERSION,
        "refusal_version": REFUSAL_VERSION,
        "seed": seed,
        "not_chosen": sum(case.ability != "timeliness" for case in listed) - len(cases),
    }
    padding = Padding(library.chunks, library.settings.chunk_size, seed)
    grader = Grader(judge, settings.require_citations, template)
    bench = _CaseContext(
        settings,
        library,
        padding,
        prompter,
        grader,
        template,
        seed,
        points,
        facts,
        description,
        images,
        histories,
    )
    kinds = {ANSWERABLE: [c for c in cases if c.answerable], REFUSAL: [c for c in cases if not c.answerable]}
    return [CaseTask(name, own, bench) for name, own in kinds.items() if own]
