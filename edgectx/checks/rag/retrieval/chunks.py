"""Cuts sections into chunks between sentences. Sizes are UTF-8 bytes, which follow tokens in any script."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from edgectx.checks.rag.retrieval.documents import Section

# A longer section is several parents, lest one of them take a whole length.
_CHUNKS_IN_A_PARENT = 4
_LONGEST_HEADING = 200
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*\s+|[。！？；][”’」』]*|\n")


@dataclass(frozen=True)
class Chunk:
    # `source#n`, counted from 1 within the source.
    id: str
    source: str
    page: int | None
    text: str
    # Of a parent: the ids of the chunks that it holds.
    holds: tuple[str, ...] = ()


@dataclass(frozen=True)
class Chunking:
    chunks: list[Chunk]
    # By a chunk's id, the section around it.
    parents: dict[str, Chunk]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _sentences(text: str, longest: int) -> Iterator[str]:
    """Each keeps the space after it. Together they are the text."""
    start = 0
    for end in (*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)):
        while start < end:
            piece = text[start : min(end, start + longest)]
            piece = piece.encode(errors="replace")[:longest].decode(errors="ignore")
            if start + len(piece) < end:
                piece = piece[: piece.rfind(" ") + 1 or len(piece)]
            yield piece
            start += len(piece)


def _spans(sizes: Sequence[int], size: int, overlap: int) -> Iterator[range]:
    start = filled = 0
    for index, added in enumerate(sizes):
        if filled + added > size:
            yield range(start, index)
            first, start, filled = start, index, 0
            while start > first + 1 and filled + sizes[start - 1] <= min(overlap, size - added):
                start -= 1
                filled += sizes[start]
        filled += added
    yield range(start, len(sizes))


def cut_into_chunks(sections: Iterable[Section], size: int, overlap: int = 0) -> Chunking:
    """A chunk stays within its section and page. It begins with their heading, which `size` leaves out."""
    chunks, parents, numbers = [], dict[str, Chunk](), Counter[str]()
    for section in sections:
        source, page = section.source, section.page
        heading = f"{section.heading[-_LONGEST_HEADING:]}: " if section.heading else ""
        sentences = list(_sentences("\n".join(section.paragraphs), size))
        spans = list(_spans([_size(sentence) for sentence in sentences], size, overlap))
        for first in range(0, len(spans), _CHUNKS_IN_A_PARENT):
            group, ids = spans[first : first + _CHUNKS_IN_A_PARENT], []
            for span in group:
                numbers[source] += 1
                ids.append(f"{source}#{numbers[source]}")
                text = "".join(sentences[span.start : span.stop]).strip()
                chunks.append(Chunk(ids[-1], source, page, heading + text))
            whole = heading + "".join(sentences[group[0].start : group[-1].stop]).strip()
            parent = Chunk(f"{ids[0]}-{numbers[source]}", source, page, whole, tuple(ids))
            parents |= dict.fromkeys(ids, parent if len(ids) > 1 else chunks[-1])
    return Chunking(chunks, parents)
