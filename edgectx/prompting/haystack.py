"""Prose with names at given depths, as one run of tokens that any length can be cut from."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from edgectx.core.prompt import Prompt, Tokens
from edgectx.model.tokenizer import Tokenizer
from edgectx.prompting.corpus import Corpus
from edgectx.prompting.names import Needle
from edgectx.prompting.template import ChatTemplate
from edgectx.prompting.wording import load_wording
from edgectx.util.errors import InputError
from edgectx.util.units import round_down_length

PASSAGE_TOKENS = 192
# Sentences are counted one by one, and come to a few tokens fewer when joined.
_SLACK = 64
_FURTHEST_FROM_A_WORD = 4
_SHORTEST_USEFUL_LENGTH = 512
# A name, and the position in tokens at which it is to stand.
Insert = tuple[int, Needle]


def spread(start: float, end: float, count: int) -> list[int]:
    return [round(start + (end - start) * (index + 0.5) / count) for index in range(count)]


@dataclass(frozen=True)
class Haystack:
    tokens: Tokens
    # The index just past each name's last token.
    needle_ends: dict[Needle, int]

    def cut(self, tokenizer: Tokenizer, at_most: int) -> int:
        """The nearest place before `at_most` that splits no word or, failing that, no character."""
        places = range(at_most, max(0, at_most - _FURTHEST_FROM_A_WORD - 1), -1)
        words = (at for at in places if tokenizer.piece(self.tokens[at])[:1].isspace())
        characters = (at for at in places if tokenizer.begins_character(self.tokens[at]))
        return next(words, next(characters, at_most))


def _first_passage(corpus: Corpus, tokenizer: Tokenizer, seed: int) -> tuple[Tokens, int]:
    """The passage's tokens, and how many sentences it takes."""
    text, count = "\n\n", 0
    for count, sentence in enumerate(corpus.sentences(seed), 1):
        text += sentence
        if len(tokens := tokenizer.encode_after_word(text)) > PASSAGE_TOKENS:
            return tokens[:PASSAGE_TOKENS], count
    return (), count


class HaystackBuilder:
    def __init__(self, corpus: Corpus, template: ChatTemplate, seed: int, frames: str = "") -> None:
        """`frames` are the tags of the images that stand before the prose."""
        self.corpus, self.template, self.seed, self.frames = corpus, template, seed, frames
        self.wording = load_wording(corpus.language)
        self._frame, self._tokenizer = template.frame, template.tokenizer
        self._first_words = self._frame.lead + frames + self.wording.opening
        # How many tokens come before the prose.
        self.opening = len(self._frame.head + self._tokenizer.encode(self._first_words))
        self.frame_tokens = len(self._tokenizer.encode(frames)) if frames else 0
        # The corpus's first passage is set aside to be scored, so no haystack holds it.
        self.passage, self._passage_sentences = _first_passage(corpus, self._tokenizer, seed)
        self._built = cache(self._build)

    @cached_property
    def plain(self) -> "HaystackBuilder":
        """Without the frames. A control is short, and costs no encoding."""
        return HaystackBuilder(self.corpus, self.template, self.seed) if self.frames else self

    def ending(self, question: str) -> Tokens:
        """A question after the prose, and the template's end of the message."""
        return self._tokenizer.encode_after_word(f"\n\n{question}{self._frame.trail}") + self._frame.tail

    def ending_with(self, haystack: Haystack, ending: Tokens, length: int) -> Prompt:
        return Prompt(haystack.tokens, haystack.cut(self._tokenizer, length - len(ending)), ending)

    def build(self, inserts: Sequence[Insert], length: int) -> Haystack:
        """Each name's statement goes in at the last sentence end before its position."""
        return self._built(tuple(sorted(inserts, key=lambda insert: insert[0])), length)

    def _build(self, inserts: tuple[Insert, ...], length: int) -> Haystack:
        tokenizer, count = self._tokenizer, self.opening
        parts, waiting, placed = [self._first_words], list(inserts), []
        for sentence in islice(self.corpus.sentences(self.seed), self._passage_sentences, None):
            # Counted as it will stand in the text, where a word takes the space before it.
            size = len(
                tokenizer.encode_after_word((" " if sentence[-1] == " " else "") + sentence.rstrip(" "))
            )
            while waiting and count + size > waiting[0][0]:
                _, needle = waiting.pop(0)
                statement = needle.statement(self.wording.needle)
                parts.append(statement + (" " if statement.isascii() else ""))
                count += len(tokenizer.encode_after_word(" " + statement))
                placed.append((needle, statement.encode()))
            parts.append(sentence)
            count += size
            if count > length * 1.05 + _SLACK:
                break
        tokens = self._frame.head + tokenizer.encode("".join(parts))
        self._require_filled(len(tokens), length)
        raw, ends = tokenizer.raw(tokens), tokenizer.ends(tokens)
        found = {
            name: bisect_left(ends, raw.index(text) + len(text)) + 1 for name, text in placed if text in raw
        }
        return Haystack(tokens, found)

    def _require_filled(self, tokens: int, length: int) -> None:
        if tokens <= length:
            fills = round_down_length(tokens - 1)
            advice = f", or lengths up to {fills}" if fills >= _SHORTEST_USEFUL_LENGTH else ""
            raise InputError(
                f"the corpus ({self.corpus.name}) is too short for a length of {length}: it fills about "
                f"{tokens} tokens, and edgectx never repeats it.",
                f"Give more text with --corpus{advice}.",
            )
