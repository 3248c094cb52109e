"""What a leaderboard ranks: runs, and the JSON of `score --format cases`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from edgectx.checks.rag.grading.judge import Ability, Dimension
from edgectx.checks.rag.grading.superclue_totals import Rated
from edgectx.core.results import LengthResult, Result
from edgectx.core.samples import Json
from edgectx.store.records import load_result
from edgectx.store.store import DamagedRowError, open_store
from edgectx.util.paths import user_path
from edgectx.util.records import Row, read_records


@dataclass(frozen=True)
class Entry:
    # The model, or the file's name without its ending.
    name: str
    # The run's id, or the file as it was named.
    source: str
    # All that decides the judge's verdicts.
    judge: Json
    # By length. A file has one set of ratings, under None.
    rated: dict[int | None, list[Rated]] = field(default_factory=dict)
    # Of a run's cases.
    fingerprint: tuple[str, ...] = ()


class _Rating(Row):
    level: int = Field(ge=1, le=5)


class _Rubric(Row):
    ability: Ability
    score: Annotated[float, Field(ge=1, le=5)] | None
    reason: str = "it was not rated"
    ratings: dict[Dimension, _Rating] = {}
    judge: str = ""
    derived: bool = False

    @model_validator(mode="after")
    def _has_its_ratings(self) -> Self:
        if self.score is not None and "accuracy" not in self.ratings:
            raise ValueError("a score needs its ratings")
        return self


class _Case(Row):
    id: str
    superclue: _Rubric | None = None
    superclue_without_documents: _Rubric | None = None


class _Grades(Row):
    judge: Json
    cases: list[_Case]


def _from_file(path: Path, source: str) -> Entry | None:
    """None for an exported run."""
    record = next(read_records(path))
    if record.fields.get("format") == "edgectx run":
        return None
    grades = record.read(_Grades, "Give a run, or what `edgectx score --format cases --json` printed.")
    rated = [
        Rated(case.id, aided.ability, aided.model_dump(), alone.model_dump() if alone else None)
        for case in grades.cases
        for aided, alone in [(case.superclue, case.superclue_without_documents)]
        if aided
    ]
    return Entry(path.stem, source, grades.judge, {None: rated} if rated else {})


def _rubric(answer: Json) -> Json:
    unrated = {"score": None, "reason": answer["unscored"] or "it was not rated"}
    return dict(answer["detail"].get("superclue") or unrated)


def _at_length(row: LengthResult, abilities: dict[str, str]) -> list[Rated]:
    """A question that this length never got to stays in the count."""
    answers = {each["id"]: each for exam in row.exams.values() for each in exam.get("each", ())}
    unasked: Json = {"detail": {}, "unscored": "it was not asked at this length", "control": None}
    if not answers.keys() & abilities.keys():
        return []
    return [
        Rated(id_, ability, _rubric(each), each["control"] and _rubric(each["control"]))
        for id_, ability in abilities.items()
        for each in [answers.get(id_, unasked)]
    ]


def _case_exams(prompts: Json) -> list[Json]:
    return [exam for exam in prompts.get("exams", {}).values() if "cases_sha256" in exam]


def from_result(result: Result) -> Entry:
    asked = (each for row in result.lengths for exam in row.exams.values() for each in exam.get("each", ()))
    abilities = {each["id"]: each["key"]["ability"] for each in asked if each["key"].get("ability")}
    exams = _case_exams(result.prompts)
    return Entry(
        result.model["name"],
        str(result.run_id),
        exams[0]["judge"] if exams else {},
        {row.context: rated for row in result.lengths if (rated := _at_length(row, abilities))},
        tuple(exam["cases_sha256"] for exam in exams),
    )


def load_entries(sources: Sequence[str]) -> list[Entry]:
    """With none named, every stored run that has ratings, newest first."""
    if not sources:
        runs = []
        with open_store() as store:
            for run_id in store.summaries():
                with suppress(DamagedRowError):
                    runs.append(store.find(run_id))
        stored = (from_result(load_result(run.run_id)) for run in runs if run and _case_exams(run.prompts))
        return [entry for entry in stored if entry.rated]
    entries = [
        (_from_file(path, source) if (path := user_path(source)).is_file() else None)
        or from_result(load_result(source))
        for source in sources
    ]
    return list({entry.source: entry for entry in entries}.values())
