"""Ranks entries on SuperCLUE-RAG. Only those that met the same questions and the same judge are compared."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

from edgectx.checks.rag.grading.superclue import ABILITIES
from edgectx.checks.rag.grading.superclue_totals import correlations, summarise
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.workflows.leaderboard.entries import Entry
from edgectx.workflows.leaderboard.ratings import compare_ratings


def _questions(entry: Entry) -> set[tuple[str, str]]:
    """A run never asks those on timeliness, and a file may list them as not applicable."""
    rated = (each for at_length in entry.rated.values() for each in at_length)
    return {
        (each.id, each.ability)
        for each in rated
        if each.ability != "timeliness" or each.with_documents["score"]
    }


def _unlike(entry: Entry, other: Entry) -> str | None:
    if entry.judge != other.judge:
        return f"its judge ({entry.judge.get('name')}) or that judge's version is another"
    both_runs = entry.fingerprint and other.fingerprint
    if _questions(entry) != _questions(other) or (both_runs and entry.fingerprint != other.fingerprint):
        return f"it was asked other questions ({len(_questions(entry))}, against {len(_questions(other))})"
    return None


def _usual_length(entries: Sequence[Entry]) -> int | None:
    """The longest of those that most runs have."""
    counts = Counter(length for entry in entries for length in entry.rated if length)
    return max(counts, key=lambda length: (counts[length], length), default=None)


def _ranking(rows: Sequence[Json], value: Callable[[Json], float | None]) -> list[Json]:
    """Equal scores share a rank."""
    scores = [(round(score, 9), row) for row in rows if (score := value(row)) is not None]
    return [
        {"rank": 1 + sum(other > score for other, _ in scores), "source": row["source"], "score": score}
        for score, row in sorted(scores, key=lambda pair: -pair[0])
    ]


def _side(value: float, mean: float) -> str:
    return "high" if value >= mean - 1e-9 else "low"


def _quadrants(rows: Sequence[Json]) -> Json | None:
    """Divided at the means. One that lies on a line counts as high."""
    placed = {
        row["source"]: (row["total"], y) for row in rows if (y := row["contribution"]["value"]) is not None
    }
    if not placed:
        return None
    total, gain = (fmean(column) for column in zip(*placed.values(), strict=True))
    sides = {
        source: f"{_side(x, total)} total, {_side(y, gain)} contribution" for source, (x, y) in placed.items()
    }
    return {"mean_total": total, "mean_contribution": gain, "entries": sides}


def _row(entry: Entry, length: int | None) -> Json | str:
    """Or why it has none."""
    at = None if None in entry.rated else length
    if at not in entry.rated:
        return f"it was rated at {', '.join(map(str, entry.rated))}, and not at {length}"
    summary = summarise(entry.rated[at])
    if summary["total"] is None:
        return f"none of its answers has a score: {entry.rated[at][0].with_documents['reason']}"
    cases = list(map(asdict, entry.rated[at]))
    return {"name": entry.name, "source": entry.source, "context": at, **summary, "cases": cases}


def leaderboard(entries: Sequence[Entry], length: int | None = None, ratings: Path | None = None) -> Json:
    if not (rated := [entry for entry in entries if entry.rated]):
        raise InputError(
            "there are no SuperCLUE-RAG ratings to rank.",
            "Give cases an `ability`, and run them with --cases FILE --without-documents.",
        )
    standard = max(rated, key=lambda entry: sum(not _unlike(entry, other) for other in rated))
    length = length or _usual_length([entry for entry in rated if not _unlike(entry, standard)])
    found = {
        entry.source: _unlike(entry, standard) or _row(entry, length) if entry.rated else "it has no ratings"
        for entry in entries
    }
    rows = sorted((row for row in found.values() if isinstance(row, dict)), key=lambda row: -row["total"])
    if not rows:
        raise InputError(
            f"nothing can be ranked. {standard.source}: {found[standard.source]}.",
            "Name other runs, or another --length.",
        )
    by_ability = [{name: row["abilities"][name]["score"] for name in ABILITIES} for row in rows]
    return {
        "context": length,
        "judge": standard.judge,
        "entries": rows,
        "rankings": {
            "total": _ranking(rows, lambda row: row["total"]),
            "contribution": _ranking(rows, lambda row: row["contribution"]["value"]),
        }
        | {name: _ranking(rows, _ability_score(name)) for name in ABILITIES},
        "quadrants": _quadrants(rows),
        "correlations": correlations(by_ability),
        "agreement": compare_ratings(ratings, rows) if ratings else None,
        "left_out": {source: reason for source, reason in found.items() if isinstance(reason, str)},
    }


def _ability_score(name: str) -> Callable[[Json], float | None]:
    return lambda row: row["abilities"][name]["score"]
