"""Turns the engine's progress into stages and time left."""

from collections.abc import Callable, Sequence

from edgectx.core.prompt import Probe, TimedPrompt
from edgectx.core.samples import CONTROL_KINDS, CONTROLS, EXAM_KINDS, EXAMS, Json, Kind, Target
from edgectx.run.eta import EtaEstimator, Span
from edgectx.search.actions import Question
from edgectx.util.progress import Progress
from edgectx.util.units import format_wait

_DOING = {
    Kind.LOAD: "allocating",
    Kind.PREFILL: "reading the prompt",
    Kind.ANSWER: "answering",
    Kind.DECODING: "checking the answer",
    Kind.WITNESS: "checking that it was all read",
    Kind.PERPLEXITY: "scoring perplexity",
    Kind.NEEDLE: "asking for needles",
}
# An answer and its check, in prompt tokens of like cost.
_ANSWER_COST = 192
_WORTH_A_NOTE_S = 300


def _spans(trial: TimedPrompt) -> dict[Kind, Span]:
    length = len(trial.prompt)
    probes = {kind: (p.start, len(p.prompt)) for kind, p in trial.probes.items() if isinstance(p, Probe)}
    return {Kind.ANSWER: (length, length + _ANSWER_COST), **probes}


class ProgressReporter:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self._pace = EtaEstimator()
        self._title = ""
        self._has_estimated = False
        self._work: dict[tuple[Target, Kind], Span] = {}
        self._whole: list[Span] = []

    def expect(self, top: TimedPrompt, shared: Sequence[TimedPrompt]) -> None:
        """The pass ahead. What refining will add can't be known until it is over."""
        self._work = {(top.target, Kind.PREFILL): (0, len(top.prompt))}
        for trial in (top, *shared):
            self._work |= {(trial.target, kind): span for kind, span in _spans(trial).items()}
        self._whole = list(self._work.values())

    def _tell(self, detail: str, current: Sequence[Span] = ()) -> None:
        left, whole = (
            self._pace.seconds_for([*current, *self._work.values()]),
            self._pace.seconds_for(self._whole),
        )
        if left and whole:
            if not self._has_estimated:
                self._has_estimated = True
                self.progress.note(f"The pass ahead should take about {format_wait(left)}.")
            self.progress.advance(max(0.0, 1 - left / whole), detail, left)

    def _stage(self, title: str) -> None:
        if title != self._title:
            self._title = title
            self.progress.stage(title)

    def questions_left(self, question: Question, done: int, count: int) -> None:
        what = "questions" if question.kind is Kind.QUESTION else "the questions' controls"
        self._stage(f"{question.length} tokens: asking {what}")
        left = self._pace.seconds_for([(0, question.length)] * (count - done))
        if left and not done and left > _WORTH_A_NOTE_S:
            self.progress.note(f"These {count} should take about {format_wait(left)}. --budget sets a limit.")
        self.progress.advance(done / count, f"{question.part.name}, question {question.number + 1}", left)

    def begin(self, target: Target, kind: Kind) -> Callable[[Json], None]:
        """Announces a step, and returns the listener for its progress."""
        if kind in CONTROL_KINDS or target.case == CONTROLS:
            self._stage("Running the controls")
        elif kind in (Kind.WINDOW, Kind.WINDOW_CONTROL):
            self._stage(f"{target.length} tokens: reading the perplexity curve")
        elif kind not in EXAM_KINDS and target.case != EXAMS:
            self._stage(f"{target.case or f'{target.length} tokens'}: {_DOING[kind]}")
        span = self._work.pop((target, kind), None)
        if span:
            self._tell("", [span])
        last = {"at": 0, "s": 0.0}

        def on_progress(event: Json) -> None:
            if "cooling_c" in event:
                self.progress.advance(0, f"cooling down, now {event['cooling_c']:.0f} C", None)
            elif "soaking" in event:
                self.progress.advance(0, "heat-soaking", None)
            elif kind is Kind.PREFILL and span:
                self._pace.observe((int(last["at"]), event["at"]), event["s"] - last["s"])
                last.update(event)
                self._tell(f"{event['at']} of {span[1]} tokens", [(event["at"], span[1])])

        return on_progress

    def timed(self, tokens: int, seconds: float) -> None:
        self._pace.observe((0, tokens), seconds)
