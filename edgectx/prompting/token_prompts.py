"""Built prompts of any length. They are prefixes of one text, so one pass goes through them all.

Needles thin out with depth, twelve to each doubling, so that every length has enough of them over its
whole depth, and a length's prompt doesn't depend on which longer ones were asked for.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from edgectx.checks.perplexity import probes as perplexity
from edgectx.core.prompt import Control, Probe, Prompt, TimedPrompt
from edgectx.core.samples import Json, Kind, Target, Unmeasured
from edgectx.core.settings import DEFAULT_LENGTHS, Settings
from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer, Tokens
from edgectx.prompting import names as needling
from edgectx.prompting.corpus import Corpus
from edgectx.prompting.haystack import Haystack, build_haystack, require_filled, spread
from edgectx.prompting.names import MAX_ASKED, MIN_ASKED, Needle, Quiz
from edgectx.prompting.wording import load_wording
from edgectx.util.errors import InputError
from edgectx.util.units import LENGTH_STEP, round_up_length

_TIMED_ANSWER_TOKENS = 32
_CONTROL_LENGTH = 512
_MAX_DOUBLINGS = 16
_NEEDLES_A_ROUND = MIN_ASKED * (_MAX_DOUBLINGS + 2)
_SEEDS_A_ROUND = 1_000_003


class Ladder:
    def __init__(
        self,
        lengths: Sequence[int],
        corpus: Corpus,
        frame: Frame,
        tokenizer: Tokenizer,
        settings: Settings,
        round_: int = 0,
    ) -> None:
        """Each later round has other needles in another passage, for a gate that must ask for more."""
        if round_:
            settings = settings.model_copy(update={"seed": settings.seed + round_ * _SEEDS_A_ROUND})
        self._round = round_
        self._corpus, self._frame, self._tokenizer, self._settings = corpus, frame, tokenizer, settings
        self._wording = load_wording(corpus.language)
        self.targets = tuple(Target(length) for length in lengths)
        self.impossible = perplexity.impossible_with(corpus, settings.checks)
        self._checks = [check for check in settings.checks if check not in self.impossible]
        self._needles = list(islice(needling.invent(self._wording.needle, settings.seed), _NEEDLES_A_ROUND))
        self._ending = tokenizer.encode_after_word(f"\n\n{self._wording.question}{frame.trail}") + frame.tail
        self._opening = len(frame.head) + len(tokenizer.encode(frame.lead + self._wording.opening))
        self._passage, self._passage_sentences = perplexity.set_passage_aside(
            corpus, tokenizer, settings.seed
        )
        # The shortest length whose needles the shared text is laid out for.
        self._shortest, self._longest = min(lengths[0], DEFAULT_LENGTHS[0]), lengths[-1]
        self._haystacks: dict[int, Haystack[Needle]] = {}
        self._controls: dict[int, Control] = {}
        self._require_room(lengths[0])
        self._haystack(self._longest)

    @property
    def shortest_possible(self) -> int:
        return round_up_length(self._opening + len(self._ending) + self._settings.answer_tokens + 32)

    def _require_room(self, length: int) -> None:
        if length < self.shortest_possible:
            raise InputError(
                f"{length} tokens can't hold the chat template, the question and room for the answer.",
                f"Give lengths from {self.shortest_possible} up, or shorten --system or --answer-tokens.",
            )

    def _build(self, needles: Sequence[tuple[int, Needle]], length: int) -> Haystack[Needle]:
        sentences = islice(self._corpus.sentences(self._settings.seed), self._passage_sentences, None)
        planted = [(at, needle, needle.statement(self._wording.needle)) for at, needle in needles]
        haystack = build_haystack(sentences, planted, length, self._wording, self._frame, self._tokenizer)
        require_filled(haystack, length, self._corpus.name)
        return haystack

    def _quiz(self, needles: Sequence[Needle]) -> Quiz:
        wording = self._wording.needle
        return needling.write_quiz(needles, wording, self._frame, self._tokenizer, self._settings.seed)

    def _room_for(self, count: int) -> tuple[int, int]:
        """Tokens that this many needles take: to state them, and to ask for them."""
        needles = self._needles[:count]
        statements = "\n" + " ".join(needle.statement(self._wording.needle) for needle in needles)
        return len(self._tokenizer.encode_after_word(statements)), len(self._quiz(needles).tokens)

    def _needles_in(self, length: int) -> int:
        """How many a length is asked: the most that still leave room for prose between them."""
        for count, share in ((MAX_ASKED, 0.6), (MIN_ASKED, 0.85)):
            if self._opening + sum(self._room_for(count)) <= length * share:
                return count
        return 0

    def _positions(self, shortest: int) -> list[int]:
        if "needle" not in self._checks:
            return []
        count = self._needles_in(shortest)
        # Room at the end for the quiz, and for the last needle to finish.
        margin = self._room_for(count or MIN_ASKED)[1] + 32
        positions = spread(self._opening, shortest - margin, count) if count else []
        for doubling in range(_MAX_DOUBLINGS):
            start, end = (shortest << doubling) - margin, (shortest << doubling + 1) - margin
            if positions or self._needles_in(shortest << doubling + 1):
                positions += spread(max(start, self._opening) if positions else self._opening, end, MIN_ASKED)
        return positions

    def _haystack(self, length: int) -> Haystack[Needle]:
        """Below the shared text's shortest length, its needles are too few, and a length gets its own."""
        shortest = min(length, self._shortest)
        if shortest not in self._haystacks:
            needles = list(zip(self._positions(shortest), self._needles, strict=False))
            self._haystacks[shortest] = self._build(
                needles, self._longest if length >= self._shortest else length
            )
        return self._haystacks[shortest]

    def _ending_with(self, haystack: Haystack[Needle], ending: Tokens, length: int) -> Prompt:
        return Prompt(haystack.tokens, haystack.cut(self._tokenizer, length - len(ending)), ending)

    def _needle_probe(self, haystack: Haystack[Needle], needles: Sequence[Needle], length: int) -> Probe:
        quiz = self._quiz(needles)
        prompt = self._ending_with(haystack, quiz.tokens, length)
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
        return Probe(prompt, prompt.keep, targets, {"needles": asked})

    def _choose_needles(self, haystack: Haystack[Needle], length: int, most: int) -> list[Needle]:
        """Those nearest to evenly spaced depths, among the ones that the quiz leaves standing."""
        count = min(most, self._needles_in(length))
        limit = length - self._room_for(count or MIN_ASKED)[1]
        while count:
            left = {needle: end for needle, end in haystack.needle_ends.items() if end <= limit}
            if len(left) < MIN_ASKED:
                break
            chosen = []
            # From the deep end, where needles are scarcest.
            for depth in reversed(spread(0, limit, min(count, len(left)))):
                chosen.append(min(left, key=lambda needle: abs(left[needle] - depth)))
                del left[chosen[-1]]
            keep = self._ending_with(haystack, self._quiz(chosen).tokens, length).keep
            deepest = max(haystack.needle_ends[needle] for needle in chosen)
            if deepest <= keep:
                return chosen
            limit = deepest - 1
        return []

    def _needle_control(self, group: int) -> Control:
        if group not in self._controls:
            needles = self._needles[group * MIN_ASKED : (group + 1) * MIN_ASKED]
            length, asking = _CONTROL_LENGTH, len(self._quiz(needles).tokens)
            while True:
                if self._needles_in(length):
                    positions = spread(self._opening, length - asking - 32, len(needles))
                    haystack = self._build(list(zip(positions, needles, strict=True)), length)
                    probe = self._needle_probe(haystack, needles, length)
                    if max(haystack.needle_ends.values()) <= probe.start:
                        break
                length += LENGTH_STEP
            whole = Probe(Prompt.whole(probe.prompt.tokens), 0, probe.targets, probe.key)
            self._controls[group] = Control(
                Kind.NEEDLE_CONTROL,
                f"needles {group + 1}" + (f", round {self._round + 1}" if self._round else ""),
                whole,
            )
        return self._controls[group]

    def _perplexity_probe(self, haystack: Haystack[Needle], length: int) -> Probe | Unmeasured:
        if length < self._opening + len(self._passage):
            return Unmeasured(f"{length} tokens can't hold the passage to score")
        prompt = self._ending_with(haystack, self._passage, length)
        return perplexity.score_the_end(prompt, prompt.keep)

    @cached_property
    def _perplexity_control(self) -> Control:
        length = max(perplexity.CONTROL_TOKENS, self._opening + 2 * len(self._passage))
        tokens = self._ending_with(self._build([], length), self._passage, length).tokens
        return perplexity.control(tokens, "passage")

    def _needles_for(self, length: int, most: int) -> tuple[Probe | Unmeasured, tuple[Control, ...]]:
        haystack = self._haystack(length)
        if not (chosen := self._choose_needles(haystack, length, most)):
            return Unmeasured(f"{length} tokens can't hold {MIN_ASKED} needles and their questions"), ()
        groups = sorted({needle.number // MIN_ASKED for needle in chosen})
        return self._needle_probe(haystack, chosen, length), tuple(map(self._needle_control, groups))

    def more_needles(
        self, length: int, round_: int, most: int
    ) -> tuple[Probe | Unmeasured, tuple[Control, ...]]:
        lengths = sorted({self._shortest, length})
        ladder = Ladder(lengths, self._corpus, self._frame, self._tokenizer, self._settings, round_)
        return ladder._needles_for(length, most)

    def trial(self, target: Target) -> TimedPrompt:
        length, haystack = target.length, self._haystack(target.length)
        probes: dict[Kind, Probe | Unmeasured] = {}
        controls = []
        if "perplexity" in self._checks:
            probes[Kind.PERPLEXITY] = self._perplexity_probe(haystack, length)
            controls.append(self._perplexity_control)
        if "needle" in self._checks:
            probes[Kind.NEEDLE], needle_controls = self._needles_for(length, MAX_ASKED)
            controls += needle_controls
        prompt = self._ending_with(haystack, self._ending, length - self._settings.answer_tokens)
        answer_tokens = min(_TIMED_ANSWER_TOKENS, self._settings.answer_tokens)
        return TimedPrompt(target, prompt, answer_tokens, probes, tuple(controls))

    def describe(self) -> Json:
        text = Prompt.whole(
            self._haystack(self._longest).tokens[: self._longest] + self._passage + self._ending
        )
        return self._corpus.describe() | {"sha256": text.sha256}
