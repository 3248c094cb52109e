"""Turns the engine's progress into stages and time left."""

from collections.abc import Callable, Sequence
from typing import Any

from edgectx.agent.prompts import FIRST_IMAGE_TOKEN
from edgectx.core.kinds import ANSWER, PREFILL, Kind, Work
from edgectx.core.prompt import TimedPrompt
from edgectx.core.requests import Probe, Span
from edgectx.core.sample_data import Json
from edgectx.core.samples import CONTROLS, FOLLOW_UPS, Target
from edgectx.run.eta import EtaEstimator
from edgectx.util.progress import Progress
from edgectx.util.units import format_wait

# An answer and its check, in prompt tokens of like cost.
_ANSWER_COST = 192
_WORTH_A_NOTE_S = 300
_WORTH_ANOTHER_MACHINE_S = 1800


class ProgressReporter:
    def __init__(self, progress: Progress, questions: Sequence[Span] = ()) -> None:
        """`questions` are the prompts that --answer-on would take off the board."""
        self.progress, self._questions = progress, questions
        self._pace = EtaEstimator()
        self._title = ""
        self._has_estimated = self._has_images = False
        self._work: dict[tuple[Target, Kind[Any]], Span] = {}
        self._whole: list[Span] = []

    def expect(
        self,
        top: TimedPrompt,
        shared: Sequence[TimedPrompt],
        spans: Callable[[Target], dict[Kind[Any], Span]],
    ) -> None:
        """The pass ahead. What refining will add can't be known until it is over."""
        self._work = {(top.target, PREFILL): (0, len(top.prompt))}
        for each in (top, *shared):
            answer = {ANSWER: (len(each.prompt), len(each.prompt) + _ANSWER_COST)}
            self._work |= {(each.target, kind): span for kind, span in (answer | spans(each.target)).items()}
        self._whole = list(self._work.values())
        self._has_images = max(top.prompt.tokens) >= FIRST_IMAGE_TOKEN

    def _tell(self, detail: str, current: Sequence[Span] = ()) -> None:
        left, whole = (
            self._pace.seconds_for([*current, *self._work.values()]),
            self._pace.seconds_for(self._whole),
        )
        if left and whole:
            if not self._has_estimated:
                self._has_estimated = True
                images = ", plus the time to encode its images" * self._has_images
                self.progress.note(f"The pass ahead should take about {format_wait(left)}{images}.")
            self._mention_answer_on(whole)
            self.progress.advance(max(0.0, 1 - left / whole), detail, left)

    def _mention_answer_on(self, pass_s: float) -> None:
        questions_s = self._pace.seconds_for(self._questions)
        if questions_s and pass_s + questions_s > _WORTH_ANOTHER_MACHINE_S:
            self._questions = ()
            self.progress.note(
                f"With its questions this run may take about {format_wait(pass_s + questions_s)}. "
                "--answer-on host would leave the board only a few of them."
            )

    def _stage(self, title: str) -> None:
        if title != self._title:
            self._title = title
            self.progress.stage(title)

    def follow_up(self, probe: Probe, done: int, count: int) -> None:
        length = probe.target.length
        self._stage(f"{length} tokens: {probe.kind.doing}")
        if probe.done is not None:
            self.progress.advance(probe.done, probe.label, None)
            return
        done, count = probe.place or (done, count)
        # A request reads its whole prompt. Scoring may go on from the last step's cache.
        whole = probe.kind.work is Work.REQUEST
        left = self._pace.seconds_for([(0, length)] * (count - done)) if whole else None
        if left and not done and left > _WORTH_A_NOTE_S:
            self.progress.note(f"These {count} should take about {format_wait(left)}. --budget sets a limit.")
        self.progress.advance(done / count, probe.label, left)

    def begin(self, target: Target, kind: Kind[Any]) -> Callable[[Json], None]:
        """Announces a step, and returns the listener for its progress."""
        if not (kind.follow_up or target.case == FOLLOW_UPS):
            doing = f"{target.case or f'{target.length} tokens'}: {kind.doing}"
            self._stage("Running the controls" if kind.control or target.case == CONTROLS else doing)
        span = self._work.pop((target, kind), None)
        if span:
            self._tell("", [span])
        last = {"at": 0, "s": 0.0}

        def on_progress(event: Json) -> None:
            if "cooling_c" in event:
                self.progress.advance(0, f"cooling down, now {event['cooling_c']:.0f} C", None)
            elif "soaking" in event:
                self.progress.advance(0, "heat-soaking", None)
            elif kind is PREFILL and span:
                self._pace.observe((int(last["at"]), event["at"]), event["s"] - last["s"])
                last.update(event)
                self._tell(f"{event['at']} of {span[1]} tokens", [(event["at"], span[1])])

        return on_progress

    def timed(self, tokens: int, seconds: float) -> None:
        self._pace.observe((0, tokens), seconds)
