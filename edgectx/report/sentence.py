"""The verdict in plain words."""

from collections.abc import Sequence

from edgectx.checks.loaded import CHECKS, DEFAULT_CHECKS
from edgectx.core.results import LengthResult, Result, Status
from edgectx.report.frames import with_frames
from edgectx.report.rows import figures_of
from edgectx.util.units import format_time


def _listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _remarks(result: Result, row: LengthResult) -> str:
    assert row.ttft_s is not None
    verdict = result.verdict
    remarks = [f"TTFT {format_time(row.ttft_s)}"]
    remarks += [f"marginal on {_listed(row.marginal)}"] if row.marginal else []
    remarks += [remark for check in CHECKS for remark in check.remarks(row)]
    remarks += ["throttled"] if row.conditions and row.conditions["throttled"] else []
    remarks += [f"timed while {row.disturbance}"] if row.disturbance else []
    remarks += ["text-only"] if verdict.text_only else []
    return ", ".join(remarks)


def _largest(result: Result, row: LengthResult) -> str:
    size = f"{'at least ' if result.verdict.at_least else ''}{row.context} tokens"
    size += f"{with_frames(row)} ({_remarks(result, row)})"
    return f"the largest context that works on {result.board['name']} is {size}"


def _binding(result: Result) -> str:
    verdict = result.verdict
    if verdict.fails_at is None:
        return "nothing failed" if result.status is Status.COMPLETED else ""
    reasons = {
        name: why
        for row in result.lengths
        if row.context == verdict.fails_at
        for name, why in row.reasons.items()
    }
    causes = [f"{name} ({reasons[name]})" for name in verdict.limited_by]
    return f"at {verdict.fails_at} it is limited by {_listed(causes)}"


def _not_checked(result: Result) -> str:
    verdict = result.verdict
    unchecked = verdict.unchecked
    for check in CHECKS:
        unchecked = check.shorten(result, unchecked)
    gaps = [f"{name} ({reason})" for name, reason in unchecked.items()]
    gaps += [
        name for name in DEFAULT_CHECKS if name not in (*result.settings["checks"], *result.settings["tasks"])
    ]
    unset = [m.limit.key for m in figures_of(result) if m.limit and m.limit.key not in verdict.limits]
    clauses = [f"not checked: {_listed(gaps)}"] if gaps else []
    return "; ".join(clauses + ([f"no limit was set on {_listed(unset, 'or')}"] if unset else []))


def _warnings(result: Result) -> str:
    return "".join(f" Warning: {warning}." for warning in result.verdict.warnings)


def _gate(result: Result) -> str:
    required, board = result.verdict.required, result.board["name"]
    if result.status is not Status.COMPLETED:
        return (
            f"Gate: {str(result.status).upper()}: it is not known whether {required} tokens work on {board}."
        )
    verdict = result.verdict
    if not result.exit_code:
        top = result.lengths[-1]
        where = "" if top.context == required else f"at {top.context}: "
        frames = next((with_frames(row) for row in result.lengths if row.context == required), "")
        opening = f"PASS: {required} tokens work on {board}{frames} ({where}{_remarks(result, top)})"
        opening += f"; no regression from {verdict.baseline}" if verdict.baseline else ""
    elif not verdict.regressions or (verdict.fails_at and verdict.fails_at <= (required or 0)):
        opening = f"FAIL: {required} tokens do not work on {board}; {_binding(result)}"
    else:
        worse = _listed([regression["detail"] for regression in verdict.regressions])
        opening = f"FAIL: {board} has regressed from {verdict.baseline}: {worse}"
        opening += f"; {_binding(result)}" if verdict.fails_at else ""
    claim = f"the model claims {result.verdict.claimed_context or 'no length'}"
    return f"Gate: {'; '.join(filter(None, (opening, claim, _not_checked(result))))}."


def _rule(timings: int) -> str:
    return "the worse" if timings == 2 else "the median"


def decisions(result: Result) -> list[str]:
    """For each timing that was taken again: the spread, and the rule that decided."""
    lines = []
    for row in result.lengths:
        if len(row.ttft_samples_s) > 1:
            timings = ", ".join(
                "stopped" if each is None else format_time(each) for each in row.ttft_samples_s
            )
            lines.append(f"{row.context}: TTFT was {timings}; {_rule(len(row.ttft_samples_s))} decides.")
        if len(row.decode_samples_tps) > 1 and ("decode" in result.verdict.limits or result.verdict.baseline):
            rates = ", ".join(f"{each:.1f}" for each in row.decode_samples_tps)
            rule = _rule(len(row.decode_samples_tps))
            lines.append(f"{row.context}: decoding ran at {rates} tokens/s; {rule} decides.")
    return lines


def _run(result: Result) -> str:
    verdict, complete = result.verdict, result.status is Status.COMPLETED
    passing = [row for row in result.lengths if row.context == verdict.max_context]
    if not complete and not passing:
        state = "could not measure" if result.status is Status.ERROR else f"is {result.status}"
        return f"No verdict: the run {state}."
    slowest = max(passing, key=lambda row: row.ttft_s or 0, default=None)
    opening = _largest(result, slowest) if slowest else f"no context works on {result.board['name']}"
    claim = f"the model claims {verdict.claimed_context or 'no length'}"
    clauses = "; ".join(filter(None, (opening, _binding(result), claim, _not_checked(result))))
    return f"Verdict: {clauses}." if complete else f"No verdict ({result.status}), but so far {clauses}."


def sentence(result: Result) -> str:
    return (_gate(result) if result.verdict.required else _run(result)) + _warnings(result)
