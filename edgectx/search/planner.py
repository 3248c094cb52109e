"""Chooses the next thing to measure. It keeps no state, so a resumed run retraces the same path."""

from edgectx.checks.loaded import JUDGES, checks_on
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import LOAD, PREFILL
from edgectx.core.results import LengthResult
from edgectx.core.samples import FailureCause, Target
from edgectx.metrics.registry import METRICS
from edgectx.search.actions import Action, Load, Pass, RollBack
from edgectx.search.deaths import needs_a_shorter_length
from edgectx.search.follow_ups import first_controls, next_follow_up
from edgectx.search.judge import FAILS_AT_LOAD, judge, still_to_do
from edgectx.search.marginal import second_look, settled_failure
from edgectx.search.retakes import retake, retake_for_export
from edgectx.util.units import LENGTH_STEP, middle_length

_SEEN_WHEN_SHARED = {each.name for each in JUDGES if each.from_a_shared_pass}


def _likely_bound(index: SampleIndex, low: int, failing: LengthResult) -> int | None:
    """A length strictly between the two, or None where the failure has no trend to follow."""
    forecasts = (metric.likely_to_fit(index, failing) for metric in METRICS if metric.name in failing.failed)
    if not (tests := list(filter(None, forecasts))):
        return None
    between = range(low + LENGTH_STEP, failing.context, LENGTH_STEP)
    return max((length for length in between if all(fits(length) for fits in tests)), default=between[0])


class _Lengths:
    def __init__(self, index: SampleIndex, reach: int) -> None:
        self._index, self._reach = index, reach
        targets = [target for target in index.targets if not index.beyond_claim(target)]
        self._rows = {target.length: judge(index, target) for target in targets}
        self._asked = [target.length for target in index.plan.targets if target.length in self._rows]
        self._ceiling = next((row for row in self._rows.values() if row.status in ("fail", "error")), None)
        self._below = [n for n in self._rows if self._ceiling is None or n < self._ceiling.context]
        self._nothing = index.plan.floor - LENGTH_STEP

    def _loaded(self, length: int) -> bool:
        return bool(self._index.results(Target(length), LOAD))

    def _ceiling_to_refine(self) -> LengthResult | None:
        row = self._ceiling
        if row is None or not self._index.settings.refine:
            return None
        # A crash or a refusal is an error only until a shorter length has worked, so one must be tried.
        return row if row.failed or needs_a_shorter_length(self._index, Target(row.context)) else None

    def _failed_at_load(self, row: LengthResult) -> bool:
        return all(sample.kind is LOAD for sample in self._index.of(Target(row.context)))

    def survey(self) -> Action | None:
        """The memory bound, from loads alone: the cache is allocated whole at load."""
        for length in self._below:
            died_loading = any(sample.death for sample in self._index.of(Target(length), LOAD))
            if (length in self._asked or died_loading) and not self._loaded(length):
                return Load(Target(length))
        if (row := self._ceiling_to_refine()) and self._failed_at_load(row):
            low = max(filter(self._loaded, self._below), default=self._nothing)
            if row.context - low > LENGTH_STEP:
                return Load(Target(middle_length(low, row.context)))
        return None

    def way_down(self) -> Action | None:
        for length in reversed(self._asked):
            row = self._rows[length]
            timed = row.ttft_s is not None and not row.cold and length <= self._reach
            if timed and still_to_do(self._index, Target(length)):
                return RollBack(Target(length))
        return None

    def retake(self) -> Action | None:
        return retake(self._index, list(self._rows.values()))

    def _refinement(self, low: int) -> Action | None:
        row = self._ceiling_to_refine()
        if row is None or row.context - low <= LENGTH_STEP:
            return None
        if self._failed_at_load(row):
            return Pass(Target(row.context - LENGTH_STEP))
        length = _likely_bound(self._index, low, row) or middle_length(low, row.context)
        # Below the shortest length asked for, prompts are no longer prefixes of the open pass.
        on_open_pass = self._asked[0] <= length <= self._reach and _SEEN_WHEN_SHARED.issuperset(row.failed)
        return RollBack(Target(length)) if on_open_pass and row.failed else Pass(Target(length))

    def climb(self) -> Action | None:
        passing = [length for length in self._below if self._rows[length].status == "pass"]
        pending = [length for length in self._below if length in self._asked and length not in passing]
        refinement = self._refinement(max(passing + pending, default=self._nothing))
        if pending and not self._index.plan.shared_pass:
            return Pass(Target(pending[0]))
        if pending:
            # A pass that dies shows nothing of the lengths on its way, so after a death they go first.
            deadly = self._ceiling and self._ceiling.deaths and not self._failed_at_load(self._ceiling)
            top = refinement.target.length if refinement and not deadly else pending[-1]
            return Pass(Target(top), tuple(Target(length) for length in pending if length < top))
        if refinement is None and passing and not self._rows[passing[-1]].cold:
            return Pass(Target(passing[-1]))
        return refinement

    def gate(self) -> Action | None:
        """Board time goes to one question, and none is spent once it has been answered."""
        rows = list(self._rows.values())
        # The rest of an open pass is cheap, and shows where the trouble begins.
        if action := self.way_down():
            return action
        if any(settled_failure(self._index, row) for row in rows):
            return None
        if self._ceiling and self._ceiling.status == "error":
            # A crash or a refusal becomes a failure once a shorter length has worked.
            undecided = needs_a_shorter_length(self._index, Target(self._ceiling.context))
            return self.survey() or self.climb() if undecided else None
        looks = (second_look(self._index, row) for row in reversed(rows))
        action = self.survey() or self.retake() or next(filter(None, looks), None) or self.climb()
        return action or retake_for_export(self._index, rows)

    def fill_in(self) -> Action | None:
        """The cache size of lengths that only a shared pass has been through."""
        for length in self._rows:
            samples = self._index.of(Target(length))
            if samples and all(s.kind is not LOAD or s.death is FailureCause.GONE for s in samples):
                return Load(Target(length))
        return None


