"""What a run's quality figures were measured on: its prompts, its cases, and how they were graded."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from edgectx.checks.loaded import CHECKS
from edgectx.core.results import LengthResult, Result
from edgectx.core.run import model_hashes
from edgectx.core.sample_data import Json
from edgectx.util.hashing import short_hash

_OF_THE_DOCUMENTS = ("sha256", "documents", "chunks")
_MAX_QUESTION = 70


@dataclass(frozen=True)
class AskedCase:
    """One of the user's cases. Its `number` is its place in its `group`, the score that it counts in."""

    group: str
    number: int
    id: str
    # Its beginning, for messages.
    question: str
    question_hash: str
    # Of all else that decides whether an answer is right. None in runs of earlier releases.
    grading_hash: str | None
    evidence_hash: str | None
    # By length.
    scores: dict[int, float]
    answer_hashes: dict[int, str]


@dataclass(frozen=True)
class Inputs:
    # A hash of each thing that may change between two runs, by name.
    hashes: dict[str, str]
    # The hash of the timed prompt, by length.
    timed_prompts: dict[int, str]
    # What each check and task says of its own prompts, by name. The groups of cases are not among them.
    described: dict[str, Json]
    checks: tuple[str, ...]
    cases: tuple[AskedCase, ...]
    # The names of the quality figures that the run has.
    measured: tuple[str, ...]

    @property
    def case_groups(self) -> set[str]:
        return {case.group for case in self.cases}

    def differs(self, other: "Inputs", name: str) -> bool:
        """False for a thing that only one of the two has, such as documents."""
        return name in self.hashes and other.hashes.get(name, self.hashes[name]) != self.hashes[name]


def case_groups(prompts: Json) -> Json:
    """Of a run's description of its prompts, that of each group of the user's cases."""
    return {name: each for name, each in prompts.get("exams", {}).items() if "cases_sha256" in each}


def _cases(group: str, described: Json, rows: Sequence[LengthResult]) -> Iterator[AskedCase]:
    asked = [(row.context, each) for row in rows for each in row.exams.get(group, {}).get("each", ())]
    # An earlier release did not list its cases, so they are known only by their answers.
    listed = dict(enumerate(described.get("each", ()))) or {
        each["number"]: {"id": each["id"], "question": each["key"]["question"]}
        for _, each in asked
        if "question" in each["key"]
    }
    graded: dict[int, dict[int, Json]] = {}
    for length, each in asked:
        if each["score"] is not None:
            graded.setdefault(each["number"], {})[length] = each
    for number, case in listed.items():
        question, answers = " ".join(case["question"].split()), graded.get(number, {})
        yield AskedCase(
            group,
            number,
            case["id"],
            question if len(question) <= _MAX_QUESTION else f"{question[: _MAX_QUESTION - 3]}...",
            short_hash(question.casefold()),
            case.get("grading_sha256"),
            case.get("evidence_sha256"),
            {length: each["score"] for length, each in answers.items()},
            {length: short_hash(each["answer"]) for length, each in answers.items()},
        )


def _around_the_cases(described: Json) -> Json:
    retrieval, judge = described["retrieval"], described["judge"]
    parts = {
        "retrieval": {name: value for name, value in retrieval.items() if name not in _OF_THE_DOCUMENTS},
        "wording": [described[name] for name in ("wording_sha256", "evidence_order", "case_answer_tokens")],
        # Its models are left out, since they follow the languages of the cases.
        "judge": [
            *(judge.get(name) for name in ("name", "version", "wording")),
            described["require_citations"],
        ],
        "grading": [described["grading_version"], described["refusal_version"]],
    }
    # The hash of traces changes with every new case, so their evidence is compared case by case.
    return parts | ({"documents": retrieval["sha256"]} if "documents" in retrieval else {})


def make_inputs(
    model: Json, settings: Json, prompts: Json, timed: Mapping[int, str], rows: Sequence[LengthResult] = ()
) -> Inputs:
    """With no `rows`, of a run that has yet to be measured."""
    exams, groups = prompts.get("exams", {}), case_groups(prompts)
    parts = {
        "model": model_hashes(model),
        "system": settings["system"],
        "corpus": prompts.get("corpus_sha256") or prompts["sha256"],
        "seed": settings["seed"],
        "images": prompts.get("frames", []),
    } | next(map(_around_the_cases, groups.values()), {})
    fields = {metric.field: metric.name for check in CHECKS for metric in check.metrics}
    measured = (
        fields.get(name, name) for row in rows for name in (*fields, *row.scores) if row.get(name) is not None
    )
    return Inputs(
        {name: short_hash(value) for name, value in parts.items()},
        dict(timed),
        {name: each for name, each in exams.items() if name not in groups},
        (*settings["checks"], *settings["tasks"]),
        tuple(case for name, each in groups.items() for case in _cases(name, each, rows)),
        tuple(dict.fromkeys(measured)),
    )


def inputs_of(result: Result) -> Inputs:
    timed = {row.context: row.prompt_sha256 for row in result.lengths if row.prompt_sha256}
    return make_inputs(result.model, result.settings, result.prompts, timed, result.lengths)
