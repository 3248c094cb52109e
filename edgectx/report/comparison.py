"""What differs between two runs."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from edgectx.checks.loaded import CHECKS, FIGURES, with_scores
from edgectx.core.results import LengthResult, Result
from edgectx.core.run import model_hashes
from edgectx.core.sample_data import Json
from edgectx.metrics.metric import SCORE
from edgectx.metrics.score import Score
from edgectx.report.rows import is_bound
from edgectx.report.setup_words import change_lines
from edgectx.report.words import named, status_words
from edgectx.search.changes import changes
from edgectx.search.points import TrendPoint
from edgectx.util.cells import cell, printable, table


def flat(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from flat(item, f"{name}.{key}".lstrip("."))
    else:
        yield name, value


def _set_up(result: Result) -> Json:
    board = {name: result.board.get(name) for name in ("name", "identity", "firmware", "hooks_sha256")}
    first, *others = model_hashes(result.model)
    model = {"name": result.model["name"], "sha256": first, "other_files_sha256": others}
    engine = result.runtime | {"server_version": result.effective.get("version")}
    parts = {"model": model, "board": board, "engine": engine, "prompts": result.prompts}
    # `input_changes` has the list of cases in words.
    return {name: value for name, value in flat(parts | result.settings) if not name.endswith(".each")}


def _figures(row: LengthResult | None) -> Json:
    if row is None:
        return {}
    return (
        {"status": row.status}
        | {m.field: row.get(m.field) for m in FIGURES if not isinstance(m, Score)}
        | row.scores
    )


def _cells(row: LengthResult | None) -> dict[str, str]:
    """Where a bare value would mislead: a length or a score that is partly measured, and a bound."""
    if row is None:
        return {}
    bounds = (m for m in FIGURES if m.more_is_worse and is_bound(m, row) and row.get(m.field) is not None)
    cells = {name: f"{cell(row.scores[name], SCORE.cell)} (partial)" for name in row.partial_scores}
    cells |= {m.field: f">{m.unit.cell(row.get(m.field))}" for m in bounds}
    return {"status": status_words(row)} | cells


def _flips(one: LengthResult, other: LengthResult) -> Iterator[Json]:
    flips = [flip for check in CHECKS for flip in check.flips(one, other)]
    if None not in (one.answer, other.answer) and one.answer != other.answer:
        flips.append(("the answer", one.answer, other.answer))
    return (
        {"context": one.context, "prompt": one.prompt, "question": q, "a": a, "b": b} for q, a, b in flips
    )


def compare(a: Result, b: Result) -> Json:
    set_a, set_b = _set_up(a), _set_up(b)
    rows_a, rows_b = ({(row.context, row.prompt or ""): row for row in result.lengths} for result in (a, b))
    verdicts = [
        {
            "run_id": r.run_id,
            "status": r.status,
            "max_context": r.verdict.max_context,
            "limited_by": r.verdict.limited_by,
        }
        for r in (a, b)
    ]
    return {
        "a": verdicts[0],
        "b": verdicts[1],
        "changes": [
            {"name": name, "a": set_a.get(name), "b": set_b.get(name)}
            for name in set_a | set_b
            if set_a.get(name) != set_b.get(name)
        ],
        "lengths": [
            {
                "context": key[0],
                "prompt": key[1] or None,
                "a": _figures(rows_a.get(key)),
                "b": _figures(rows_b.get(key)),
                "shown": {"a": _cells(rows_a.get(key)), "b": _cells(rows_b.get(key))},
            }
            for key in sorted(rows_a | rows_b)
        ],
        "moved": list(map(asdict, changes(TrendPoint.of(a), TrendPoint.of(b)))),
        "disturbed": [
            {"run": side, "context": row.context, "prompt": row.prompt, "disturbance": row.disturbance}
            for side, result in (("a", a), ("b", b))
            for row in result.lengths
            if row.disturbance
        ],
        "flipped": [
            flip for key in sorted(rows_a.keys() & rows_b) for flip in _flips(rows_a[key], rows_b[key])
        ],
    }


def _shown(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) else cell(value)


def _moved(length: Json, name: str, show: Callable[[Any], str]) -> str:
    a, b = (length["shown"][side].get(name) or cell(length[side].get(name), show) for side in "ab")
    return a if a == b else f"{a} -> {b}"


def render_comparison(comparison: Json) -> str:
    names = dict.fromkeys(name for length in comparison["lengths"] for side in "ab" for name in length[side])
    metrics = with_scores([name for name in names if name not in ("status", *(m.field for m in FIGURES))])
    sides = [length[side] for length in comparison["lengths"] for side in "ab"]
    shown = [m for m in metrics if m.column and any(side.get(m.field) is not None for side in sides)]
    runs = [
        f"{side.upper()}: run {run['run_id']} ({run['status']}): context {run['max_context'] or 'none'}"
        + (f", limited by {named(run['limited_by'])}" if run["limited_by"] else "")
        for side, run in ((side, comparison[side]) for side in "ab")
    ]
    moved = [
        f"{'Worse' if each['worse'] else 'Better'} in B: {each['detail']}." for each in comparison["moved"]
    ]
    changed = [f"  {line}" for line in change_lines(comparison["changes"])]
    rows = [
        {"context": str(length["prompt"] or length["context"])}
        | {"result": _moved(length, "status", str)}
        | {str(m.column): _moved(length, m.field, m.unit.cell) for m in shown}
        for length in comparison["lengths"]
    ]
    flips = [
        f"  {flip['prompt'] or flip['context']}, {flip['question']}\n"
        f"    A: {_shown(flip['a'])}\n    B: {_shown(flip['b'])}"
        for flip in comparison["flipped"]
    ]
    disturbed = [
        f"Disturbed in {each['run'].upper()} at {each['prompt'] or each['context']}: {each['disturbance']}."
        for each in comparison["disturbed"]
    ]
    parts = [
        "\n".join(runs),
        "\n".join(["Changed, from A to B:", *changed]) if changed else "The set-up is the same.",
        "\n".join([table(rows), *moved, *disturbed]),
        "\n".join(["Flipped:", *flips]) if flips else "No question flipped.",
    ]
    return printable("\n\n".join(parts))
