"""Whether the board's answer to a question is the one that another machine gave."""

from collections.abc import Sequence

from edgectx.checks.chat.flags import MAX_DRIFT
from edgectx.checks.drift import drift
from edgectx.core.chat import Place
from edgectx.core.sample_data import Json
from edgectx.model.tokenizer import Tokenizer

# In nats: how far rounding may move the gap between two tokens. Each machine has about half of it.
NEAR_TIE = 0.8


def _behind(place: Place, token: int | str) -> float:
    """How much less likely this token is than the one chosen."""
    listed = dict(place[1])
    return max(listed.values()) - listed.get(token, -float("inf"))


def _by_probabilities(host: Json, board: Json) -> str | None:
    for number, (ours, theirs) in enumerate(zip(host["places"], board["places"], strict=False), 1):
        if ours[0] != theirs[0]:
            if _behind(ours, theirs[0]) + _behind(theirs, ours[0]) > NEAR_TIE:
                return f"the answers part at token {number}, and not at a near tie"
            break
    # A fault can leave these few answers as they are, and still change others.
    apart = drift(host, board)  # type: ignore[arg-type]
    if apart and MAX_DRIFT.default and apart.distance > apart.line(MAX_DRIFT.default):
        return f"the probabilities of the answers' tokens are {apart.distance:.2f} nats apart"
    return None


def _squeezed(text: bytes) -> bytes:
    """A server may trim an answer, or change its spacing."""
    return b"".join(text.split())


def _by_text(places: Sequence[Place], ended_at: int | None, text: str, tokenizer: Tokenizer) -> str | None:
    whole = text.encode(errors="replace").lstrip()
    left, said = _squeezed(whole), b""

    def goes_on_with(token: int) -> bool:
        # A control token stands for the answer's end.
        if tokenizer.is_control(token):
            return not left
        piece = tokenizer.piece(token)
        if piece.strip():
            return left.startswith(_squeezed(piece))
        return bool(said.strip()) and whole.startswith((said + piece).lstrip())

    for number, place in enumerate(places):
        own = b"" if number == ended_at else tokenizer.piece(int(place[0]))
        if not left.startswith(_squeezed(own)) or (number == ended_at and left):
            rivals = (token for token, _ in place[1] if _behind(place, token) <= NEAR_TIE / 2)
            if any(goes_on_with(int(token)) for token in rivals if token != place[0]):
                return None
            return f"the answers part at token {number + 1}, and not at a near tie"
        left, said = left[len(_squeezed(own)) :], said + own
    return None


def disagreement(host: Json, board: Json, tokenizer: Tokenizer) -> str | None:
    """None if the answers are the same, or part where two tokens were almost equally likely.

    The host's answer has `places`. The board's has them too, or else only its `text`.
    """
    if "places" in board:
        return _by_probabilities(host, board)
    said = tokenizer.decode([token for token, _ in host["places"]][: host["ended_at"]])
    if said.split() == board["text"].split():
        return None
    return _by_text(host["places"], host["ended_at"], board["text"], tokenizer)
