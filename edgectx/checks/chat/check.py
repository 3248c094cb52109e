"""Chat: a conversation fills the length turn by turn, and the engine keeps its cache as in the product."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from edgectx.checks.chat import recall, report
from edgectx.checks.chat.conversation import (
    COLD_TURN,
    OVERFLOW,
    TURN,
    TURN_CONTROL,
    Conversation,
    Exchange,
    size,
    turn_target,
)
from edgectx.checks.chat.flags import MAX_DRIFT, MIN_RECALL, RECALL_TOLERANCE
from edgectx.checks.chat.judge import NAME, RECALL_FIELD, judge_conversation, judge_timings
from edgectx.checks.chat.overflow import larger_window
from edgectx.checks.check import Check, Prober, Stage
from edgectx.checks.longer import at_the_baseline_s_verdict, holds_up
from edgectx.core.blocks import Chart, Section
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.plan import Plan
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample, Target
from edgectx.core.settings import Settings
from edgectx.metrics.metric import SCORE, Metric
from edgectx.metrics.turn_ttft import MAX_TURN_TTFT, TURN_TTFT
from edgectx.util.flag import refuse_idle
from edgectx.util.paths import user_path
from edgectx.util.units import LENGTH_STEP, round_down_length, round_up_length

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs


class _Recall(Metric):
    name, field, label, column = "recall", RECALL_FIELD, "recall in a conversation", "recall"
    unit, more_is_worse, tolerance = SCORE, False, RECALL_TOLERANCE

    def in_baseline(self, index: SampleIndex, row: LengthResult) -> float | None:
        return at_the_baseline_s_verdict(index, self.field)

    def may_be_absent(self, index: SampleIndex, row: LengthResult) -> bool:
        # A longer length may have answered for this one.
        return True


def _probe(
    kind: Kind[Exchange], target: Target, label: str, process: str, *args: Any, done: float = 1
) -> Probe:
    return Probe(kind, target, args, NAME, label, budgeted=False, process=process, done=done)


def _next_turn(conversation: Conversation, kind: Kind[Exchange]) -> list[Probe]:
    if (number := conversation.next_number) is None:
        return []
    done = size(conversation.turns[-1]) / conversation.length if number > 1 else 0
    return [_probe(kind, turn_target(conversation.length, number), f"turn {number}", kind, number, done=done)]


def _wanted(conversation: Conversation) -> list[Probe]:
    index, length = conversation.index, conversation.length
    if conversation.has_failed or not index.plan.notes[NAME]["whole"] or conversation.next_number:
        return _next_turn(conversation, TURN)
    if conversation.died_past_the_window:
        return []
    if not (conversation.afterwards(OVERFLOW) or larger_window(index, length)):
        return [_probe(OVERFLOW, Target(length, OVERFLOW), "past the window", TURN)]
    if conversation.afterwards(COLD_TURN):
        return []
    # A cache that has gone bad may spoil all that its process does afterwards.
    return [_probe(COLD_TURN, Target(length, COLD_TURN), "the last turn", COLD_TURN)]


def _conversations(index: SampleIndex, shortest: int = 0) -> Iterable[Conversation]:
    lengths = {sample.target.length for sample in index.follow_ups.samples if sample.kind is TURN}
    return (Conversation(index, length) for length in sorted(lengths) if length >= shortest)


def _passes(conversation: Conversation) -> bool:
    judge_conversation(conversation, row := LengthResult(context=conversation.length))
    return not (row.reasons or _wanted(conversation))


def _deciding(index: SampleIndex, length: int) -> Conversation | None:
    """The length's own conversation; or a longer one that passes, or was too slow within this length."""
    for each in _conversations(index, length):
        if each.length == length:
            return each
        too_slow = each.slow and not each.is_in_doubt and size(each.slow.data) <= length
        if (too_slow or _passes(each)) and holds_up(index, each.length):
            return each
    return None


def _control_died(index: SampleIndex) -> Sample | None:
    length = index.plan.notes[NAME]["control_length"]
    return index.follow_ups.cannot_load(length) or index.follow_ups.fatal(length, of_controls=True)


def _why_no_recall(note: Json) -> str:
    if not note["whole"]:
        return "chat is not in --checks, so the conversation was only timed"
    return "--chat is replayed unchanged" if "file" in note else "left out by --min-chat-recall 0"


def _gaps_in_a_replay(file: Json, row: LengthResult) -> dict[str, str]:
    gaps = {}
    if file["tokens"] > row.context:
        gaps["later turns"] = f"{file['name']} needs {file['tokens']} tokens, and was replayed only in part"
    elif file["tokens"] <= row.context - LENGTH_STEP:
        gaps["later turns"] = f"{file['name']} fills only {file['tokens']} tokens"
    return gaps | (
        {"tools": f"the model's chat template leaves out {file['left_out']}"} if file["left_out"] else {}
    )


