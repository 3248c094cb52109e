"""Vision: names that are drawn into images at several depths must be read, as they are at a short length."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from edgectx.checks.check import Check, Prober, Stage
from edgectx.checks.longer import holds_up
from edgectx.checks.vision.questions import (
    CARD,
    CARD_CONTROL,
    DEPTHS,
    Question,
    cards_in,
    frames_beside,
    is_read,
    rounds,
)
from edgectx.core.blocks import Depth, Section, Table
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.plan import Plan
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.core.settings import Settings
from edgectx.metrics.score import Score
from edgectx.util.errors import InputError

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs

_LEAST_IN_THE_CONTROL = 2


class _Figure(Score):
    def may_be_absent(self, index: SampleIndex, row: LengthResult) -> bool:
        # A longer length may have answered for this one.
        return True


class _Reading:
    """The cards at one length, as far as they have been asked for."""

    def __init__(
        self, index: SampleIndex, kind: Kind[Any], length: int, asked: dict[int, tuple[int, ...]]
    ) -> None:
        """`asked` has, for each card, the cards that are first shown with it."""
        self._index, self._kind, self._length = index, kind, length
        self.names = {card: index.plan.notes["vision"]["names"][card] for card in asked}
        self._rounds = {card: rounds(card, shown, len(index.plan.frames)) for card, shown in asked.items()}
        self.answers = {card: list(self._answers(card)) for card in asked}
        said = [answer for answers in self.answers.values() for answer in answers]
        # The names can't be guessed, so one that is given for the wrong card was read all the same.
        self.read = [card for card in asked if is_read(self.names[card][1], said)]

    def _is_done(self, question: Question) -> bool:
        return self._index.follow_ups.outcome(self._kind, question.target(self._length)) is not None

    def _answers(self, card: int) -> Iterator[str]:
        for question in (question for each in self._rounds[card] for question in each):
            if sample := self._index.follow_ups.outcome(self._kind, question.target(self._length)):
                yield from sample.data.get("answers", ())

    def _open(self, card: int) -> list[tuple[int, Question]]:
        asked = ((turn, question) for turn, each in enumerate(self._rounds[card]) for question in each)
        return [(turn, question) for turn, question in asked if not self._is_done(question)]

    @property
    def lost(self) -> list[int]:
        return [card for card in self.names if card not in self.read and not self._open(card)]

    @property
    def is_all_read(self) -> bool:
        return bool(self.names) and len(self.read) == len(self.names)

    def next_probe(self) -> list[Probe]:
        """One prompt's questions come before the next prompt, which costs a prefill."""
        waiting = [each for card in self.names if card not in self.read for each in self._open(card)[:1]]
        return [
            Probe(self._kind, question.target(self._length), (question,), "vision", "vision", budgeted=False)
            for _, question in sorted(waiting, key=lambda each: each[0])[:1]
        ]


def _control(index: SampleIndex) -> _Reading:
    alone: dict[int, tuple[int, ...]] = {card: (card,) for card in range(len(DEPTHS))}
    return _Reading(index, CARD_CONTROL, index.plan.notes["vision"]["control_length"], alone)


def _is_blind(control: _Reading) -> bool:
    return len(control.lost) > len(DEPTHS) - _LEAST_IN_THE_CONTROL


def _at(index: SampleIndex, length: int) -> _Reading:
    """Only a card that the control has read can be missed."""
    note, legible = index.plan.notes["vision"], _control(index).read
    shown = cards_in(length, note["card_tokens"], note["text_tokens"])
    shown = shown if set(shown) & set(legible) else tuple(legible[: len(shown)])
    return _Reading(index, CARD, length, {card: shown for card in shown if card in legible})


def _is_answered_for(index: SampleIndex, length: int) -> bool:
    """It costs a prefill, so a length that reads all its cards answers for the shorter ones."""
    asked = {sample.target.length for sample in index.follow_ups.samples if sample.kind is CARD}
    longer = (other for other in asked if other == length or (other > length and holds_up(index, other)))
    return any(_at(index, other).is_all_read for other in longer)


def _said(reading: _Reading, card: int) -> str:
    last = (reading.answers[card] or ["nothing"])[-1].strip() or "nothing"
    return f"for {reading.names[card][1]} it gave {last!r}"