def _only_the_shortest(index: SampleIndex) -> Action | None:
    """No length can pass, so the board's time goes to one row of figures, and an answer to show."""
    target = index.plan.targets[0]
    tried = any(sample.kind is PREFILL or sample.death for sample in index.of(target))
    return None if tried or FAILS_AT_LOAD & set(judge(index, target).failed) else Pass(target)


def _next_own_prompt(index: SampleIndex) -> Action | None:
    """Except in a gate, every file is run, even above a failure: its answer is wanted."""
    rows = [judge(index, target) for target in index.plan.targets]
    gated = rows if index.settings.require else []
    if any(settled_failure(index, row) or row.status == "error" for row in gated):
        return None
    for row in rows:
        if not index.of(row.target) or row.status == "not_run":
            return Pass(row.target)
    looks = (second_look(index, row) for row in gated)
    return retake(index, rows) or next(filter(None, looks), None)


def _next_measurement(index: SampleIndex, reach: int) -> Action | None:
    if index.controls_died:
        return None
    if index.plan.own_prompts:
        return _next_own_prompt(index)
    if any(check.rules_out_every_length(index) for check in checks_on(index)):
        return _only_the_shortest(index)
    lengths = _Lengths(index, reach)
    if index.settings.require:
        return lengths.gate() or next_follow_up(index)
    action = (
        lengths.survey() or lengths.way_down() or lengths.retake() or lengths.climb() or lengths.fill_in()
    )
    return action or next_follow_up(index)


def next_action(index: SampleIndex, reach: int = 0) -> Action | None:
    """`reach` is the longest length that an open shared pass can be rolled back to."""
    action = _next_measurement(index, reach)
    return (first_controls(index) or action) if isinstance(action, Pass) else action
