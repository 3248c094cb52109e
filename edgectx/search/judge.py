"""One length's row in the result, from its samples."""

from collections.abc import Callable, Sequence

from edgectx.checks.needle import check as quality
from edgectx.checks.truncation import judge_wholeness
from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import CHECK_KINDS, Kind, Target
from edgectx.metrics.memory import judge_memory
from edgectx.metrics.speed import judge_speed
from edgectx.search.deaths import judge_deaths

_FIGURES = ("prompt_tokens", "ttft_s", "decode_tps", "kv_bytes", "peak_memory_bytes", "perplexity")
# Limits that a load alone can cross, after which a prompt would be wasted.
FAILS_AT_LOAD = frozenset({"kv", "memory", "free", "swap", "truncated"})


def still_to_do(evidence: SampleIndex, target: Target) -> list[Kind]:
    """What a length needs before it can pass, in the order that spares the cache."""
    # A server gives no batch of logits to hold its answer against, and must show that it read the prompt.
    soundness = Kind.WITNESS if evidence.plan.server else Kind.DECODING
    kinds = [Kind.PREFILL, Kind.ANSWER, soundness, *(CHECK_KINDS[check] for check in evidence.checks)]
    # It tries the kernels, which are the same at every length, and the verdict's own length is always cold.
    if evidence.of(target, Kind.PREFILL) and not evidence.is_cold(target):
        kinds.remove(soundness)
    if evidence.weak_needle_control():
        kinds.remove(Kind.NEEDLE)
    return [kind for kind in kinds if not evidence.results(target, kind)]


def _fails_where_last_measured(evidence: SampleIndex, target: Target, check: str) -> int | None:
    """The shortest longer length at which the check was measured, if it failed there."""
    for longer in (other for other in evidence.targets if other.length > target.length):
        row = LengthResult(context=longer.length)
        quality.JUDGES[check](row, evidence, longer)
        if evidence.results(longer, CHECK_KINDS[check]) and check not in row.unmeasured:
            return longer.length if row.failed else None
    return None


def _judge_checks(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    settings = evidence.settings
    if "needle" in settings.checks:
        row.scores["needle"] = None
    for check in settings.checks:
        if check in evidence.plan.impossible:
            row.unmeasured[check] = evidence.plan.impossible[check]
        else:
            quality.JUDGES[check](row, evidence, target)
        # The search must not escape a failing check by going down to where it can't be made.
        escaped = check in row.unmeasured and check in evidence.checks and target not in evidence.plan.targets
        if escaped and (length := _fails_where_last_measured(evidence, target, check)):
            row.fail(check, f"it fails at {length}, and can't be measured at a shorter length")
        if settings.must_measure(check) and check in row.unmeasured and check not in row.failed:
            row.reasons["error"] = f"{check} was asked for and can't be measured: {row.unmeasured[check]}"
    if (died := evidence.controls_died) and still_to_do(evidence, target):
        row.reasons["error"] = died


def _give_reasons(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    if row.failed:
        why = f"the length had failed by {', '.join(row.failed)}"
    elif evidence.beyond_claim(target):
        why = "above the model's claimed length; --beyond-claimed allows it"
    elif row.ttft_s is None and any(exam["asked"] for exam in row.exams.values()):
        why = "only questions were asked at this length"
    else:
        why = row.reasons.get("error", "the run did not get this far")
    if "perplexity" not in evidence.settings.checks:
        row.unmeasured["perplexity"] = "left out by --checks"
    row.scores |= {check.name: row.scores.get(check.name) for check in evidence.plan.exams}
    absent = [name for name in _FIGURES if getattr(row, name) is None]
    for name in absent + [check for check, score in row.scores.items() if score is None]:
        row.unmeasured.setdefault(name, why)
    if row.perplexity_ratio is None:
        row.unmeasured.setdefault("perplexity_ratio", row.unmeasured.get("perplexity", why))


def judge(
    evidence: SampleIndex, target: Target, examine: Callable[[LengthResult], bool] = lambda _: True
) -> LengthResult:
    """`examine` enters the exams in the row, and says whether they have all been judged."""
    examined = False
    row = LengthResult(context=target.length, prompt=target.case or None, cold=evidence.is_cold(target))
    if evidence.plan.own_prompts or not evidence.beyond_claim(target):
        judge_speed(row, evidence, target)
        judge_memory(row, evidence, target)
        judge_deaths(row, evidence, target)
        if evidence.plan.server:
            judge_wholeness(row, evidence, target)
        quality.judge_decoding(row, evidence, target)
        _judge_checks(row, evidence, target)
        quality.judge_end_of_turn(row, evidence, target)
        examined = examine(row)
    if row.failed:
        row.status = "fail"
    elif "error" in row.reasons:
        row.status = "error"
    elif row.ttft_s is not None and examined and not still_to_do(evidence, target):
        row.status = "pass"
    _give_reasons(row, evidence, target)
    return row


def largest_passing(evidence: SampleIndex, rows: Sequence[LengthResult], cold: bool = True) -> int | None:
    asked = {target.length for target in evidence.plan.targets}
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
            and not evidence.beyond_claim(Target(row.context))
            and all(row.context < length for length in doubtful)
        ),
        default=None,
    )
