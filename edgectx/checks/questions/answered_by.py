"""Says in a result who answered its questions, where --answer-on was given."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from edgectx.checks.questions.delegation import BOARD
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json


def machine_of(entries: Iterable[Json]) -> str | None:
    """The machine other than the board whose answers count in these entries of a row."""
    named = (entry["answered_by"]["machine"] for entry in entries if "answered_by" in entry)
    return next((name for name in named if name != BOARD), None)


def _sentences(by: Json, what: str) -> Iterator[str]:
    if by["answers"]:
        yield (
            f"{by['machine']} answered {by['answers'] + by['repeated']} {what}, "
            f"and the board repeated {by['repeated']} of them and agreed"
        )
    elif by["why_the_board"]:
        yield f"the board answered the {what} itself, since {by['why_the_board']}"
    elif by["to_repeat"]:
        yield f"the answers to the {what} do not count until the board has repeated {by['to_repeat']} more"
    elif by["repeated"]:
        yield f"the board answered the {what} itself, since its repeats came to all of them"
    for reason, count in () if by["why_the_board"] else by["left_to_the_board"].items():
        yield f"{count} of the {what} were left to the board, since {reason}"


def notes(rows: Sequence[LengthResult], names: Iterable[str]) -> Iterator[str]:
    for name in names:
        entries = {row.context: entry for row in rows if "answered_by" in (entry := row.exams.get(name, {}))}
        lengths = defaultdict(list)
        for length, entry in entries.items():
            for sentence in _sentences(entry["answered_by"], "questions") if entry["asked"] else ():
                lengths[sentence].append(str(length))
        yield from (f"{name} at {', '.join(at)}: {sentence}." for sentence, at in lengths.items())
        controls = next((entry.get("controls_answered_by") for entry in entries.values()), None)
        if controls and not controls["why_the_board"]:
            yield from (f"{name}: {sentence}." for sentence in _sentences(controls, "controls"))
