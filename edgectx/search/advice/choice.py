"""Chooses the one or two changes that a verdict ends with, and puts each in a sentence."""

from dataclasses import dataclass
from itertools import combinations

from edgectx.core.results import Status
from edgectx.core.sample_data import Json
from edgectx.search.advice.changes import SLOWER, changes, smaller_model, stretch
from edgectx.search.advice.command import can_set, command_for, is_checkpoint
from edgectx.search.advice.outlook import OUT_OF_MEMORY, Change, Outlook
from edgectx.util.units import LENGTH_STEP, MAX_LENGTH

_NO_CHANGE = Change("", frozenset())


@dataclass(frozen=True)
class _Option:
    change: Change
    # None if a limit that binds can't be forecast.
    context: int | None

    @property
    def is_mild(self) -> bool:
        return self.change.loss < 2


def _option(outlook: Outlook, change: Change) -> _Option | None:
    """None unless the change works on all that binds, and no other limit would undo it."""
    verdict = outlook.result.verdict
    if not set(verdict.limited_by) <= change.lifts:
        return None
    reach, is_forecast = outlook.reach(change)
    if is_forecast:
        helps = reach > max(verdict.max_context or 0, outlook.reach(_NO_CHANGE)[0])
    else:
        helps = reach >= (verdict.fails_at or 0) and not change.needs_a_figure
        helps &= not (OUT_OF_MEMORY & set(verdict.limited_by) and outlook.saves_little(change))
    if not helps:
        return None
    return _Option(change, reach if is_forecast and reach < MAX_LENGTH else None)


def _together(one: Change, other: Change) -> Change | None:
    if one.settings.keys() & other.settings.keys() or (one.quant and other.quant):
        return None
    return Change(
        f"{one.words} and {other.words}",
        one.lifts | other.lifts,
        one.settings | other.settings,
        one.quant or other.quant,
        max(one.loss, other.loss),
        tuple(dict.fromkeys(one.costs + other.costs)),
        one.speedup and other.speedup and one.speedup * other.speedup,
        one.saved_s + other.saved_s,
        needs_a_figure=one.needs_a_figure or other.needs_a_figure,
    )


def _options(outlook: Outlook, found: list[Change]) -> list[_Option]:
    return [option for change in found if (option := _option(outlook, change))]


def _best(options: list[_Option], goal: int, is_a_gate: bool) -> list[_Option]:
    """The mildest that reaches the goal, or else the furthest mild one; and one that offers more."""

    def reach(option: _Option) -> int:
        return min(goal, option.context or goal)

    enough = [each for each in options if reach(each) == goal]
    options = enough if enough and is_a_gate else options
    if not options:
        return []
    first = enough[0] if enough else max([each for each in options if each.is_mild] or options, key=reach)

    def offers_more(other: _Option) -> bool:
        is_another_way = first.context is None or (other.is_mild and reach(other) == goal)
        return is_another_way or reach(other) > reach(first) or other.change.loss < first.change.loss

    others = sorted(
        (each for each in options if each is not first and offers_more(each)), key=reach, reverse=True
    )
    return sorted([first, *others[:1]], key=lambda option: option.change.loss)


def _past_the_claim(outlook: Outlook) -> list[_Option]:
    run, verdict = outlook.run, outlook.result.verdict
    at_the_claim = (verdict.max_context or 0) + LENGTH_STEP > (verdict.claimed_context or MAX_LENGTH)
    # A gate that passes has all that it asked for.
    if not at_the_claim or verdict.required or run.settings.beyond_claimed or run.plan.own_prompts:
        return []
    return _options(outlook, [change]) if (change := stretch(outlook)) else []


def _chosen(outlook: Outlook) -> list[_Option]:
    verdict = outlook.result.verdict
    if not verdict.limited_by:
        return _past_the_claim(outlook)
    found = changes(outlook)
    options = _options(outlook, found)
    if not any((each.context or MAX_LENGTH) >= (verdict.required or 0) for each in options):
        # Each half of a pair must work on something that binds.
        useful = [change for change in found if change.lifts & set(verdict.limited_by)]
        pairs = filter(None, (_together(*pair) for pair in combinations(useful, 2)))
        options += _options(outlook, sorted(pairs, key=lambda change: change.loss))
    options = options or _options(outlook, [smaller_model()])
    return _best(options, verdict.required or outlook.ceiling(_NO_CHANGE), bool(verdict.required))


def _gain(outlook: Outlook, option: _Option) -> str:
    change, context, verdict = option.change, option.context, outlook.result.verdict
    if context is None:
        return f"may let {verdict.fails_at} tokens pass"
    is_slower = "ttft" in verdict.limits and SLOWER in change.costs
    is_faster = change.speedup is None or change.speedup > 1
    is_best_case = is_slower or is_faster or not verdict.limited_by or "decode" in verdict.limits
    about = "up to" if is_best_case else "at least" if OUT_OF_MEMORY & set(verdict.limited_by) else "about"
    words = f"would allow {about} {context} tokens"
    if verdict.required and context < verdict.required:
        return f"{words}, short of the {verdict.required} required"
    return words + ", all that the model claims" * (context == verdict.claimed_context)


def _by_hand(outlook: Outlook, change: Change) -> str:
    """What to do where `tune` can't make the change by itself."""
    if not change.tunable or (change.quant and not is_checkpoint(outlook)):
        return "; to confirm it, give such a file to `edgectx tune` as --other-model"
    if lacking := [name for name in change.settings if not can_set(outlook, name)]:
        placeholders = " and ".join(f"{{{name}}}" for name in lacking)
        return f"; to confirm it, put {placeholders} in the profile's command line, and run again"
    return ""


def _described(outlook: Outlook, option: _Option) -> Json:
    change, context, required = option.change, option.context, outlook.result.verdict.required
    caveat = f"; that {' and '.join(change.costs)}" if change.costs else ""
    gated = required if required and (context or required) >= required else None
    return {
        "text": f"Forecast: {change.words} {_gain(outlook, option)}{caveat}{_by_hand(outlook, change)}.",
        "command": command_for(outlook, change, context, gated),
        "context": context,
        "settings": change.settings,
        "quant": change.quant,
    }


def advise(outlook: Outlook) -> list[Json]:
    """Nothing for a run that is unfinished, or that was stored without its flags and its model's header."""
    if outlook.result.status is not Status.COMPLETED or not (outlook.run.flags or outlook.run.header):
        return []
    return [_described(outlook, option) for option in _chosen(outlook)]
