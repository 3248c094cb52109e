"""Needles for an engine that gives logits. The right answers are filled in, and scored in one batch.

Needles thin out with depth, twelve to each doubling, so that every length has enough of them over its
whole depth, and a length's prompt doesn't depend on which longer ones were asked for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from edgectx.checks.check import Prober
from edgectx.checks.needle.scoring import (
    CONTROL_LENGTH,
    MAX_ASKED,
    MIN_ASKED,
    NEEDLE_CONTROL,
    control_name,
    too_short,
)
from edgectx.core.prompt import Prompt, Tokens
from edgectx.core.requests import Control, Probe, Scoring
from edgectx.core.samples import Unmeasured
from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer
from edgectx.prompting.haystack import Haystack, Insert, spread
from edgectx.prompting.names import Needle, invent
from edgectx.prompting.token_prompts import TokenPrompts
from edgectx.prompting.wording import NeedleWording
from edgectx.util.seeded import Seeded
from edgectx.util.units import LENGTH_STEP

_MAX_DOUBLINGS = 16
_NEEDLES_A_ROUND = MIN_ASKED * (_MAX_DOUBLINGS + 2)
_SEEDS_A_ROUND = 1_000_003


@dataclass(frozen=True)
class Quiz:
    """The cues with their right answers filled in, to be scored in one batch."""

    tokens: Tokens
    # For each needle, the indexes of its answer's tokens, grouped so that no group splits a character.
    answers: dict[Needle, list[list[int]]]


def write_quiz(
    needles: Sequence[Needle], wording: NeedleWording, frame: Frame, tokenizer: Tokenizer, seed: int
) -> Quiz:
    # Asked in the text's order, an answer could be had by copying the name after the last one.
    order = Seeded(seed, "quiz").shuffled(needles)
    cues = [wording.cue.format(key=needle.key, value=needle.value) for needle in order]
    request = tokenizer.encode_after_word(f"\n\n{wording.request}{frame.trail}") + frame.tail
    tokens = request + tokenizer.encode("\n".join(cues))
    raw, ends = tokenizer.raw(tokens), tokenizer.ends(tokens)
    answers, position = {}, ends[len(request) - 1]
    for needle in order:
        key, value = needle.key.encode(), needle.value.encode()
        begin = raw.index(value, raw.index(key, position) + len(key))
        position = begin + len(value)
        groups: list[list[int]] = []
        for index in range(len(request), len(tokens)):
            if ends[index] > begin and ends[index - 1] < position:
                # A character's later bytes are easy to guess, and would earn marks for nothing.
                if tokenizer.begins_character(tokens[index]) or not groups:
                    groups.append([])
                groups[-1].append(index)
        answers[needle] = groups
    return Quiz(tokens, answers)


class QuizProber(Prober):
    def __init__(self, prompts: TokenPrompts, round_: int = 0) -> None:
        self._prompts, self._builder, self._round = prompts, prompts.builder, round_
        self._wording, self._opening = prompts.builder.wording.needle, prompts.builder.opening
        self._needles = list(islice(invent(self._wording, prompts.builder.seed), _NEEDLES_A_ROUND))
        self._control, self._asking = cache(self._write_control), cache(self._write)
        if prompts.builder.frames:
            self._control = QuizProber(prompts.without_frames(), round_)._control
        prompts.plant(self._placed)

    def _quiz(self, needles: Sequence[Needle]) -> Quiz:
        template = self._builder.template
        return write_quiz(needles, self._wording, template.frame, template.tokenizer, self._builder.seed)

    def _room_for(self, count: int) -> tuple[int, int]:
        """Tokens that this many needles take: to state them, and to ask for them."""
        needles = self._needles[:count]
        statements = "\n" + " ".join(needle.statement(self._wording) for needle in needles)
        return len(self._builder.template.tokenizer.encode_after_word(statements)), len(
            self._quiz(needles).tokens
        )

    def _needles_in(self, length: int) -> int:
        """How many a length is asked: the most that still leave room for prose between them."""
        frames = self._builder.frame_tokens
        for count, share in ((MAX_ASKED, 0.6), (MIN_ASKED, 0.85)):
            if self._opening - frames + sum(self._room_for(count)) <= (length - frames) * share:
                return count
        return 0

    def _placed(self, shortest: int) -> list[Insert]:
        count = self._needles_in(shortest)
        # Room at the end for the quiz, and for the last needle to finish.
        margin = self._room_for(count or MIN_ASKED)[1] + 32
        positions = spread(self._opening, shortest - margin, count) if count else []
        for doubling in range(_MAX_DOUBLINGS):
            start, end = (shortest << doubling) - margin, (shortest << doubling + 1) - margin
            if positions or self._needles_in(shortest << doubling + 1):
                positions += spread(max(start, self._opening) if positions else self._opening, end, MIN_ASKED)
        return list(zip(positions, self._needles, strict=False))

    def _scoring(self, haystack: Haystack, needles: Sequence[Needle], length: int) -> Scoring:
        quiz = self._quiz(needles)
        prompt = self._builder.ending_with(haystack, quiz.tokens, length)
        targets = tuple(
            prompt.keep + at for groups in quiz.answers.values() for group in groups for at in group
        )
        asked = [
            {
                "number": needle.number + self._round * _NEEDLES_A_ROUND,
                "name": f"{needle.key} {needle.value}",
                "depth": round(haystack.needle_ends[needle] / prompt.keep, 3),
                "groups": [len(group) for group in groups],
            }
            for needle, groups in quiz.answers.items()
        ]
        return Scoring(prompt, prompt.keep, targets, {"needles": asked})

    def _choose(self, haystack: Haystack, length: int, most: int) -> list[Needle]:
        """Those nearest to evenly spaced depths, among the ones that the quiz leaves standing."""
        count = min(most, self._needles_in(length))
        limit = length - self._room_for(count or MIN_ASKED)[1]
        while count:
            left = {needle: end for needle, end in haystack.needle_ends.items() if end <= limit}
            if len(left) < MIN_ASKED:
                break
            chosen = []
            # From the deep end, where needles are scarcest.
            for depth in reversed(spread(self._builder.frame_tokens, limit, min(count, len(left)))):
                chosen.append(min(left, key=lambda needle: abs(left[needle] - depth)))
                del left[chosen[-1]]
            keep = self._builder.ending_with(haystack, self._quiz(chosen).tokens, length).keep
            deepest = max(haystack.needle_ends[needle] for needle in chosen)
            if deepest <= keep:
                return chosen
            limit = deepest - 1
        return []

    def _write_control(self, group: int) -> Control:
        needles = self._needles[group * MIN_ASKED : (group + 1) * MIN_ASKED]
        length, asking = CONTROL_LENGTH, len(self._quiz(needles).tokens)
        while True:
            if self._needles_in(length):
                positions = spread(self._opening, length - asking - 32, len(needles))
                haystack = self._builder.build(list(zip(positions, needles, strict=True)), length)
                scoring = self._scoring(haystack, needles, length)
                if max(haystack.needle_ends.values()) <= scoring.start:
                    break
            length += LENGTH_STEP
        whole = Scoring(Prompt.whole(scoring.prompt.tokens), 0, scoring.targets, scoring.key)
        return Control.of(NEEDLE_CONTROL, control_name(group, self._round), whole)

    def _write(
        self, length: int, round_: int = 0, most: int = MAX_ASKED
    ) -> tuple[Scoring | Unmeasured, list[Control]]:
        if round_:
            # A later round has other needles in another passage.
            prompts = self._prompts.reseeded(self._builder.seed + round_ * _SEEDS_A_ROUND, length)
            return QuizProber(prompts, round_)._write(length, 0, most)
        haystack = self._prompts.haystack(length)
        if not (chosen := self._choose(haystack, length, most)):
            return too_short(length), []
        groups = sorted({needle.number // MIN_ASKED for needle in chosen})
        return self._scoring(haystack, chosen, length), list(map(self._control, groups))

    def request(self, probe: Probe) -> Scoring | Unmeasured:
        return self._asking(probe.target.length, *probe.args)[0]

    def controls(self, probe: Probe) -> list[Control]:
        return self._asking(probe.target.length, *probe.args)[1]
