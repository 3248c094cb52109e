"""What the questions came to, in a report."""

from collections import Counter
from collections.abc import Callable, Iterator

from edgectx.core.blocks import Chart, Line, Table
from edgectx.core.results import Result
from edgectx.core.sample_data import Json

_FLAGS = {
    "cut_off_in_thinking": "was cut off while the model was still thinking; --answer-tokens gives more room",
    "echoed": "began with an echo of the prompt, which was not scored",
    "past_its_turn": "went on past the end of its turn; check the model's end-of-turn token and template",
    "looped": "repeated itself in a loop",
}


# An answer counts as right from half marks.
_RIGHT = 0.5
Owns = Callable[[str], bool]


def _scored(result: Result, owns: Owns) -> list[str]:
    return list(dict.fromkeys(n for row in result.lengths for n in row.scores if n in row.exams and owns(n)))


def score_table(result: Result, owns: Owns) -> list[Table]:
    """Each group at each length, with its interval and the line that it was held against."""

    def share(value: float | None) -> str:
        return "-" if value is None else f"{value:.0%}"

    rows = [
        {
            "check": name,
            "context": str(row.context),
            "asked": f"{entry['asked']}"
            + (f" of {entry['planned']}" if entry["asked"] < entry["planned"] else ""),
            "unscored": str(entry["unscored"]),
            "score": share(entry["score"]),
            "95% interval": " to ".join(map(share, entry["interval"])) if entry["interval"] else "-",
            "control": share(entry["control"]),
            "needed": share(entry["line"]),
        }
        for name in _scored(result, owns)
        for row in result.lengths
        if (entry := row.exams.get(name)) and entry["asked"]
    ]
    return [Table(rows, ("check",))] if rows else []


def notes(result: Result, owns: Owns) -> Iterator[str]:
    for row in result.lengths:
        for name, entry in (item for item in row.exams.items() if owns(item[0])):
            where, each = f"{row.context}, {name}", entry["each"]
            if result.settings["budget"] and name in row.scores and 0 < entry["asked"] < entry["planned"]:
                left_out = entry["planned"] - entry["asked"]
                yield f"{where}: the budget left out {left_out} of {entry['planned']} questions."
            for reason, count in Counter(filter(None, (q["unscored"] for q in each))).most_common(3):
                yield f"{where}: {count} of {len(each)} unscored: {reason}."
            for flag, words in _FLAGS.items():
                if count := sum(bool(question["detail"].get(flag)) for question in each):
                    yield f"{where}: in {count} of {len(each)}, the answer {words}."
            for remark, count in Counter(filter(None, (q["key"].get("remark") for q in each))).items():
                yield f"{where}: in {count} of {len(each)}, {remark}."


def charts(result: Result, owns: Owns) -> Iterator[Chart]:
    for name in _scored(result, owns):
        rows = [row for row in result.lengths if row.scores.get(name) is not None]
        scores, needed = (
            [(row.context, value) for row in rows if (value := row.exams[name][key]) is not None]
            for key in ("score", "line")
        )
        failures = [row.context for row in rows if name in row.failed]
        yield Chart(
            f"{name}, score", [Line("score", scores, failures), Line("needed", needed, reference=True)]
        )


def _right(question: Json) -> bool | None:
    return None if question["score"] is None else bool(question["score"] >= _RIGHT)


def flips(one: dict[str, Json], other: dict[str, Json]) -> Iterator[tuple[str, str, str]]:
    for name in (name for name in one if name in other):
        later = {each["id"]: each for each in other[name]["each"]}
        for then in one[name]["each"]:
            if (now := later.get(then["id"])) and _right(then) != _right(now):
                a, b = (each["answer"] or f"({each['unscored'] or 'nothing'})" for each in (then, now))
                question = " ".join(then["key"].get("question", "").split())
                yield f"{name} {then['id']}" + f": {question}" * bool(question), a, b
