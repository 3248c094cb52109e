"""Enters a conversation's figures in a row, and fails the row."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median, median_high

from edgectx.checks.chat import recall
from edgectx.checks.chat.conversation import COLD_TURN, Conversation, Exchange, size
from edgectx.checks.chat.flags import MAX_DRIFT
from edgectx.checks.chat.overflow import overflow
from edgectx.checks.chat.reuse import read_again, why_read_again
from edgectx.checks.drift import drift
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.metrics import decode
from edgectx.metrics.timings import MARGIN
from edgectx.metrics.turn_ttft import MAX_TURN_TTFT, TURN_TTFT

NAME, RECALL_FIELD = "chat", "chat_recall"
# One answer is timed for so short a while that a hiccup could decide.
_LATE_ANSWERS = 3


def _at(turn: Exchange) -> str:
    return f"turn {turn['number']}, at {turn['prompt_tokens']} tokens"


def _each(turns: Sequence[Exchange]) -> list[Json]:
    return [
        {
            "turn": turn["number"],
            "first": turn["opens"],
            "prompt_tokens": turn["counted"] or turn["prompt_tokens"],
        }
        | {"ttft_s": turn["ttft_s"], "decode_tps": turn["decode_tps"], "reused_tokens": turn["reused"]}
        | {"reread_tokens": read_again(before, turn)}
        for before, turn in zip([None, *turns], turns, strict=False)
    ]


def _turns_that_fit(conversation: Conversation, length: int) -> int | None:
    """Of a built conversation, if they were all of its usual size. The questions are much shorter."""
    pairs = pairwise(conversation.turns)
    added = [
        b["prompt_tokens"] - a["prompt_tokens"]
        for a, b in pairs
        if "said" in b and "fact" not in a and "fact" not in b
    ]
    return 1 + int((length - size(conversation.turns[0])) / median_high(added)) if added else None


def judge_timings(conversation: Conversation, row: LengthResult) -> None:
    """By the turns that the row's length holds. The conversation may be that of a longer one."""
    index, limit_s = conversation.index, MAX_TURN_TTFT.of(conversation.index.settings)
    is_own = conversation.length == row.context
    if not (turns := [turn for turn in conversation.turns if is_own or size(turn) <= row.context]):
        return
    each, why = _each(turns), why_read_again(index, turns)
    reread = [turn["reread_tokens"] for turn in each]
    worst_s = max((turn["ttft_s"] for turn in turns if not turn["opens"]), default=None)
    figures: Json = {"turns": len(turns), "tokens": max(map(size, turns)), "first_ttft_s": turns[0]["ttft_s"]}
    figures |= {"worst_ttft_s": worst_s, "reread_tokens": None if None in reread else sum(reread)}
    figures["turns_that_fit"] = _turns_that_fit(conversation, row.context)
    more: Json = {"each": each} if is_own else {"read_off": conversation.length}
    row.enter(NAME, figures | {"reread_because": why} | more)
    if worst_s is None:
        row.unmeasured[TURN_TTFT.field] = "the conversation has no second turn within this length"
    else:
        row.enter(TURN_TTFT.field, worst_s)
        if limit_s and abs(worst_s - limit_s) <= MARGIN.of(index.settings) * limit_s:
            row.marginal.append(TURN_TTFT.name)
    if (slow := conversation.slow) and any(turn is slow.data for turn in turns):
        over = TURN_TTFT.beyond_words(slow.data["ttft_s"], limit_s, f" in {_at(slow.data)},")
        row.fail(TURN_TTFT.name, slow.with_cause(over) + (f"; it rereads its history: {why}" if why else ""))
    rates = [turn["decode_tps"] for turn in turns if turn["decode_tps"]][-_LATE_ANSWERS:]
    least = decode.MIN_DECODE.of(index.settings)
    if is_own and conversation.is_whole and least and rates and median(rates) < least:
        when = " in the conversation's last turns"
        row.fail(decode.METRIC.name, decode.METRIC.beyond_words(median(rates), least, when))


def _judge_facts(conversation: Conversation, row: LengthResult) -> None:
    facts, control = recall.facts_of(conversation.index), recall.scores(recall.control_of(conversation.index))
    if not (scores := recall.scores(conversation)):
        return
    row.enter(RECALL_FIELD, fmean(scores.values()))
    row.controls[NAME] = fmean(control.values())
    row.more[NAME]["facts"] = [
        {"name": "{key} {value}".format(**facts[number]), "where": facts[number]["where"]}
        | {
            "turn": turn["number"],
            "answer": turn["text"],
            "score": scores[number],
            "control": control[number],
        }
        for turn in conversation.turns
        if (number := turn.get("fact")) is not None
    ]
    if reason := recall.forgotten(conversation):
        row.fail(NAME, reason)


def _judge_against_cold(conversation: Conversation, row: LengthResult) -> None:
    warm, cold = conversation.turns[-1], conversation.afterwards(COLD_TURN)
    if cold is None:
        return
    if "refused" in cold:
        row.fail(NAME, f"the same history is refused when it is read cold ({cold['refused']})")
        return
    found = None if "warm" in cold else drift(warm, cold)
    line = found and found.line(MAX_DRIFT.of(conversation.index.settings))
    unknown = cold.get("warm", "the two answers differ, and the server gives no probabilities to say how far")
    row.more[NAME]["cold"] = {
        "ttft_s": cold["ttft_s"],
        "answer": warm["text"],
        "drift": found and found.distance,
    }
    row.more[NAME]["cold"] |= {"line": line, "unmeasured": None if found else unknown}
    settings = conversation.index.settings
    is_all_there_is = settings.checks_named and not recall.facts_of(conversation.index)
    if not found and (is_all_there_is or MAX_DRIFT.name in settings.named):
        row.reasons["error"] = (
            f"chat was asked for, and the last turn can't be held against a cold one: {unknown}"
        )
    if found and line and found.distance > line:
        row.fail(
            NAME,
            f"the cache goes bad: in {_at(warm)}, the answer is {found.distance:.2f} nats from that to the "
            f"same history read cold, over the limit of {line:.2f}",
        )


def judge_conversation(conversation: Conversation, row: LengthResult) -> None:
    judge_timings(conversation, row)
    if turn := conversation.refused:
        row.fail(NAME, f"{_at(turn)}, is refused ({turn['refused']})")
    if turn := conversation.cut_short:
        row.fail(
            NAME, f"the server drops a part of the conversation: in {_at(turn)}, it reads {turn['counted']}"
        )
    if conversation.is_whole and conversation.index.plan.notes[NAME]["whole"]:
        _judge_facts(conversation, row)
        _judge_against_cold(conversation, row)
        row.more[NAME]["overflow"] = overflow(conversation)
        if death := conversation.died_past_the_window:
            row.fail(death.fails_as, f"{death.detail}, {death.data['where']}")
