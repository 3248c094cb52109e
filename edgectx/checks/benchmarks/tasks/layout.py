"""Filler of any amount, with needles at their depths."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from edgectx.prompting.template import ChatTemplate

# A needle goes between two pieces if that is this near to its place, as a share of the filler.
_NEAR = 0.02
_MIN_STOPGAP_TOKENS = 4


def _broken_off(piece: str, share: float) -> str:
    text = piece.rstrip()
    start = text[: max(1, int(len(text) * share) - 1)]
    # At the end of a word, in a language that marks them.
    whole_words = start.rpartition(" ")[0]
    return (
        (whole_words if len(start) - len(whole_words) < 16 and whole_words else start)
        + "…"
        + piece[len(text) :]
    )


class FillerLayout:
    """Called with a number of tokens, it gives about that much filler, and the needles.

    `pieces` never ends. Each of them, and each needle, brings the space or line end that follows it.
    """

    def __init__(
        self,
        pieces: Iterator[str],
        needles: Sequence[tuple[float, str]],
        template: ChatTemplate,
        heading: str = "",
        stopgap: Callable[[str, float], str] = _broken_off,
    ) -> None:
        """`heading` numbers the pieces. `stopgap` stands in for a share of a piece that is too long."""
        self._source, self._heading, self._stopgap = pieces, heading, stopgap
        self._needles = sorted(needles, key=lambda needle: needle[0])
        self._size = cache(template.size)
        self._heading_size = template.size(heading.format(number=10)) if heading else 0
        self._pieces: list[tuple[str, int]] = []

    def _piece(self, index: int) -> tuple[str, int]:
        while len(self._pieces) <= index:
            piece = next(self._source)
            self._pieces.append((piece, max(1, self._size(piece)) + self._heading_size))
        return self._pieces[index]

    def __call__(self, amount: int) -> str:
        stops = (
            self._needles if self._needles and self._needles[-1][0] == 100 else [*self._needles, (100, "")]
        )
        parts: list[str] = []
        index = filled = 0
        for depth, needle in stops:
            place, near = amount * depth / 100, 0 if depth == 100 else amount * _NEAR
            piece, size = self._piece(index)
            while filled + size <= place + min(near, place - filled):
                parts.append(piece)
                index, filled = index + 1, filled + size
                piece, size = self._piece(index)
            gap = place - filled - self._heading_size
            if gap >= _MIN_STOPGAP_TOKENS and place - filled > near:
                parts.append(self._stopgap(piece, gap / (size - self._heading_size)))
                index, filled = index + 1, filled + self._size(parts[-1]) + self._heading_size
            parts += [needle] if needle else []
        if self._heading:
            parts = [self._heading.format(number=number) + part for number, part in enumerate(parts, 1)]
        return "".join(parts).rstrip()
