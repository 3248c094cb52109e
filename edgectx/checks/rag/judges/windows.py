"""Cuts texts to what an NLI model can read at once."""

import textwrap
from collections.abc import Sequence

from edgectx.checks.rag.grading.text import sentences
from edgectx.checks.rag.grading.words import overlap

# In bytes of UTF-8, which follow tokens in both languages. It leaves room for the question and the point.
_WINDOW, _QUESTION = 900, 300
_PASSAGES_READ = 3


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def pieces(texts: Sequence[str]) -> list[str]:
    """Only a sentence that runs on and on is cut."""
    return [piece for text in texts for piece in textwrap.wrap(text, _WINDOW * len(text) // _size(text))]


def windows_of(said: Sequence[str]) -> list[str]:
    """Each begins with the end of the one before it, where that fits."""
    windows: list[list[str]] = [[]]
    for sentence in said:
        if _size("".join(windows[-1]) + sentence) > _WINDOW:
            windows.append([last for last in windows[-1][-1:] if _size(last + sentence) <= _WINDOW])
        windows[-1].append(sentence)
    return [" ".join(window) for window in windows if window]


def shortened(question: str) -> str:
    return question.encode(errors="replace")[-_QUESTION:].decode(errors="ignore").strip()


def best_passages(evidence: Sequence[str], about: str) -> list[str]:
    """A long context can't be read whole for each sentence. These share the most words with it."""
    passages = [pieces(sentences(passage)) for passage in evidence]
    runs = [
        window for said in passages for at in range(len(said)) for window in windows_of(said[at : at + 2])[:1]
    ]
    wholes = [window for said in passages for window in windows_of(said)]
    best, whole = (
        sorted(dict.fromkeys(texts), key=lambda text: -overlap(about, text)) for texts in (runs, wholes)
    )
    # Joined, they may back a claim that draws on several.
    joined = windows_of(list(dict.fromkeys(s for run in best[:_PASSAGES_READ] for s in sentences(run))))
    return list(dict.fromkeys([*best[:_PASSAGES_READ], *whole[:1], *joined[:1]]))
