"""How much of its history the engine reads again in each turn, and why."""

from collections.abc import Sequence
from itertools import pairwise

from edgectx.checks.chat.conversation import Exchange, excess
from edgectx.core.index import SampleIndex
from edgectx.core.plan import Capability

# An engine reads a prompt's last few tokens again, and a cue may be tokenized anew with its answer.
_USUAL_TOKENS = 16
_FORGETS = {
    "window": "the model's sliding-window cache can't go back to where the turn differs from it "
    "(--swa-full on keeps the whole window)",
    "recurrent": "the model's recurrent state can't go back to where the turn differs from it",
}
_SETTING = "the server keeps no cache between requests; look at its prompt-cache setting"


def read_again(before: Exchange | None, turn: Exchange) -> int | None:
    """The tokens of the last turn's prompt that this turn evaluates once more."""
    if before is None or turn["opens"]:
        return 0
    return (
        None if turn["reused"] is None else max(0, before["prompt_tokens"] + excess(before) - turn["reused"])
    )


def _seems_to_reread(index: SampleIndex, turn: Exchange) -> bool:
    """For a server that doesn't count: whether a turn that adds little took as long as reading it all."""
    paces = [row.ttft_s / row.prompt_tokens for row in index.timed_rows if row.ttft_s and row.prompt_tokens]
    adds_little = turn["shared"] > turn["prompt_tokens"] * 2 / 3
    return bool(paces) and adds_little and turn["ttft_s"] > min(paces) * turn["prompt_tokens"] * 2 / 3


def why_read_again(index: SampleIndex, turns: Sequence[Exchange]) -> str | None:
    """None if the history is reused."""
    pairs = [(before, turn) for before, turn in pairwise(turns) if not turn["opens"]]
    reread = [(one, other) for one, other in pairs if (read_again(one, other) or 0) > _USUAL_TOKENS]
    if pairs and pairs[-1][1]["reused"] is None and _seems_to_reread(index, pairs[-1][1]):
        reread = pairs[-1:]
    if not reread:
        return None
    causes = []
    if any(turn["shared"] < before["prompt_tokens"] and "fact" not in before for before, turn in reread):
        causes.append("the chat template rewrites earlier turns")
    if any((turn["reused"] or 0) < turn["shared"] + excess(turn) - _USUAL_TOKENS for _, turn in reread):
        forgets = _FORGETS.get(index.plan.notes["chat"]["forgets"])
        never = not any(turn["reused"] for _, turn in pairs)
        by_setting = not index.plan.can(Capability.VISIBLE_CACHE) and (never or not forgets)
        causes.append(", or ".join(filter(None, (forgets, _SETTING if by_setting else None))))
    return ", and ".join(filter(None, causes)) or None