class Chat(Check):
    name, stage, kinds = NAME, Stage.EACH_LENGTH, (TURN, TURN_CONTROL, OVERFLOW, COLD_TURN)
    metrics, limits, fields = (TURN_TTFT, _Recall()), (MAX_TURN_TTFT, MIN_RECALL, MAX_DRIFT), (NAME,)
    fails_as, longest_first = (NAME,), True

    def is_default(self, options: Any, limits: Json) -> bool:
        return bool(options.chat or limits.get(MAX_TURN_TTFT.key))

    def is_asked(self, options: Any, settings: Settings) -> bool:
        return bool(NAME in settings.tasks or options.chat or MAX_TURN_TTFT.of(settings))

    def is_on(self, settings: Settings, plan: Plan) -> bool:
        return NAME in plan.notes

    def implied_by(self, result: Result) -> bool:
        return NAME in result.prompts.get("exams", {}) and NAME not in result.settings["tasks"]

    def check_options(self, options: Any, settings: Settings) -> None:
        if options.chat:
            from edgectx.prompting.messages import read_recordings

            # A pipe can be read only once.
            if (path := user_path(options.chat)).is_file() or not path.exists():
                read_recordings(path)
        if NAME not in settings.tasks and not settings.soak:
            refuse_idle(options, [MAX_DRIFT.name], "chat in --checks, or --soak")
        if options.min_chat_recall and (options.chat or NAME not in settings.tasks):
            refuse_idle(options, [MIN_RECALL.name], "a built conversation: chat in --checks, and no --chat")
        if not (settings.soak or (self.is_asked(options, settings) and not options.chat)):
            refuse_idle(options, ["turn_tokens"], "a built conversation: chat in --checks, or --soak")

    def prepare(self, inputs: "RunInputs") -> Prober:
        from edgectx.checks.chat.prober import ChatProber

        return ChatProber(inputs, whole=NAME in inputs.settings.tasks)

    def pending_controls(self, index: SampleIndex) -> Sequence[Probe]:
        if not recall.facts_of(index) or _control_died(index):
            return ()
        return _next_turn(recall.control_of(index), TURN_CONTROL)

    def rules_out_every_length(self, index: SampleIndex) -> bool:
        return recall.weak_control(index) is not None

    def pending(self, index: SampleIndex, target: Target) -> Sequence[Probe]:
        if controls := self.pending_controls(index):
            return controls
        if recall.weak_control(index) or _control_died(index):
            return ()
        conversation = _deciding(index, target.length) or Conversation(index, target.length)
        holds = conversation.length == target.length >= index.plan.notes[NAME]["shortest"]
        return _wanted(conversation) if holds else ()

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        if reason := recall.weak_control(index):
            row.fail(NAME, reason)
        elif row.context > index.top and not Conversation(index, row.context).turns:
            return
        elif recall.facts_of(index) and (death := _control_died(index)):
            row.fail(death.fails_as, f"{death.detail}, even in a short conversation")
        elif conversation := _deciding(index, row.context):
            if conversation.length > row.context:
                judge_timings(conversation, row)
                held = f"the conversation was held at {conversation.length} tokens"
                row.unmeasured |= {name: held for name in (NAME, RECALL_FIELD) if not row.get(name)}
            elif not conversation.is_in_doubt:
                judge_conversation(conversation, row)
            if not recall.facts_of(index):
                row.unmeasured[RECALL_FIELD] = _why_no_recall(index.plan.notes[NAME])
        elif index.top < (shortest := index.plan.notes[NAME]["shortest"]):
            row.fail(NAME, f"a conversation needs {shortest} tokens")

    def says_nothing_at(self, index: SampleIndex, length: int) -> bool:
        return length < index.plan.notes[NAME]["shortest"] and not _deciding(index, length)

    def is_complete(self, index: SampleIndex, row: LengthResult) -> bool:
        return not (self.says_nothing_at(index, row.context) or self.pending(index, row.target))

    def likely_to_pass(self, index: SampleIndex, failing: LengthResult) -> int | None:
        """Just short of the turn at which a conversation has failed."""
        for each in _conversations(index, failing.context):
            if turn := each.refused or each.cut_short or (each.slow and each.slow.data):
                return round_up_length(size(turn)) - LENGTH_STEP
            if (death := index.follow_ups.fatal(each.length)) and death.kind is TURN:
                return round_down_length(death.data["prompt_tokens"])
        return None

    def extra_lengths(self, index: SampleIndex) -> Iterable[int]:
        slow = (each.slow for each in _conversations(index) if not each.is_in_doubt)
        lengths = (max(index.plan.floor, round_up_length(size(each.data))) for each in slow if each)
        return lengths if index.settings.refine else ()

    def unchecked(self, index: SampleIndex, row: LengthResult) -> dict[str, str]:
        if not (conversation := _deciding(index, row.context)):
            return {}
        judge_conversation(conversation, held := LengthResult(context=conversation.length))
        note, gaps = index.plan.notes[NAME], {}
        if not note["facts"]:
            gaps["recall"] = _why_no_recall(note)
        elif not any(fact["where"] == recall.SYSTEM for fact in note["facts"]):
            gaps["system prompt"] = "the model's chat template takes none"
        if reason := held.more[NAME].get("cold", {}).get("unmeasured"):
            gaps["cache"] = f"the last turn could not be held against a cold reading: {reason}"
        if file := note.get("file"):
            gaps |= _gaps_in_a_replay(file, row)
        return gaps

    def remarks(self, row: LengthResult) -> Iterable[str]:
        return report.remarks(row)

    def sections(self, result: Result) -> Iterable[Section]:
        return report.sections(result)

    def charts(self, result: Result) -> Iterable[Chart]:
        return report.charts(result)


CHECK = Chat()
