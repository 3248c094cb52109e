"""The scores of prediction files, as tables for a terminal."""

from collections import Counter

from edgectx.core.sample_data import Json
from edgectx.util.cells import printable, table
from edgectx.workflows.offline.scores import length_order

_FLAGS = {
    "empty": "empty",
    "echoed": "scored without their echo of the prompt",
    "cut_off_in_thinking": "cut off while thinking",
    "past_its_turn": "went on past a turn marker",
    "looped": "looped",
}


def _score(summary: Json) -> str:
    return "-" if summary["score"] is None else f"{summary['score']:.2f}"


def _interval(summary: Json) -> str:
    return "{:.1f} to {:.1f}".format(*summary["interval"]) if summary["interval"] else "-"


def _cells(summary: Json) -> dict[str, str]:
    counts = {name: str(summary[name]) for name in ("scored", "unscored")}
    return {"score": _score(summary), "95% interval": _interval(summary), **counts}


def _data_sets(data_sets: list[Json]) -> str:
    lengths = sorted(
        dict.fromkeys(row["length"] for data_set in data_sets for row in data_set["by_length"]),
        key=length_order,
    )
    rows = []
    for data_set in data_sets:
        row = {"data set": data_set["dataset"], "metric": data_set["metric"] or "-", **_cells(data_set)}
        if len(data_sets) > 1 < len(lengths):
            row |= {str(length): "-" for length in lengths}
            row |= {str(cell["length"]): _score(cell) for cell in data_set["by_length"]}
        rows.append(row)
    return table(rows, left=("data set", "metric"))


def _grid(data_set: Json) -> str | None:
    """Only where the depths were chosen as a grid."""
    cells = {(cell["depth"], cell["length"]): cell for cell in data_set["by_depth"]}
    depths, lengths = Counter(depth for depth, _ in cells), sorted({length for _, length in cells})
    if len(depths) < 2 or set(depths.values()) != {len(lengths)}:
        return None
    rows = [
        {"depth": f"{depth:g}"} | {str(n): _score(cells[depth, n]) for n in lengths}
        for depth in sorted(depths)
    ]
    return table(rows)


def _effective(found: Json) -> str:
    length = f"at least {found['length']}" if found["at_least"] else found["length"] or "none of these"
    rule = (
        f"{found['threshold']:g} or more, from the control"
        if found["relative"]
        else f"above {found['threshold']:g}"
    )
    means = (
        "Mean over lengths {plain:.2f}; weighted to the long {increasing:.2f}, to the short {decreasing:.2f}."
    )
    return f"{means.format(**found['averages'])}\nEffective length: {length} (scores {rule})."


def render_scores(scores: Json) -> str:
    data_sets = scores["datasets"]
    blocks: list[str | None] = [_data_sets(data_sets)]
    if scores["by_length"]:
        blocks.append(table([{"length": str(row["length"]), **_cells(row)} for row in scores["by_length"]]))
    if len(data_sets) == 1:
        parts = data_sets[0]["parts"].items()
        blocks += [
            _grid(data_sets[0]),
            ", ".join(f"{part} {_score({'score': score})}" for part, score in parts),
        ]
    lines = [f"{count} unscored: {reason}." for reason, count in scores["unscored_reasons"].items()]
    lines += [f"{scores[flag]} {words}." for flag, words in _FLAGS.items() if scores[flag]]
    lines += scores["notes"]
    if scores["effective"]:
        lines.append(_effective(scores["effective"]))
    elif "effective" in scores["unmeasured"]:
        lines.append(f"No effective length: {scores['unmeasured']['effective']}.")
    if scores["score"] is None:
        lines.append(f"No overall score ({scores['mode']} mode): {scores['unmeasured']['score']}.")
    else:
        lines.append(f"Score: {_score(scores)} ({_interval(scores)}), {scores['mode']} mode.")
    return printable("\n\n".join(filter(None, [*blocks, "\n".join(lines)])))