class Vision(Check):
    name, stage, kinds, metrics = "vision", Stage.EACH_LENGTH, (CARD, CARD_CONTROL), (_Figure("vision"),)
    goes_with_own_prompts = longest_first = True
    moves_other_figures = False

    def is_default(self, options: Any, limits: Json) -> bool:
        return bool(options.image)

    def check_options(self, options: Any, settings: Settings) -> None:
        if self.name in settings.tasks and not options.image:
            raise InputError("--checks vision needs the product's frames.", "Add --image FILE, or a size.")

    def prepare(self, inputs: "RunInputs") -> Prober:
        from edgectx.checks.vision.prober import CardProber

        return CardProber(inputs)

    def score_names(self, plan: Plan) -> Sequence[str]:
        return ()

    def pending_controls(self, index: SampleIndex) -> Sequence[Probe]:
        control = _control(index)
        return () if _is_blind(control) or self._control_died(index) else control.next_probe()

    def rules_out_every_length(self, index: SampleIndex) -> bool:
        return _is_blind(_control(index))

    def pending(self, index: SampleIndex, target: Target) -> Sequence[Probe]:
        if controls := self.pending_controls(index):
            return controls
        if self.rules_out_every_length(index) or self._control_died(index) or index.plan.own_prompts:
            return ()
        reading = _at(index, target.length)
        return () if reading.lost or _is_answered_for(index, target.length) else reading.next_probe()

    def _control_died(self, index: SampleIndex) -> str | None:
        length = index.plan.notes["vision"]["control_length"]
        death = index.follow_ups.cannot_load(length) or index.follow_ups.fatal(length, of_controls=True)
        return death.detail if death else None

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        control = _control(index)
        if _is_blind(control):
            row.controls[self.name] = len(control.read) / len(DEPTHS)
            row.fail(
                self.name,
                "even at a short length the model can't read a name in an image "
                f"({_said(control, control.lost[0])}); check the projector, and that the engine takes images",
            )
        elif row.context > index.top:
            return
        elif died := self._control_died(index):
            row.reasons["error"] = f"the control of the vision check could not be run: {died}"
        elif not control.next_probe():
            row.controls[self.name] = len(control.read) / len(DEPTHS)
            self._judge_the_length(index, row)

    def _judge_the_length(self, index: SampleIndex, row: LengthResult) -> None:
        reading = _at(index, row.context)
        if not (reading.names or index.plan.own_prompts or _is_answered_for(index, row.context)):
            row.fail(self.name, f"{row.context} tokens can't hold one of its images")
        if not (reading.lost or reading.is_all_read):
            return
        row.scores[self.name] = fmean(card in reading.read for card in reading.names)
        row.more["cards"] = [
            {"name": " ".join(name), "depth": DEPTHS[card], "read": card in reading.read}
            | {"answers": reading.answers[card]}
            for card, name in reading.names.items()
        ]
        note, frames = index.plan.notes["vision"], index.plan.frames
        cards = cards_in(row.context, note["card_tokens"], note["text_tokens"])
        row.more["images_at_once"] = len(cards) + frames_beside(len(cards), row.context, note, frames)
        for card in reading.lost[:1]:
            row.fail(
                self.name,
                f"an image at a depth of {DEPTHS[card]:.0%} is not read ({_said(reading, card)}), "
                "though it is at a short length",
            )

    def unchecked(self, index: SampleIndex, row: LengthResult) -> dict[str, str]:
        if row.prompt:
            return {self.name: "with --prompt, images are read only at a short length"}
        if (shown := row.get("images_at_once")) and shown < row.get("images")["frames"]:
            return {self.name: f"its prompt had room for only {shown} images at once"}
        return {}

    def shorten(self, result: Result, unchecked: dict[str, str]) -> dict[str, str]:
        left_out = result.prompts.get("frames") and self.name not in result.settings["tasks"]
        return unchecked | ({self.name: "left out by --checks"} if left_out else {})

    def sections(self, result: Result) -> Iterable[Section]:
        rows = [
            {"context": str(row.context), "depth": f"{card['depth']:.0%}", "drawn": card["name"]}
            | {
                "answer": " | ".join(each.strip() for each in card["answers"]),
                "read": "yes" if card["read"] else "NO",
            }
            for row in result.lengths
            for card in row.get("cards") or ()
        ]
        if rows:
            table = Table(
                rows, words=("drawn", "answer", "read"), meaning="The model is given each first name."
            )
            yield Section("Names in images", [table], Depth.PAGE)


CHECK = Vision()
