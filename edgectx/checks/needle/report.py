"""The needles in a report."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from edgectx.core.blocks import Depth, Details, Grid, Section, Table
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json

_DEPTH_BANDS = 10
# A needle counts as found from half of its name on.
_FOUND = 0.5


def decisions(result: Result) -> Iterator[str]:
    for row in result.lengths:
        if row.needles and ("needle" in row.marginal or row.needles["rounds"] > 1):
            low, high = row.needles["interval"]
            yield (
                f"{row.context}: {len(row.needles['each'])} needles gave {row.needles['ratio']:.1%} of the "
                f"control (95% interval {low:.0%} to {high:.0%}); the observed ratio decides."
            )


def _in_band(needles: list[Json], band: int) -> float | None:
    scores = [n["score"] for n in needles if min(int(n["depth"] * _DEPTH_BANDS), _DEPTH_BANDS - 1) == band]
    return fmean(scores) if scores else None


def _listed(needles: list[Json]) -> Table:
    rows = [
        {"name": n["name"], "depth": f"{n['depth']:.0%}", "score": f"{n['score']:.2f}"}
        | {"control": f"{n['control']:.2f}"}
        | ({"answer": n["answer"]} if "answer" in n else {})
        for n in needles
    ]
    return Table(rows, ("name",), ("answer",))


def sections(result: Result) -> Iterator[Section]:
    if not (asked := {row.context: row.needles["each"] for row in result.lengths if row.needles}):
        return
    bands = {
        f"{band * 100 // _DEPTH_BANDS}–{(band + 1) * 100 // _DEPTH_BANDS}%": [
            _in_band(each, band) for each in asked.values()
        ]
        for band in range(_DEPTH_BANDS)
    }
    note = (
        "The share of each name's tokens that the model gives back. "
        "Depth 0 is the start of the prompt. A dash is a depth with no needle."
    )
    grid = Grid("depth", list(map(str, asked)), bands, "Needles by depth and length", note)
    each = [
        Details(f"{length}: its {len(needles)} needles", [_listed(needles)])
        for length, needles in asked.items()
    ]
    yield Section("Needles", [grid, *each], Depth.PAGE)


def flips(one: LengthResult, other: LengthResult) -> Iterator[tuple[str, Any, Any]]:
    later = {needle["name"]: needle for needle in (other.needles or {}).get("each", ())}
    for then in (one.needles or {}).get("each", ()):
        if (now := later.get(then["name"])) and (then["score"] >= _FOUND) != (now["score"] >= _FOUND):
            question = f"needle {then['name']} at depth {then['depth']:.0%}"
            yield question, then.get("answer", then["score"]), now.get("answer", now["score"])
