"""Prose with cards in it. Each card is an image of a first and a last name, and nothing else."""

from dataclasses import dataclass, replace
from itertools import islice

from edgectx.checks.check import Prober
from edgectx.checks.inputs import RunInputs
from edgectx.checks.vision.questions import DEPTHS, GIVEN_LETTERS, WORDINGS, Question, frames_beside
from edgectx.core.plan import Plan
from edgectx.core.prompt import Prompt, Tokens
from edgectx.core.requests import Probe, Recall
from edgectx.core.sample_data import Json
from edgectx.prompting.chat_prompts import FREE_TAIL_TOKENS
from edgectx.prompting.corpus import load_corpus
from edgectx.prompting.haystack import HaystackBuilder, Insert
from edgectx.prompting.images import draw_card
from edgectx.prompting.names import Needle, invent
from edgectx.prompting.wording import NeedleWording, load_vision_wording, load_wording
from edgectx.util.units import round_up_length

# Wide and low, so that a projector which cuts an image into tiles needs few of them.
_CARD_SIZE = (1024, 256)
_ANSWER_TOKENS = 32
# Before the last card, so that an engine which keeps only the first images or the last ones loses a card.
_DEPTH_OF_FRAMES = 0.7
_NARROWEST_CARD = 256
# Other names than those of the needles and the canaries.
_SEED_OFFSET = 2


@dataclass(frozen=True)
class _Card(Needle):
    tag: str

    def statement(self, wording: NeedleWording) -> str:
        return f"\n{self.tag}\n"


class CardProber(Prober):
    def __init__(self, inputs: RunInputs) -> None:
        settings, tokenizer, frame = inputs.settings, inputs.template.tokenizer, inputs.plan.frames[0]
        corpus = inputs.corpus or load_corpus(None, settings.language)
        self._builder = HaystackBuilder(corpus, inputs.template, settings.seed)
        # --image-tokens holds for a frame's size, and for no other.
        size = (
            (frame.width, frame.height)
            if settings.image_tokens and frame.width >= _NARROWEST_CARD
            else _CARD_SIZE
        )
        # In Latin letters whatever the language: Pillow's own font has no others.
        names = islice(invent(load_wording("en").needle, settings.seed + _SEED_OFFSET), len(DEPTHS))
        self._cards = [
            _Card(
                each.number, each.key, each.value, tokenizer.tag(draw_card(f"{each.key} {each.value}", *size))
            )
            for each in names
        ]
        self._card_tokens = len(tokenizer.encode(self._cards[0].tag))
        self._wordings = load_vision_wording()
        self._room = self._room_to_ask()
        # The least that a prompt needs beside its cards. The last prose may give way to a longer template.
        self._text_tokens = self._builder.opening + FREE_TAIL_TOKENS + self._room
        self._frames, self._frame_tags = inputs.plan.frames, inputs.frame_tags
        self._note = {
            "names": [[card.key, card.value] for card in self._cards],
            "card_tokens": self._card_tokens,
            "text_tokens": self._text_tokens,
            "control_length": round_up_length(self._card_tokens + self._text_tokens),
        }

    def _asked(self, card: _Card, wording: int) -> Json:
        return {
            name: text.format(key=card.key, syllable=card.value[:GIVEN_LETTERS])
            for name, text in self._wordings[wording].items()
        }

    def _ending(self, asked: Json) -> Tokens:
        template = self._builder.template
        return self._builder.ending(asked["request"]) + template.begun_answer(
            template.before_answer + asked["cue"]
        )

    def _room_to_ask(self) -> int:
        each = (self._asked(card, wording) for card in self._cards for wording in range(WORDINGS))
        endings = (
            ending
            for asked in each
            for ending in (self._ending(asked), self._builder.ending(asked["question"]))
        )
        return max(map(len, endings)) + _ANSWER_TOKENS

    def _placed(self, question: Question, probe: Probe) -> list[Insert]:
        length, shown = probe.target.length, len(question.shown)
        beside = 0 if probe.kind.control else frames_beside(shown, length, self._note, self._frames)
        images = [(DEPTHS[number], self._cards[number], self._card_tokens) for number in question.shown]
        for number in range(shown, shown + beside):
            frame = _Card(len(DEPTHS) + number, "", "", self._frame_tags[number])
            images.append((_DEPTH_OF_FRAMES, frame, self._frames[number].tokens))
        prose = length - self._text_tokens - sum(tokens for *_, tokens in images)
        inserts, before = [], self._builder.opening
        for depth, image, tokens in sorted(images, key=lambda each: each[0]):
            inserts.append((before + int(depth * prose), image))
            before += tokens
        return list(inserts)

    def request(self, probe: Probe) -> Recall:
        question: Question = probe.args[0]
        builder, card = self._builder, self._cards[question.card]
        inserts = self._placed(question, probe)
        haystack, asked = builder.build(inserts, probe.target.length), self._asked(card, question.wording)
        keep = haystack.cut(builder.template.tokenizer, probe.target.length - self._room)
        return Recall(Prompt(haystack.tokens, keep, self._ending(asked)), [asked | {"number": card.number}])

    def amend(self, plan: Plan) -> Plan:
        return replace(plan, notes=plan.notes | {"vision": self._note})

    def describe(self) -> dict[str, Json]:
        return {"vision": {"cards": len(self._cards)}}
