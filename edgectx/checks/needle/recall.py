"""Needles for an engine that takes only chat messages. It is asked for them, and its answers are read."""

from dataclasses import replace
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
from edgectx.core.plan import Capability, Plan
from edgectx.core.prompt import Prompt
from edgectx.core.requests import Control, Probe, Recall
from edgectx.core.samples import Target, Unmeasured
from edgectx.prompting.chat_prompts import ChatPrompts
from edgectx.prompting.haystack import Insert, spread
from edgectx.prompting.names import Needle
from edgectx.util.units import LENGTH_STEP

_ALL_AT_ONCE_TOKENS = 20 * MIN_ASKED


class RecallProber(Prober):
    def __init__(self, prompts: ChatPrompts, plan: Plan) -> None:
        self._prompts, self._opening = prompts, prompts.builder.opening
        # Without a prompt cache each question costs a whole prefill, so twelve are then asked in one.
        self._one_at_a_time = plan.can(Capability.PROMPT_CACHE)
        self._names, self._control = cache(self._invent), cache(self._write_control)
        if prompts.builder.frames:
            self._control = RecallProber(prompts.without_frames(), plan)._control
        prompts.plant(lambda length: self._placed(length, self._needles_in(length, 0)))

    def _invent(self, round_: int) -> list[Needle]:
        return list(islice(self._prompts.other_names(), round_ * MAX_ASKED, (round_ + 1) * MAX_ASKED))

    def _last_place(self, length: int) -> int:
        return self._prompts.last_place(length) - (0 if self._one_at_a_time else _ALL_AT_ONCE_TOKENS)

    def _needles_in(self, length: int, round_: int) -> list[Needle]:
        needles, size = self._names(round_), self._prompts.size
        space = self._last_place(length) - self._opening - size(self._prompts.canaries)
        counts = ((MAX_ASKED, 0.5), (MIN_ASKED, 0.8)) if self._one_at_a_time else ((MIN_ASKED, 0.8),)
        return next((needles[:n] for n, share in counts if size(needles[:n]) <= space * share), [])

    def _placed(self, length: int, needles: list[Needle]) -> list[Insert]:
        return list(
            zip(spread(self._opening, self._last_place(length) - 16, len(needles)), needles, strict=True)
        )

    def _recall(self, length: int, needles: list[Needle], beside: list[Insert]) -> Recall:
        prompts = self._prompts
        haystack = prompts.builder.build([*beside, *self._placed(length, needles)], length)
        keep = prompts.cut(haystack, length)
        asked = [prompts.asked(needle, haystack.needle_ends[needle] / keep) for needle in needles]
        if self._one_at_a_time:
            return Recall(Prompt(haystack.tokens, keep), asked)
        return Recall(
            Prompt(haystack.tokens, keep), asked, prompts.question_for_all(needles), _ALL_AT_ONCE_TOKENS
        )

    def _write_control(self, round_: int, group: int) -> Control:
        needles, length = self._names(round_)[group * MIN_ASKED :][:MIN_ASKED], CONTROL_LENGTH
        while self._prompts.size(needles) > (self._last_place(length) - self._opening) * 0.8:
            length += LENGTH_STEP
        target = Target(length, control_name(group, round_))
        return Control(NEEDLE_CONTROL, target, self._recall(length, needles, []))

    def request(self, probe: Probe) -> Recall | Unmeasured:
        length, (round_, most) = probe.target.length, probe.args or (0, MAX_ASKED)
        if not (needles := self._needles_in(length, round_)):
            return too_short(length)
        recall = self._recall(length, needles, self._prompts.placed_canaries(length))
        # Where fewer are wanted, they still span the whole depth.
        return replace(recall, needles=recall.needles[:: max(1, len(needles) // max(most, MIN_ASKED))])

    def controls(self, probe: Probe) -> list[Control]:
        round_ = probe.args[0] if probe.args else 0
        groups = len(self._needles_in(probe.target.length, round_)) // MIN_ASKED
        return [self._control(round_, group) for group in range(groups)]
