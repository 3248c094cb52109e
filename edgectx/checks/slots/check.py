"""Slots: a length passes only if each of so many users gets all of it at once, within the limits."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any

from edgectx.checks.check import Check, Prober, Stage
from edgectx.checks.longer import at_the_baseline_s_verdict, holds_up
from edgectx.core.blocks import Section, Table
from edgectx.core.chat import COUNT_SLACK
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import LOAD, Kind
from edgectx.core.plan import Plan
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json, StepData
from edgectx.core.samples import Sample, Target
from edgectx.core.settings import Settings
from edgectx.metrics import decode, ttft
from edgectx.metrics.metric import SECONDS, Metric
from edgectx.metrics.timings import Timing, timing_of
from edgectx.util.cells import cell, rate
from edgectx.util.units import counted, format_time

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs

NAME = "slots"
_SHARE_OUT = "if its context is shared among them, start it with {total_context}"


class UsersData(StepData):
    # For each, `prompt_tokens` and the `TurnData` of its answer.
    users: list[Json]


USERS = Kind[UsersData](
    "slots", "serving all the users at once", follow_up=True, during="with every slot busy"
)


class _BusyTtft(Metric):
    name, field, label, column = "slots_ttft", "slots_ttft_s", "TTFT with every slot busy", "busy TTFT"
    unit, tolerance = SECONDS, ttft.METRIC.tolerance

    def worst_tolerated(self, before: float, tolerance: float) -> float:
        return ttft.METRIC.worst_tolerated(before, tolerance)

    def in_baseline(self, index: SampleIndex, row: LengthResult) -> float | None:
        """Scaled to this length by whichever allows more: in proportion, or by the square."""
        if not (index.plan.baseline and (then := at_the_baseline_s_verdict(index, self.field))):
            return None
        ratio = row.context / index.plan.baseline.max_context
        return then * max(ratio, ratio**2)

    def may_be_absent(self, index: SampleIndex, row: LengthResult) -> bool:
        # A longer length may have answered for this one.
        return True


_BUSY_TTFT = _BusyTtft()


def _tries(index: SampleIndex, length: int) -> list[Sample]:
    return [sample for sample in index.of(Target(length, NAME), USERS) if sample.measured]


def _not_served(user: Json) -> str | None:
    if "refused" in user:
        return f"the server refuses one ({user['refused']})"
    if user["counted"] and user["counted"] < user["prompt_tokens"] - COUNT_SLACK:
        return f"the server reads {user['counted']} of one's {user['prompt_tokens']} tokens"
    return None


def _judge(index: SampleIndex, timing: Timing[UsersData], row: LengthResult) -> None:
    users = timing.data["users"]
    served, busy = [user for user in users if not _not_served(user)], f"with {len(users)} users at once"
    ttft_s = max((user["ttft_s"] for user in served), default=None)
    rates = [user["decode_tps"] for user in served if user["decode_tps"]]
    decode_tps = min(rates, default=None)
    loads = (s.data for s in index.follow_ups.samples if s.kind is LOAD and s.allocated == row.context)
    effective: Json = next((load["effective"] for load in loads if "effective" in load), {})
    slots, held = effective.get("slots"), effective.get("context")
    figures = {"users": len(users), "served": len(served), "server_slots": slots, "slot_context": held}
    row.enter(NAME, figures | {"ttft_s": ttft_s, "decode_tps": decode_tps})
    if reason := next(filter(None, map(_not_served, users)), None):
        row.fail(NAME, f"{busy} {reason}; {_SHARE_OUT}")
        return
    if slots and slots < len(users):
        row.fail(
            NAME, f"the server has {counted(slots, 'slot')} for {len(users)} users, who wait for each other"
        )
        return
    row.enter(_BUSY_TTFT.field, ttft_s)
    for metric, value in ((ttft.METRIC, ttft_s), (decode.METRIC, decode_tps)):
        if value and (limit := metric.limit_in(index.settings)) and metric.is_beyond(value, limit):
            row.fail(metric.name, timing.with_cause(metric.beyond_words(value, limit, f" {busy}")))


def _standing(index: SampleIndex, length: int) -> Timing[UsersData] | None:
    """None while it is to be asked. A disturbed timing that fails the length is taken once more."""
    if not (tries := _tries(index, length)):
        return None
    timing: Timing[UsersData] = timing_of(index, USERS, tries[-1].data)  # type: ignore[arg-type]
    _judge(index, timing, row := LengthResult(context=length))
    return None if row.failed and NAME not in row.failed and timing.disturbed and len(tries) == 1 else timing


def _answered_for_at(index: SampleIndex, length: int) -> int | None:
    lengths = {sample.target.length for sample in index.follow_ups.samples if sample.kind is USERS}
    for longer in sorted(each for each in lengths if each > length):
        if timing := _standing(index, longer):
            _judge(index, timing, row := LengthResult(context=longer))
            if not row.failed and holds_up(index, longer):
                return longer
    return None


class Slots(Check):
    name, stage, kinds, selectable, switch = NAME, Stage.EACH_LENGTH, (USERS,), False, "--slots"
    metrics, fields, fails_as, longest_first = (_BUSY_TTFT,), (NAME,), (NAME,), True

    def is_asked(self, options: Any, settings: Settings) -> bool:
        return bool(settings.slots)

    def is_on(self, settings: Settings, plan: Plan) -> bool:
        return bool(settings.slots)

    def implied_by(self, result: Result) -> bool:
        return bool(result.settings["slots"])

    def prepare(self, inputs: "RunInputs") -> Prober | None:
        from edgectx.checks.slots.prober import SlotsProber

        return SlotsProber(inputs) if inputs.settings.slots else None

    def pending(self, index: SampleIndex, target: Target) -> Sequence[Probe]:
        if _standing(index, target.length) or _answered_for_at(index, target.length):
            return ()
        label, tries = f"{index.settings.slots} users", len(_tries(index, target.length))
        # A process that has served them once has their prompts in its cache.
        process = f"{NAME} {tries}"
        return [
            Probe(
                USERS, Target(target.length, NAME), (), NAME, label, budgeted=False, process=process, done=0
            )
        ]

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        if timing := _standing(index, row.context):
            _judge(index, timing, row)
        elif longer := _answered_for_at(index, row.context):
            row.unmeasured[NAME] = f"{longer} tokens pass with every slot busy"

    def unchecked(self, index: SampleIndex, row: LengthResult) -> dict[str, str]:
        timing = _standing(index, _answered_for_at(index, row.context) or row.context)
        users, gaps = timing.data["users"] if timing else [], {}
        if not all(user.get("counted") for user in users):
            gaps[NAME] = "the server gives no count to show that it reads each user's whole prompt"
        spans = sorted((user["ttft_s"], user["ended_s"]) for user in users if "refused" not in user)
        if spans and not any(later[0] < earlier[1] for earlier, later in combinations(spans, 2)):
            gaps["users at once"] = (
                "the server answered them one by one, so memory and decoding are those of one"
            )
        return gaps

    def remarks(self, row: LengthResult) -> Iterable[str]:
        if (slots := row.get(NAME)) and slots["ttft_s"]:
            yield f"{format_time(slots['ttft_s'])} with {slots['users']} users who each have that context"

    def sections(self, result: Result) -> Iterable[Section]:
        rows = [
            {"each user has": str(row.context), "users served": f"{slots['served']} of {slots['users']}"}
            | {
                "server's slots": cell(slots["server_slots"]),
                "a slot holds": cell(slots["slot_context"]),
                "slowest TTFT": cell(slots["ttft_s"], format_time),
            }
            | {"slowest tok/s": rate(slots["decode_tps"])}
            for row in result.lengths
            if (slots := row.get(NAME))
        ]
        yield Section("Several users at once", [Table(rows)] if rows else [])


CHECK = Slots()
