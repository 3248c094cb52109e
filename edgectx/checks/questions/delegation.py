"""With --answer-on: which questions go to the host, which the board repeats, and whose answers count.

"Host" stands for the machine that the flag names, also where that is a faster board.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import Any

from edgectx.checks.questions.kinds import ON_THE_HOST, QUESTION, QUESTION_CONTROL
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.plan import TaskGroup, TaskSpec
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.metrics.free import MIN_FREE
from edgectx.metrics.memory import MAX_MEMORY
from edgectx.util.seeded import Seeded

# In the plan's notes: the machine's `name`, why it is `unused`, if it is, and if the run is `in_a_series`.
ANSWER_ON = "answer_on"
BOARD = "board"
_ONE_IN, _MAX_REPEATS = 16, 4
# What a gate, a bench or a memory limit rests on. Growth in memory shows only over several requests.
_MIN_REPEATS_TO_SIGN = 3
# Prompts that fill a length differ by less than this.
_AS_LONG = 0.95


def shows_fidelity(row: LengthResult) -> bool:
    return bool(row.get("fidelity")) and "fidelity" not in row.failed


def why_never(index: SampleIndex) -> str | None:
    """Why no answer of the host's counts, at any length."""
    note = index.plan.notes[ANSWER_ON]
    if sample := next((s for s in index.follow_ups.samples if s.data.get("disagreement")), None):
        task, length = sample.target.case.rpartition("#")[0], sample.target.length
        return (
            f"it disagreed with {note['name']} on {task} {sample.data['id']} at {length} tokens: "
            f"{sample.data['disagreement']}"
        )
    return note["unused"] or None


def _why_not_shown(index: SampleIndex, length: int) -> str | None:
    row = next((row for row in index.timed_rows if row.context == length), None)
    if row and shows_fidelity(row):
        return None
    if row and "fidelity" in row.failed:
        return "it fails fidelity"
    return (
        f"fidelity was not measured ({row.unmeasured.get('fidelity') if row else 'no timed prompt was run'})"
    )


@dataclass(frozen=True, eq=False)
class _Answered:
    """A question that the host has answered, with the board's repeat if there is one."""

    part: TaskSpec
    number: int
    target: Target
    host: Json
    board: Json | None

    @property
    def confirms(self) -> bool:
        """A near tie that cost the board marks is no fault, and no support for the host's score either."""
        return self.board is not None and self.board.get("score", -1) >= self.host.get("score", -1)


