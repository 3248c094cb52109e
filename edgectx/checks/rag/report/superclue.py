"""A run's SuperCLUE-RAG ratings, and their sums as a table's row."""

from collections.abc import Sequence

from edgectx.checks.rag.grading.superclue import ABILITIES, NOT_APPLICABLE
from edgectx.checks.rag.grading.superclue_totals import FORMULA, Rated
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.util.cells import cell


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


def rated_by_length(result: Result) -> dict[int | None, list[Rated]]:
    asked = (each for row in result.lengths for entry in row.exams.values() for each in entry.get("each", ()))
    abilities = {each["id"]: each["key"]["ability"] for each in asked if each["key"].get("ability")}
    return {row.context: rated for row in result.lengths if (rated := _at_length(row, abilities))}


def superclue_row(summary: Json) -> dict[str, str]:
    gain = summary["contribution"]
    return {
        "total": cell(summary["total"], lambda total: f"{total:.1f}" + " (partial)" * summary["partial"]),
        "contribution": cell(gain["value"], "{:.2f}".format),
        **{
            name: cell(found["score"], "{:.1f}".format) + (f" ({found['scored']})" if found["scored"] else "")
            for name, found in summary["abilities"].items()
        },
        "unscored": str(summary["unscored"]),
    }


def superclue_notes(summaries: Sequence[Json]) -> list[str]:
    notes = [
        "Scores are 20 times the mean rating, so from 20 to 100; in brackets, how many answers were rated."
    ]
    if absent := [name for name in ABILITIES if any(name in each["absent"] for each in summaries)]:
        why = f" Timeliness is {NOT_APPLICABLE.reason.replace('timeliness', 'it')}." * (
            "timeliness" in absent
        )
        notes.append(f"A partial total lacks {', '.join(absent)}.{why}")
    if any(each["contribution"]["pairs"] for each in summaries):
        notes.append(f"Contribution is the {FORMULA}. A model that does well unaided gains little.")
    else:
        notes.append(f"No contribution: {summaries[0]['contribution']['reason']}.")
    if any(each["unscored"] for each in summaries):
        notes.append("Unscored answers are outside the means.")
    if any(each["derived"] for each in summaries):
        notes.append(
            "Ratings are derived from the checks, without organisation. An endpoint follows the rubric."
        )
    return notes
