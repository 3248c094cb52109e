"""Chooses the next follow-ups, once the timed prompts have shown which lengths are worth them."""

from collections.abc import Sequence

from edgectx.checks.check import Stage
from edgectx.checks.loaded import checks_on
from edgectx.core.index import SampleIndex
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult
from edgectx.core.samples import Target
from edgectx.search.actions import Action, FollowUp, Pass
from edgectx.search.judge import FOLLOW_UP_STAGES, judge, judge_follow_ups, with_timed_rows
from edgectx.search.regressions import find_regressions, of_checks
from edgectx.util.units import LENGTH_STEP, middle_length


def _is_settled(row: LengthResult) -> bool:
    return bool(row.failed or "error" in row.reasons)


class _FollowUps:
    def __init__(self, index: SampleIndex) -> None:
        self._index, self._settings, self._top = index, index.settings, index.top
        self._checks = checks_on(index, Stage.EACH_LENGTH)
        self._asked = [target.length for target in index.plan.targets if target.length <= index.top]

    def _row(self, length: int) -> LengthResult:
        """By the follow-ups alone."""
        judge_follow_ups(self._index, row := LengthResult(context=length))
        return row

    def _pending(self, length: int) -> list[Probe]:
        if self._index.follow_ups.fatal(length):
            return []
        checks = (c for c in self._checks if not (c.longest_first and self._spares(length)))
        return [probe for check in checks for probe in check.pending(self._index, Target(length))]

    def _spares(self, length: int) -> bool:
        """Whether the checks that go longest first are left out here. They cost too much to fill a table."""
        return self._waits_for_a_longer(length) or bool(self._row(length).failed)

    def _waits_for_a_longer(self, length: int) -> bool:
        """A gate is lost once any length fails, so there the shorter ones wait for good."""
        longer = min((other for other in (*self._asked, self._top) if other > length), default=None)
        if longer is None:
            return False
        return bool(self._settings.require) or not _is_settled(self._row(longer))

    def _batch(self, probes: Sequence[Probe]) -> FollowUp | None:
        """Controls come first: what fails its control is not worth a long prompt."""
        if self._index.follow_ups.out_of_time:
            probes = [probe for probe in probes if not probe.budgeted]
        if not probes:
            return None
        first = min(probes, key=lambda probe: (not probe.kind.control, probe.target.length))
        length = first.target.length
        alike = {p.target: p for p in probes if (p.kind, p.target.length) == (first.kind, length)}
        # The budget is looked at between actions.
        return FollowUp(Target(length), (first,) if self._settings.budget else tuple(alike.values()))

    def _once(self) -> FollowUp | None:
        for check in checks_on(self._index, Stage.ONCE):
            if probes := check.pending(self._index, Target(self._top)):
                return FollowUp(Target(probes[0].target.length), tuple(probes))
        return None

    def _spread(self, lengths: Sequence[int]) -> FollowUp | None:
        """Under a budget every check and length gets its first probe before any gets its second."""
        if not self._settings.budget:
            return None
        waiting = [probe for length in lengths for probe in self._pending(length)]
        first = min((probe.turn for probe in waiting if probe.turn is not None), default=0)
        return self._batch([probe for probe in waiting if probe.turn == first])

    def _at(self, length: int, *, all_checks: bool, first: Sequence[str] = ()) -> FollowUp | None:
        """Unless all are wanted, the first check that settles the length is the last."""
        row, pending = self._row(length), self._pending(length)
        names = sorted(dict.fromkeys(probe.decides for probe in pending), key=lambda name: name not in first)
        batch = self._batch([probe for probe in pending if probe.decides == names[0]])
        settled = bool(set(row.failed) - set(names)) or ("error" in row.reasons and not row.failed)
        return None if settled and not all_checks else batch

    def gate(self) -> Action | None:
        index = self._index
        if self._top < index.plan.targets[-1].length or find_regressions(index, index.timed_rows):
            return None
        if action := self._once():
            return action
        top = LengthResult(context=self._top)
        for check in checks_on(index, Stage.ONCE):
            check.judge(index, top)
            if _is_settled(top) or not check.is_complete(index, top):
                return None
        if action := self._spread(self._asked):
            return action
        for length in self._asked:
            if action := self._at(length, all_checks=False):
                return action
            if _is_settled(self._row(length)) or of_checks(
                index, judge(index, Target(length), follow_ups=True)
            ):
                return None
        return self.last(self._top)

    def last(self, length: int) -> Action | None:
        """The last stage, at a length that has passed the others."""
        row = self._row(length)
        if _is_settled(row) or not all(check.is_complete(self._index, row) for check in self._checks):
            return None
        checks = checks_on(self._index, Stage.LAST)
        probes = [probe for check in checks for probe in check.pending(self._index, Target(length))]
        return FollowUp(Target(length), (probes[0],)) if probes else None

    def within_the_last_stage(self, length: int) -> Action | None:
        """It takes too long to narrow a failure down, so a run steps down to the lengths asked for."""
        if self._settings.require or not self._row(length).failed:
            return self.last(length)
        for shorter in (each for each in reversed(self._asked) if each < length):
            # The failure may have taken away what answered for this length.
            if action := self._at(shorter, all_checks=False):
                return action
            if not _is_settled(self._row(shorter)):
                return self._confirm(shorter) or self.last(shorter)
        return None

    def _narrow(self, low: int, failing: LengthResult) -> Action | int:
        """The longest length that passes the follow-ups, or what must be asked to find it."""
        high, passing = failing.context, low
        refine = self._settings.refine and not self._settings.budget
        likely = list(filter(None, (check.likely_to_pass(self._index, failing) for check in self._checks)))
        while refine and failing.failed and high - low > LENGTH_STEP:
            length = next((each for each in likely if low < each < high), middle_length(low, high))
            if action := self._at(length, all_checks=False, first=failing.failed):
                timed_first = any(check.needs_timed_prompt(self._index) for check in self._checks)
                return (self._confirm(length) if timed_first else None) or action
            if _is_settled(self._row(length)):
                high = length
            else:
                low = length
                passing = (
                    passing if any(c.says_nothing_at(self._index, length) for c in self._checks) else length
                )
        return passing

    def run(self) -> Action | None:
        lengths = sorted({*self._asked, self._top} - {0})
        if action := self._once() or self._spread(lengths):
            return action
        low, failing = self._index.plan.floor - LENGTH_STEP, None
        for length in lengths:
            # Above a failure the lengths asked for still complete the table, unless the board dies there.
            if length in self._asked or failing is None:
                if action := self._at(length, all_checks=length in self._asked):
                    return action
                if _is_settled(row := self._row(length)):
                    failing = failing or row
                elif failing is None:
                    low = length
            if self._index.follow_ups.fatal(length):
                break
        found = self._narrow(low, failing) if failing else low
        if not isinstance(found, int):
            return found
        return self._confirm(found) or (self.last(found) if found in self._passing else None)

    @property
    def _passing(self) -> list[int]:
        return [
            row.context for row in self._index.timed_rows if row.status == "pass" and row.context <= self._top
        ]

    def _confirm(self, length: int) -> Pass | None:
        """The verdict's own length is always run cold."""
        if not self._top or length < min(self._index.plan.floor, *self._asked, self._top):
            return None
        row = next((row for row in self._index.timed_rows if row.context == length), None)
        done = row and (row.status in ("fail", "error") or (row.status == "pass" and row.cold))
        return None if done else Pass(Target(length))


def first_controls(index: SampleIndex) -> FollowUp | None:
    probes = [
        probe for check in checks_on(index, *FOLLOW_UP_STAGES) for probe in check.pending_controls(index)
    ]
    return FollowUp(Target(probes[0].target.length), (probes[0],)) if probes else None


def next_follow_up(index: SampleIndex) -> Action | None:
    if not checks_on(index, *FOLLOW_UP_STAGES):
        return None
    planner = _FollowUps(with_timed_rows(index))
    kinds = [kind for check in checks_on(index, Stage.LAST) for kind in check.kinds]
    if begun := [sample.target.length for sample in index.samples if sample.kind in kinds]:
        return planner.within_the_last_stage(begun[-1])
    return planner.gate() if index.settings.require else planner.run()
