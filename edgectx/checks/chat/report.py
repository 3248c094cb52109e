"""What a report says of a conversation."""

from collections.abc import Iterator

from edgectx.core.blocks import Block, Chart, Depth, Details, Line, Section, Table, Text
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.metrics.turn_ttft import TURN_TTFT
from edgectx.util.cells import cell, rate
from edgectx.util.units import counted, format_time

_TITLE = "Conversation"


def remarks(row: LengthResult) -> Iterator[str]:
    if chat := row.get("chat"):
        fit, slowest = chat["turns_that_fit"], chat["worst_ttft_s"]
        turns = f"about {counted(fit, 'turn')}" if fit else counted(chat["turns"], "turn")
        yield turns + ("" if slowest is None else f" with a TTFT of up to {format_time(slowest)}")


def _held(result: Result) -> list[tuple[LengthResult, Json]]:
    """The conversations that were held, and not read off a longer one."""
    return [(row, chat) for row in result.lengths if (chat := row.get("chat")) and "each" in chat]


def _findings(row: LengthResult, chat: Json) -> Iterator[str]:
    if why := chat["reread_because"]:
        yield f"{row.context}: turns read their history again, because {why}."
    if overflow := chat.get("overflow"):
        yield f"{row.context}: past the window, {overflow['detail']}."


def _summary(held: list[tuple[LengthResult, Json]]) -> Table:
    rows = [
        {
            "conversation at": str(row.context),
            "turns": str(chat["turns"]),
            "first TTFT": format_time(chat["first_ttft_s"]),
            "slowest later": cell(chat["worst_ttft_s"], format_time),
            "read cold": cell(chat.get("cold", {}).get("ttft_s"), format_time),
            "tokens reread": cell(chat["reread_tokens"]),
            "drift from cold": cell(chat.get("cold", {}).get("drift"), "{:.2f} nats".format),
        }
        for row, chat in held
    ]
    return Table(rows, notes=[finding for each in held for finding in _findings(*each)])


def _turns(row: LengthResult, chat: Json) -> Iterator[Block]:
    facts = {fact["turn"]: fact for fact in chat.get("facts", ())}
    rows = [
        {
            f"turn at {row.context}": str(turn["turn"]),
            "tokens": str(turn["prompt_tokens"]),
            "TTFT": format_time(turn["ttft_s"]),
            "tok/s": rate(turn["decode_tps"]),
            "reused": cell(turn["reused_tokens"]),
            "reread": cell(turn["reread_tokens"]),
        }
        | ({"asked for": "", "answer": ""} if facts else {})
        | (
            {"asked for": f"{fact['name']}, from the {fact['where']}", "answer": fact["answer"].strip()}
            if (fact := facts.get(turn["turn"]))
            else {}
        )
        for turn in chat["each"]
    ]
    yield Table(rows, prose=("asked for", "answer"))
    if chat["reread_tokens"] is None:
        yield Text("This server does not say how many tokens it reuses. Only the times show it.", note=True)


def sections(result: Result) -> Iterator[Section]:
    if held := _held(result):
        yield Section(_TITLE, [_summary(held)])
        row, chat = _shown(result, held)
        yield Section(_TITLE, [Details(f"Each turn at {row.context}", list(_turns(row, chat)))], Depth.PAGE)


def _shown(result: Result, held: list[tuple[LengthResult, Json]]) -> tuple[LengthResult, Json]:
    """The conversation that shows what limits the context, or else the longest."""
    fails_at = result.verdict.fails_at or 0
    return next((each for each in held if fails_at and each[0].context >= fails_at), held[-1])


def charts(result: Result) -> Iterator[Chart]:
    if not (held := _held(result)):
        return
    row, chat = _shown(result, held)
    limit_s = result.verdict.limits.get(TURN_TTFT.name)
    later = [(turn["turn"], turn["ttft_s"]) for turn in chat["each"] if not turn["first"]]
    first = [(turn["turn"], turn["ttft_s"]) for turn in chat["each"][:1]]
    failures = [number for number, ttft_s in later if limit_s and ttft_s > limit_s]
    lines = [Line("later turns", later, failures, limit_s), Line("first turn", first)]
    yield Chart(f"TTFT by turn at {row.context} tokens, s", lines, "turn", section=_TITLE)
