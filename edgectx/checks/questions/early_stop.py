"""A gate stops asking once no answer to the remaining questions could change its outcome."""

from bisect import bisect_left
from collections.abc import Sequence

from edgectx.checks.questions.group_score import MIN_ANSWERS, GroupScore, Place
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.metrics.free import MIN_FREE
from edgectx.metrics.memory import MAX_MEMORY
from edgectx.util.units import counted

# In a gate's plan, by task: whether it `may_pass` before its last question, and its cases' `languages`.
EARLY_STOP = "early_stop"


def _may_stop(score: GroupScore) -> bool:
    """A baseline is compared, and an export may become one, so both need whole scores."""
    index = score.index
    if index.settings.exported or index.plan.baseline or EARLY_STOP not in index.plan.notes:
        return False
    # The line is not known until the controls are.
    return bool(score.unasked) and not score.unasked_controls


def _may_pass(score: GroupScore) -> bool:
    """Under a memory limit any request could still fail the length."""
    settings, notes = score.index.settings, score.index.plan.notes[EARLY_STOP]
    if MAX_MEMORY.of(settings) or MIN_FREE.of(settings):
        return False
    enough = sum(len(sheet.asked) for sheet in score.wanted) >= MIN_ANSWERS
    return enough and all(notes[part.name]["may_pass"] for part in score.group.parts)


def _supposing(score: GroupScore, places: Sequence[Place], mark: float) -> GroupScore:
    def outcome(task: str, number: int) -> Json:
        if not (languages := score.index.plan.notes[EARLY_STOP][task]["languages"]):
            return {"score": mark}
        return {"score": mark, "groups": {"language": languages[number], "tags": (), "languages": ()}}

    return score.supposing({place: outcome(*place) for place in places})


def _outcome_if(score: GroupScore, mark: float) -> LengthResult | None:
    """With this mark for every question left. None if that decides nothing, or calls for another round."""
    whole, row = _supposing(score, score.unasked, mark), LengthResult(context=score.length)
    if whole.unasked or whole.why_unmeasured() or whole.decide(row) or row.unmeasured:
        return None
    return row


def _settled(score: GroupScore) -> LengthResult | None:
    name = score.group.name
    if (at_best := _outcome_if(score, 1.0)) and at_best.failed:
        left = counted(len(score.unasked), "question")
        at_best.reasons[name] = f"even with full marks for the {left} left, {at_best.reasons[name]}"
        return at_best
    at_worst = _outcome_if(score, 0.0) if _may_pass(score) else None
    return at_worst if at_worst and not at_worst.failed else None


def settled(score: GroupScore) -> LengthResult | None:
    """The group's outcome, as a row of its own, if questions are left and can't change it."""
    return _settled(score) if _may_stop(score) else None


def surely_needed(score: GroupScore, places: Sequence[Place]) -> int:
    """How many of these, in this order, must be answered before the outcome could be settled."""
    if not _may_stop(score):
        return len(places)

    def could_settle(count: int) -> bool:
        return any(_settled(_supposing(score, places[:count], mark)) for mark in (0.0, 1.0))

    return min(len(places), 1 + bisect_left(range(1, len(places)), True, key=could_settle))
