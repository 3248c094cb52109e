"""What differs between two runs."""

from collections.abc import Iterator
from typing import Any

from edgectx.core.results import LengthResult, Result
from edgectx.core.samples import Json, model_hashes
from edgectx.util.cells import printable, rate, table
from edgectx.util.units import MIB

_FIGURES = ("status", "ttft_s", "decode_tps", "kv_bytes", "peak_memory_bytes", "perplexity")
# A needle counts as found from half of its name on, and an answer as right from half marks.
_FOUND = 0.5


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
    return dict(flat(parts | result.settings))


def _figures(row: LengthResult | None) -> Json:
    return {name: getattr(row, name) for name in _FIGURES} | row.scores if row else {}


def _right(question: Json) -> bool | None:
    return None if question["score"] is None else bool(question["score"] >= _FOUND)


def _flips(one: LengthResult, other: LengthResult) -> Iterator[Json]:
    where = {"context": one.context, "prompt": one.prompt}
    scores = [{n["name"]: n for n in (row.needles or {}).get("each", ())} for row in (one, other)]
    for name in (name for name in scores[0] if name in scores[1]):
        a, b = (each[name]["score"] for each in scores)
        if (a >= _FOUND) != (b >= _FOUND):
            yield where | {
                "question": f"needle {name} at depth {scores[0][name]['depth']:.0%}",
                "a": scores[0][name].get("answer", a),
                "b": scores[1][name].get("answer", b),
            }
    for name in (name for name in one.exams if name in other.exams):
        later = {each["id"]: each for each in other.exams[name]["each"]}
        for then, now in (
            (each, later[each["id"]]) for each in one.exams[name]["each"] if each["id"] in later
        ):
            if _right(then) != _right(now):
                a, b = (each["answer"] or f"({each['unscored'] or 'nothing'})" for each in (then, now))
                yield where | {"question": f"{name} {then['id']}", "a": a, "b": b}
    if None not in (one.answer, other.answer) and one.answer != other.answer:
        yield where | {"question": "the answer", "a": one.answer, "b": other.answer}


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
            }
            for key in sorted(rows_a | rows_b)
        ],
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


def _shown(name: str, value: Any) -> str:
    if value is None:
        return "-"
    if name.endswith("_bytes"):
        return f"{value / MIB:.1f}"
    if name == "decode_tps":
        return rate(value)
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _moved(length: Json, name: str) -> str:
    a, b = (_shown(name, length[side].get(name)) for side in "ab")
    return a if a == b else f"{a} -> {b}"


def render_comparison(comparison: Json) -> str:
    titles = {"status": "result", "ttft_s": "TTFT s", "decode_tps": "tok/s", "kv_bytes": "KV MiB"}
    titles |= {"peak_memory_bytes": "peak MiB", "perplexity": "perplexity", "needle": "needle"}
    scored = (name for length in comparison["lengths"] for side in "ab" for name in length[side])
    titles |= {name: name for name in scored if name not in _FIGURES}
    runs = [
        f"{side.upper()}: run {run['run_id']} ({run['status']}): context {run['max_context'] or 'none'}"
        + (f", limited by {', '.join(run['limited_by'])}" if run["limited_by"] else "")
        for side, run in ((side, comparison[side]) for side in "ab")
    ]
    changes = [f"  {each['name']}: {each['a']} -> {each['b']}" for each in comparison["changes"]]
    rows = [
        {"context": str(length["prompt"] or length["context"])}
        | {title: _moved(length, name) for name, title in titles.items()}
        for length in comparison["lengths"]
    ]
    flips = [
        f"  {flip['prompt'] or flip['context']}, {flip['question']}\n"
        f"    A: {_shown('', flip['a'])}\n    B: {_shown('', flip['b'])}"
        for flip in comparison["flipped"]
    ]
    disturbed = [
        f"Disturbed in {each['run'].upper()} at {each['prompt'] or each['context']}: {each['disturbance']}."
        for each in comparison["disturbed"]
    ]
    parts = [
        "\n".join(runs),
        "\n".join(["Changed, from A to B:", *changes]) if changes else "The set-up is the same.",
        "\n".join([table(rows), *disturbed]),
        "\n".join(["Flipped:", *flips]) if flips else "No question flipped.",
    ]
    return printable("\n\n".join(parts))