class Delegation:
    """Of one group's questions at one length, or of its controls if `length` is None."""

    def __init__(self, index: SampleIndex, group: TaskGroup, length: int | None) -> None:
        self._index, self._group, self._length = index, group, length
        self._note = index.plan.notes.get(ANSWER_ON)
        self._kind: Kind[Any] = QUESTION if length else QUESTION_CONTROL

    def _outcome(self, kind: Kind[Any], target: Target) -> Json | None:
        outcome = self._index.follow_ups.outcome(kind, target)
        return outcome.data if outcome else None

    @cached_property
    def _sent(self) -> list[_Answered]:
        places = (
            (part, number, part.target(length, number))
            for part in self._group.parts
            if (length := self._length or part.control_length)
            for number in range(part.most)
        )
        return [
            _Answered(part, number, target, host, self._outcome(self._kind, target))
            for part, number, target in places
            if (host := self._outcome(ON_THE_HOST[self._kind], target))
        ]

    @cached_property
    def _answered(self) -> list[_Answered]:
        return [each for each in self._sent if "answer" in each.host]

    def _without_fidelity(self) -> str | None:
        if self._length:
            return _why_not_shown(self._index, self._length)
        longest = max(part.control_length or 0 for part in self._group.parts)
        shown = any(row.context >= longest and shows_fidelity(row) for row in self._index.timed_rows)
        return None if shown else "fidelity was not shown at their length"

    def _failed_repeat(self) -> str | None:
        """A board that dies now and then would survive a few questions, and not all of them."""
        targets = {each.target for each in self._answered}
        for sample in (s for s in self._index.follow_ups.samples if s.kind is self._kind):
            if sample.target in targets and "disagreement" not in sample.data:
                cause = sample.detail if sample.death else sample.data["unscored"]
                return f"a repeated question got no answer ({cause})"
        return None

    def _outgrows_its_memory(self) -> str | None:
        """The peak is of the repeats alone, so what each one adds is carried forward over the rest."""
        steps = [each.board for each in self._answered if each.board and "memory" in each.board]
        if len(steps) < 2:
            return None
        settings, peaks = self._index.settings, [step["memory"]["peak_bytes"] for step in steps]
        growth = (max(peaks) - min(peaks)) / (len(steps) - 1) * (len(self._answered) - len(steps))
        lows = filter(None, (step["conditions"].get("lowest_available_bytes") for step in steps))
        rooms = [low - (MIN_FREE.of(settings) or 0) for low in lows]
        rooms += [limit - max(peaks)] if (limit := MAX_MEMORY.of(settings)) else []
        if growth and any(growth > room for room in rooms):
            return "its memory grew with each repeated question, and might not last for them all"
        return None

    @cached_property
    def why_not(self) -> str | None:
        """Why the board answers all of these itself."""
        if not self._note:
            return "--answer-on was not given"
        return (
            why_never(self._index)
            or self._without_fidelity()
            or self._failed_repeat()
            or self._outgrows_its_memory()
        )

    @cached_property
    def _to_repeat(self) -> list[_Answered]:
        """By the seed, and first those with the most marks: only they could pass a board wrongly."""
        settings = self._index.settings
        answered, done = self._answered, [each for each in self._answered if each.confirms]
        waiting = Seeded(settings.seed, f"repeats/{self._length}").shuffled(answered)
        waiting = sorted((each for each in waiting if not each.board), key=lambda e: -e.host.get("score", 0))
        first_round = sum(each.number < each.part.count for each in answered)
        share = min(_MAX_REPEATS, ceil(first_round / _ONE_IN))
        assert self._note
        is_gated = settings.require or self._note.get("in_a_series")
        signs = is_gated or MAX_MEMORY.of(settings) or MIN_FREE.of(settings)
        wanted = (max(share, _MIN_REPEATS_TO_SIGN if signs else 1) if self._length else 1) - len(done)
        chosen: list[_Answered] = []
        for needed in self._each_needs_a_repeat():
            if not any(each.board or each in chosen for each in needed):
                chosen.append(next(each for each in waiting if each in needed))
        return chosen + [each for each in waiting if each not in chosen][: max(0, wanted - len(chosen))]

    def _each_needs_a_repeat(self) -> list[list[_Answered]]:
        """The longest questions could kill the engine or set its peak, and fidelity reads one language."""
        long = _AS_LONG * max((each.host["size"] for each in self._answered), default=0)
        sets: dict[str | None, list[_Answered]] = defaultdict(list)
        for each in self._answered:
            if each.host["size"] >= long:
                sets[None].append(each)
            if self._length and "groups" in each.host:
                sets[each.host["groups"]["language"]].append(each)
        return list(sets.values())

    @cached_property
    def adopted(self) -> dict[Target, Json]:
        """The host's answers that count. None does until the board's repeats have borne them out."""
        if self.why_not or self._to_repeat:
            return {}
        assert self._note
        by = {"answered_by": self._note["name"]}
        return {each.target: each.host | by for each in self._answered if not each.board}

    def route(self, probes: Sequence[Probe]) -> list[Probe]:
        """What is to be asked next, and of whom, in place of these probes for the board."""
        if self.why_not:
            return list(probes)
        sent, name = {each.target: each for each in self._sent}, self._group.name
        if new := [probe for probe in probes if probe.target not in sent]:
            # The budget is the board's time.
            return [replace(each, kind=ON_THE_HOST[self._kind], turn=0.0, budgeted=False) for each in new]
        repeats = [
            Probe(self._kind, e.target, (e.part.name, e.number), name, f"{e.part.name}, repeating a question")
            for e in self._to_repeat
        ]
        return repeats + [probe for probe in probes if "answer" not in sent[probe.target].host]

    def describe(self) -> Json:
        """Who answered, for a row."""
        assert self._note
        declined = Counter(each.host["declined"] for each in self._sent if "declined" in each.host)
        return {
            "machine": self._note["name"] if self.adopted else BOARD,
            "answers": len(self.adopted),
            "repeated": 0 if self.why_not else sum(bool(each.board) for each in self._answered),
            "to_repeat": 0 if self.why_not else len(self._to_repeat),
            "why_the_board": self.why_not,
            "left_to_the_board": dict(declined),
        }
