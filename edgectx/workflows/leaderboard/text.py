"""A leaderboard's tables and remarks, which the terminal and the page share."""

from edgectx.checks.rag.grading.superclue import ABILITIES
from edgectx.checks.rag.report.superclue import superclue_notes, superclue_row
from edgectx.core.sample_data import Json
from edgectx.util.cells import cell, printable, table

WORDS = ("entry", "source", "quadrant", "between", "dimension")


def _ranked(board: Json, name: str) -> list[tuple[dict[str, str], Json]]:
    entries = {entry["source"]: entry for entry in board["entries"]}
    return [
        ({"rank": str(place["rank"]), "entry": entry["name"]}, entry)
        for place in board["rankings"][name]
        for entry in [entries[place["source"]]]
    ]


def _contribution(board: Json, entry: Json) -> dict[str, str]:
    gain = entry["contribution"]
    return {
        "contribution": f"{gain['value']:.2f}",
        "on accuracy alone": f"{gain['accuracy_alone']:.2f}",
        "pairs": str(gain["pairs"]),
        "omitted": str(gain["omitted"]),
        "quadrant": board["quadrants"]["entries"][entry["source"]],
    }


def tables(board: Json) -> dict[str, list[dict[str, str]]]:
    names = [entry["name"] for entry in board["entries"]]

    def source(entry: Json) -> dict[str, str]:
        """It is long, so it comes last; and is repeated only where names don't tell the entries apart."""
        return {"source": entry["source"]} if len(set(names)) < len(names) else {}

    found = {
        "Total": [
            row | superclue_row(entry) | {"source": entry["source"]} for row, entry in _ranked(board, "total")
        ],
        "Document contribution": [
            row | _contribution(board, entry) | source(entry) for row, entry in _ranked(board, "contribution")
        ],
    }
    for name in ABILITIES if len(names) > 1 else ():
        found[name.capitalize()] = [
            row | {"score": superclue_row(entry)[name]} | source(entry) for row, entry in _ranked(board, name)
        ]
    found["Correlation between abilities"] = [
        {
            "between": " and ".join(each["between"]),
            "Pearson's r": f"{each['r']:.2f}",
            "entries": str(each["entries"]),
        }
        for each in board["correlations"]
        if each["r"] is not None
    ]
    found["The judge against your ratings"] = [
        {"dimension": name, "ratings": str(each["ratings"]), "the same": f"{each['exact']:.0%}"}
        | {"weighted kappa": cell(each["weighted_kappa"], "{:.2f}".format)}
        for name, each in (board["agreement"] or {}).get("dimensions", {}).items()
    ]
    return {title: rows for title, rows in found.items() if rows}


def plotted(board: Json) -> dict[tuple[float, float], list[int]]:
    """The ranks in total, by (total, contribution)."""
    points: dict[tuple[float, float], list[int]] = {}
    for row, entry in _ranked(board, "total"):
        if (gain := entry["contribution"]["value"]) is not None:
            points.setdefault((entry["total"], gain), []).append(int(row["rank"]))
    return points


def headline(board: Json) -> str:
    length = f" at {board['context']} tokens" if board["context"] else ""
    return f"SuperCLUE-RAG{length}, judged by {board['judge'].get('name')}"


def notes(board: Json) -> list[str]:
    lines = superclue_notes(board["entries"])
    if all(each["r"] is None for each in board["correlations"]):
        lines.append(f"No correlation between abilities: {board['correlations'][0]['reason']}.")
    if unrated := (board["agreement"] or {}).get("not_rated_by_judge"):
        lines.append(f"The judge has no rating to set against {unrated} of yours.")
    return lines + [f"{source} is left out: {reason}." for source, reason in board["left_out"].items()]


def render_leaderboard(board: Json) -> str:
    blocks = [f"{title}\n{table(rows, WORDS)}" for title, rows in tables(board).items()]
    return printable("\n\n".join([headline(board), *blocks, "\n".join(notes(board))]))
