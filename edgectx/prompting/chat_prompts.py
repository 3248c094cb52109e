"""Built prompts for a server. Each holds canaries, and needles that are asked for one at a time."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from edgectx.checks.perplexity import probes as perplexity
from edgectx.core.prompt import Control, Probe, Prompt, TimedPrompt
from edgectx.core.samples import Json, Kind, Target, Unmeasured
from edgectx.core.settings import Settings
from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer
from edgectx.prompting.corpus import Corpus
from edgectx.prompting.haystack import Haystack, build_haystack, require_filled, spread
from edgectx.prompting.names import MAX_ASKED, MIN_ASKED, Needle, invent
from edgectx.prompting.template import PLACES
from edgectx.prompting.wording import load_asking, load_wording
from edgectx.util.errors import InputError
from edgectx.util.units import LENGTH_STEP, round_up_length

TIMED_ANSWER_TOKENS = 48
# The answer, a mark that makes the prompt new to a cache, and a template a little longer than edgectx's.
_MIN_ROOM = 64
# The prose at the end holds no needle, so that it can give way to a server's longer template.
FREE_TAIL_TOKENS = 64
_ALL_AT_ONCE_TOKENS = 20 * MIN_ASKED
_CONTROL_LENGTH = 512
# llama-server stops one token short of its context.
_SCORING_ROOM = 8


class ChatLadder:
    def __init__(
        self,
        lengths: Sequence[int],
        corpus: Corpus,
        frame: Frame,
        tokenizer: Tokenizer,
        settings: Settings,
        impossible: dict[str, str],
        one_at_a_time: bool,
    ) -> None:
        """Without a prompt cache each question costs a whole prefill, so twelve are then asked in one."""
        self._corpus, self._frame, self._tokenizer, self._settings = corpus, frame, tokenizer, settings
        self._wording, self._one_at_a_time = load_wording(corpus.language), one_at_a_time
        self._asking, self._facts = load_asking(corpus.language), cache(self._invent)
        self.targets, self.impossible = tuple(map(Target, lengths)), impossible
        self._checks = [check for check in settings.checks if check not in impossible]
        self._passage, self._passage_sentences = perplexity.set_passage_aside(
            corpus, tokenizer, settings.seed
        )
        self._opening = len(frame.head) + len(tokenizer.encode(frame.lead + self._wording.opening))
        question = self._question_for_all(self._facts(0)[1])
        self._ending = tokenizer.encode_after_word(f"\n\n{question}{frame.trail}") + frame.tail
        self._room = max(_MIN_ROOM, settings.answer_tokens) + len(self._ending)
        self._build, self._control = cache(self._build_anew), cache(self._write_control)
        if lengths[0] < self.shortest_possible:
            raise InputError(
                f"{lengths[0]} tokens can't hold what a server is asked, and room for the answer.",
                f"Give lengths from {self.shortest_possible} up, or shorten --system or --answer-tokens.",
            )
        self.trial(self.targets[-1])

    def _size(self, facts: Sequence[Needle]) -> int:
        return len(self._tokenizer.encode(" ".join(fact.statement(self._wording.needle) for fact in facts)))

    @property
    def shortest_possible(self) -> int:
        return round_up_length(
            self._opening + self._size(self._facts(0)[1]) + self._room + FREE_TAIL_TOKENS // 2
        )

    def _invent(self, round_: int) -> tuple[list[Needle], list[Needle]]:
        """A round's needles, and the canaries: needles that stand at fixed depths, whatever is checked."""
        names = invent(self._wording.needle, self._settings.seed)
        canaries = list(islice(names, len(PLACES)))
        return list(islice(names, round_ * MAX_ASKED, (round_ + 1) * MAX_ASKED)), canaries

    def _question_for_all(self, facts: Sequence[Needle]) -> str:
        return self._asking.question_for_all.format(
            keys=self._asking.separator.join(fact.key for fact in facts)
        )

    def _asked(self, fact: Needle, depth: float) -> Json:
        return {
            "number": fact.number,
            "name": f"{fact.key} {fact.value}",
            "depth": round(depth, 3),
            "statement": fact.statement(self._wording.needle),
            "request": self._wording.needle.request,
            "question": self._asking.question.format(key=fact.key),
            "cue": self._asking.cue.format(key=fact.key),
            "expected": fact.value,
        }

    def _build_anew(self, length: int, planted: tuple[tuple[int, Needle], ...]) -> Haystack[Needle]:
        sentences = islice(self._corpus.sentences(self._settings.seed), self._passage_sentences, None)
        statements = [
            (position, fact, fact.statement(self._wording.needle))
            for position, fact in sorted(planted, key=lambda p: p[0])
        ]
        haystack = build_haystack(sentences, statements, length, self._wording, self._frame, self._tokenizer)
        require_filled(haystack, length, self._corpus.name)
        return haystack

    def _last_needle(self, length: int) -> int:
        return length - self._room - FREE_TAIL_TOKENS - (0 if self._one_at_a_time else _ALL_AT_ONCE_TOKENS)

    def _needles_in(self, length: int, round_: int, beside: Sequence[Needle]) -> list[Needle]:
        needles, space = (
            self._facts(round_)[0],
            self._last_needle(length) - self._opening - self._size(beside),
        )
        counts = ((MAX_ASKED, 0.5), (MIN_ASKED, 0.8)) if self._one_at_a_time else ((MIN_ASKED, 0.8),)
        return next((needles[:n] for n, share in counts if self._size(needles[:n]) <= space * share), [])

    def _prompt(
        self, length: int, needles: Sequence[Needle], canaries: Sequence[Needle]
    ) -> tuple[Prompt, Haystack[Needle]]:
        keep = length - self._room
        planted = [(int(depth * keep), fact) for depth, fact in zip(PLACES.values(), canaries, strict=False)]
        planted += zip(
            spread(self._opening, self._last_needle(length) - 16, len(needles)), needles, strict=True
        )
        haystack = self._build(length, tuple(planted))
        return Prompt(haystack.tokens, haystack.cut(self._tokenizer, keep), self._ending), haystack

    def _asking_for(self, facts: Sequence[Needle], prompt: Prompt, haystack: Haystack[Needle]) -> Probe:
        key: Json = {
            "needles": [self._asked(fact, haystack.needle_ends[fact] / prompt.keep) for fact in facts]
        }
        if not self._one_at_a_time:
            key |= {"question_for_all": self._question_for_all(facts), "answer_tokens": _ALL_AT_ONCE_TOKENS}
        return Probe(Prompt(prompt.base, prompt.keep), prompt.keep, (), key)

    def _write_control(self, round_: int, group: int) -> Control:
        needles, length = self._facts(round_)[0][group * MIN_ASKED :][:MIN_ASKED], _CONTROL_LENGTH
        while self._size(needles) > (self._last_needle(length) - self._opening) * 0.8:
            length += LENGTH_STEP
        name = f"needles {group + 1}" + (f", round {round_ + 1}" if round_ else "")
        return Control(
            Kind.NEEDLE_CONTROL, name, self._asking_for(needles, *self._prompt(length, needles, ())), length
        )

    def _needles_for(
        self, length: int, round_: int, most: int
    ) -> tuple[Probe | Unmeasured, tuple[Control, ...]]:
        canaries = self._facts(0)[1]
        if not (needles := self._needles_in(length, round_, canaries)):
            return Unmeasured(f"{length} tokens can't hold {MIN_ASKED} needles and their questions"), ()
        probe = self._asking_for(needles, *self._prompt(length, needles, canaries))
        # Where fewer are wanted, they still span the whole depth.
        probe = replace(
            probe, key=probe.key | {"needles": probe.key["needles"][:: max(1, len(needles) // most)]}
        )
        return probe, tuple(self._control(round_, group) for group in range(len(needles) // MIN_ASKED))

    def more_needles(
        self, length: int, round_: int, most: int
    ) -> tuple[Probe | Unmeasured, tuple[Control, ...]]:
        return self._needles_for(length, round_, max(most, MIN_ASKED))

    def _perplexity(self, haystack: Haystack[Needle], length: int) -> tuple[Probe | Unmeasured, Control]:
        def behind(text: Haystack[Needle], size: int) -> Prompt:
            return Prompt(text.tokens, text.cut(self._tokenizer, size - len(self._passage)), self._passage)

        short = max(perplexity.CONTROL_TOKENS, self._opening + 2 * len(self._passage))
        control = perplexity.control(behind(self._build(short, ()), short).tokens, "passage")
        if length - _SCORING_ROOM < self._opening + len(self._passage):
            return Unmeasured(f"{length} tokens can't hold the passage to score"), control
        prompt = behind(haystack, length - _SCORING_ROOM)
        return perplexity.score_the_end(prompt, prompt.keep), control

    def trial(self, target: Target) -> TimedPrompt:
        length, canaries = target.length, self._facts(0)[1]
        needles = self._needles_in(length, 0, canaries) if "needle" in self._checks else []
        prompt, haystack = self._prompt(length, needles, canaries)
        probes: dict[Kind, Probe | Unmeasured] = {}
        controls: list[Control] = []
        if "perplexity" in self._checks:
            probes[Kind.PERPLEXITY], control = self._perplexity(haystack, length)
            controls.append(control)
        if "needle" in self._checks:
            probes[Kind.NEEDLE], needle_controls = self._needles_for(length, 0, MAX_ASKED)
            controls += needle_controls
        asked = {
            place: self._asked(fact, PLACES[place]) for place, fact in zip(PLACES, canaries, strict=True)
        }
        return TimedPrompt(target, prompt, TIMED_ANSWER_TOKENS, probes, tuple(controls), asked)

    def describe(self) -> Json:
        hashes = [self.trial(target).prompt.sha256 for target in self.targets]
        return self._corpus.describe() | {"sha256": hashlib.sha256(repr(hashes).encode()).hexdigest()}
