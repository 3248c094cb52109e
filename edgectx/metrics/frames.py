"""What the images in a timed prompt take of its length and of its TTFT."""

from edgectx.core.image import frames_in_words
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import PREFILL
from edgectx.core.results import LengthResult


def enter_frames(index: SampleIndex, row: LengthResult) -> None:
    """A server doesn't say how long its encoder took, and the times are then None."""
    if not (frames := index.plan.frames):
        return
    tokens, prefill = sum(frame.tokens for frame in frames), index.latest(row.target, PREFILL)
    timed = (prefill and prefill.get("images")) or {}
    row.more["images"] = {
        "count": len(frames),
        "frames": len(frames),
        "described": frames_in_words(frames),
        "tokens": tokens,
        "text_tokens": row.context - tokens - index.settings.answer_tokens,
        "preprocess_s": timed.get("preprocess_s"),
        "encode_s": timed.get("encode_s"),
    }
