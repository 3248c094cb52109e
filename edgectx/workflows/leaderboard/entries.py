"""What a leaderboard ranks: runs, and the JSON of `score --format cases`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from edgectx.checks.questions.task import CASE_GROUPS
from edgectx.checks.rag.grading.judge import Ability, Dimension
from edgectx.checks.rag.grading.superclue_totals import Rated
from edgectx.checks.rag.report.superclue import rated_by_length
from edgectx.core.results import Result
from edgectx.core.sample_data import Json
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


def _case_exams(prompts: Json) -> list[Json]:
    return [exam for exam in prompts.get("exams", {}).values() if "cases_sha256" in exam]


def from_result(result: Result) -> Entry:
    exams = _case_exams(result.prompts)
    # A gate that stopped early has ratings only for the cases that came first.
    partial = {row.context for row in result.lengths if set(row.partial_scores) & set(CASE_GROUPS)}
    return Entry(
        result.model["name"],
        str(result.run_id),
        exams[0]["judge"] if exams else {},
        {length: rated for length, rated in rated_by_length(result).items() if length not in partial},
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
