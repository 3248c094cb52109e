"""Scores by length, and by depth or task: what a heatmap shows, in a terminal or on a page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from edgectx.core.results import Result

_DEPTH_BANDS = 10


@dataclass(frozen=True)
class Grid:
    title: str
    corner: str
    columns: list[str]
    # Scores from 0 to 1. None was not measured.
    rows: dict[str, list[float | None]]
    note: str


def _mean(scores: Iterable[float | None]) -> float | None:
    known = list(scores)
    # An answer with no score earns nothing, as in every mean.
    return fmean(score or 0.0 for score in known) if any(score is not None for score in known) else None


def needle_grid(result: Result) -> Grid | None:
    rows = [(row.context, row.needles["each"]) for row in result.lengths if row.needles]
    bands = {
        f"{band * 100 // _DEPTH_BANDS}–{(band + 1) * 100 // _DEPTH_BANDS}%": [
            _mean(n["score"] for n in each if min(int(n["depth"] * _DEPTH_BANDS), _DEPTH_BANDS - 1) == band)
            for _, each in rows
        ]
        for band in range(_DEPTH_BANDS)
    }
    note = (
        "The share of each name's tokens that the model gives back. "
        "Depth 0 is the start of the prompt. A dash is a depth with no needle."
    )
    title = "Needles by depth and length"
    return Grid(title, "depth", [str(length) for length, _ in rows], bands, note) if rows else None


def _depth_grid(result: Result, name: str, depths: list[float]) -> Grid | None:
    rows = [row for row in result.lengths if row.exams.get(name, {}).get("each")]
    cells = {
        f"{depth:g}%": [
            _mean(each["score"] for each in row.exams[name]["each"] if each["key"].get("depth") == depth)
            for row in rows
        ]
        for depth in depths
    }
    note = "Strict scores. Depth 0 is the start of the prompt."
    title = f"{name} by depth and length"
    return Grid(title, "depth", [str(row.context) for row in rows], cells, note) if rows else None


def _suite_grid(result: Result, suite: str) -> Grid | None:
    rows = [row for row in result.lengths if row.exams.get(suite, {}).get("asked")]
    if not rows:
        return None
    first = rows[0].exams
    cells = {
        name: [first[name]["control"], *(row.exams[name]["score"] for row in rows)]
        for name in (*first[suite]["parts"], suite)
    }
    cells["mean"] = cells.pop(suite)
    note = "Strict scores. A task with dashes is unmeasured, and is left out of the mean."
    if shown := set(first[suite]["parts"]) - set(result.prompts["exams"][suite]["decided_by"]):
        note += f" So are those with answers in free text: {', '.join(sorted(shown))}."
    return Grid(
        f"{suite} by task and length", "task", ["control", *(str(r.context) for r in rows)], cells, note
    )


def exam_grids(result: Result) -> Iterator[Grid]:
    for name, exam in result.prompts.get("exams", {}).items():
        if "decided_by" in exam:
            grid = _suite_grid(result, name)
        else:
            grid = _depth_grid(result, name, exam["depths"]) if exam.get("depths") else None
        if grid:
            yield grid
