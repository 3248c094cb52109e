"""The flags of the chat check."""

from dataclasses import dataclass

from edgectx.core.setting import Setting
from edgectx.metrics.turn_ttft import CONVERSATIONS, MAX_TURN_TTFT, TURN_TTFT_TOLERANCE
from edgectx.util.flag import FilePath, flag

MIN_RECALL = Setting(
    *("thresholds", "min_chat_recall", "RATIO", "Of early facts, against the control. 0 asks for none."),
    default=0.5,
    group=CONVERSATIONS,
    ge=0,
    le=1,
)
MAX_DRIFT = Setting(
    *("thresholds", "max_drift", "NATS", "Between two answers to the same prompt."),
    default=0.25,
    group=CONVERSATIONS,
    gt=0,
)
# More than two of the six facts.
RECALL_TOLERANCE = Setting(
    "tolerances", "recall_tolerance", "SCORE", "Fewer of the early facts.", default=0.35, ge=0, le=1
)


@dataclass(frozen=True, kw_only=True)
class ChatFlags:
    MODULE = "edgectx.checks.chat.check"

    chat: FilePath | None = flag(
        CONVERSATIONS, "FILE", "Replay these messages, in OpenAI's form, turn by turn."
    )
    max_turn_ttft: str | float | None = MAX_TURN_TTFT.flag()
    turn_tokens: int | None = flag(CONVERSATIONS, "N", "The size of a built turn's message. Default: 128.")
    min_chat_recall: float | None = MIN_RECALL.flag()
    max_drift: float | None = MAX_DRIFT.flag()
    turn_ttft_tolerance: float | None = TURN_TTFT_TOLERANCE.flag()
    recall_tolerance: float | None = RECALL_TOLERANCE.flag()
