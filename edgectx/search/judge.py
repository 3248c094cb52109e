"""One length's row in the result, from its samples."""

from collections.abc import Sequence
from dataclasses import replace

from edgectx.checks.check import Check, Stage
from edgectx.checks.loaded import CHECKS, JUDGES, checks_on
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import ANSWER, PREFILL
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult
from edgectx.core.samples import Target
from edgectx.metrics.frames import enter_frames
from edgectx.metrics.registry import METRICS
from edgectx.metrics.score import Score
from edgectx.search.deaths import judge_deaths, judge_deaths_in_follow_ups

FAILS_AT_LOAD = frozenset(name for each in JUDGES for name in each.fails_at_load)
FOLLOW_UP_STAGES = (Stage.ONCE, Stage.EACH_LENGTH, Stage.LAST)


def still_to_do(index: SampleIndex, target: Target) -> list[Probe]:
    """What a length's timed prompt needs before it can pass, in the order that spares the cache."""
    timed = [Probe(kind, target) for kind in (PREFILL, ANSWER) if not index.finished(target, kind)]
    probes = [probe for check in checks_on(index, Stage.TIMED) for probe in check.pending(index, target)]
    # A request keeps the whole text, and scoring a passage replaces its end.
    return timed + sorted(probes, key=lambda probe: not index.is_request(probe.kind))


def _enter(check: Check, index: SampleIndex, row: LengthResult) -> None:
    check.judge(index, row)
    samples = (sample for kind in check.kinds[:1] for sample in index.finished(row.target, kind)[:1])
    if reason := next((sample.unmeasured for sample in samples), None):
        row.unmeasured.setdefault(check.name, reason)


def _fails_where_last_measured(index: SampleIndex, target: Target, check: Check) -> int | None:
    """The shortest longer length at which the check was measured, if it failed there."""
    for longer in (other for other in index.targets if other.length > target.length):
        _enter(check, index, row := LengthResult(context=longer.length))
        if index.finished(longer, check.kinds[0]) and check.name not in row.unmeasured:
            return longer.length if row.failed else None
    return None


def _judge_checks(index: SampleIndex, row: LengthResult) -> None:
    settings, plan = index.settings, index.plan
    for check in (each for each in CHECKS if each.stage is Stage.TIMED and each.is_on(settings, plan)):
        name = check.name
        if name in plan.impossible:
            row.unmeasured[name] = plan.impossible[name]
        else:
            _enter(check, index, row)
            # The search must not escape a failing check by going down to where it can't be made.
            escaped = name in row.unmeasured and row.target not in plan.targets
            if escaped and (length := _fails_where_last_measured(index, row.target, check)):
                row.fail(name, f"it fails at {length}, and can't be measured at a shorter length")
        named = settings.checks_named or any(limit.name in settings.named for limit in check.limits)
        asked = (named and name not in settings.implied_checks) or not check.selectable
        owed = check.needs_the_host and any(m.in_baseline(index, row) is not None for m in check.metrics)
        if (asked or owed) and name in row.unmeasured and name not in row.failed:
            why = "was asked for" if asked else "is in the baseline"
            row.reasons["error"] = f"{name} {why} and can't be measured: {row.unmeasured[name]}"
    if (died := index.controls_died) and still_to_do(index, row.target):
        row.reasons["error"] = died


def judge_follow_ups(index: SampleIndex, row: LengthResult) -> None:
    if checks := checks_on(index, *FOLLOW_UP_STAGES):
        judge_deaths_in_follow_ups(index, row)
        for each in METRICS:
            each.judge_follow_ups(index, row)
        for check in checks:
            check.judge(index, row)


def _give_reasons(index: SampleIndex, row: LengthResult) -> None:
    """Every figure that is absent gets a reason."""
    if row.failed:
        why = f"the length had failed by {', '.join(row.failed)}"
    elif index.beyond_claim(row.target):
        why = "above the model's claimed length; --beyond-claimed allows it"
    elif row.ttft_s is None and row.context in index.follow_ups.lengths:
        why = "only questions were asked at this length"
    else:
        why = row.reasons.get("error", "the run did not get this far")
    reasons = dict.fromkeys(["prompt_tokens", *row.scores, *(metric.field for metric in METRICS)], why)
    for check in CHECKS:
        figures = (each for each in check.metrics if not isinstance(each, Score))
        names = (
            *check.fields,
            *(name for each in figures for name in (each.field, each.ratio_field) if name),
        )
        off = "left out by --checks" if check.selectable else f"{check.switch} was not given"
        on = check.is_on(index.settings, index.plan)
        reasons |= dict.fromkeys(names, row.unmeasured.get(check.name, why) if on else off)
    for name, reason in reasons.items():
        if row.get(name) is None:
            row.unmeasured.setdefault(name, reason)
            if name not in (*vars(row), *row.scores):
                row.more[name] = None


def judge(index: SampleIndex, target: Target, *, follow_ups: bool = False) -> LengthResult:
    """By the timed prompt and its checks; with `follow_ups`, by everything. That needs `with_timed_rows`."""
    row = LengthResult(context=target.length, prompt=target.case or None, cold=index.is_cold(target))
    on = (check for check in CHECKS if check.is_on(index.settings, index.plan))
    row.scores = {name: None for check in on for name in check.score_names(index.plan)}
    if index.plan.own_prompts or not index.beyond_claim(target):
        if answer := index.latest(target, ANSWER):
            row.answer, row.answer_cut = answer["text"], answer["ended_at"] is None
        for metric in METRICS:
            metric.judge(index, row)
        enter_frames(index, row)
        judge_deaths(index, row)
        _judge_checks(index, row)
        if follow_ups:
            judge_follow_ups(index, row)
    later = checks_on(index, *FOLLOW_UP_STAGES) if follow_ups else ()
    if row.failed:
        row.status = "fail"
    elif "error" in row.reasons:
        row.status = "error"
    elif row.ttft_s is not None and not still_to_do(index, target):
        row.status = "pass" if all(check.is_complete(index, row) for check in later) else "not_run"
    _give_reasons(index, row)
    return row


def with_timed_rows(index: SampleIndex) -> SampleIndex:
    rows = [judge(index, target) for target in index.targets]
    return replace(index, timed_rows=rows, top=largest_passing(index, rows) or 0)


def largest_passing(index: SampleIndex, rows: Sequence[LengthResult], cold: bool = True) -> int | None:
    asked = {target.length for target in index.plan.targets}
    doubtful = [
        row.context
        for row in rows
        if row.status in ("fail", "error") or (row.status != "pass" and row.context in asked)
    ]
    return max(
        (
            row.context
            for row in rows
            if row.status == "pass"
            and (row.cold or not cold)
            and not index.beyond_claim(Target(row.context))
            and all(row.context < length for length in doubtful)
        ),
        default=None,
    )
