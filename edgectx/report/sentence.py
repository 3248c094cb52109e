"""The verdict in plain words."""

from edgectx.checks.loaded import CHECKS, DEFAULT_CHECKS
from edgectx.core.results import LengthResult, Result, Status
from edgectx.report.frames import with_frames
from edgectx.report.rows import figures_of
from edgectx.report.words import in_a_sentence, in_words, listed
from edgectx.util.units import format_time


def _remarks(result: Result, row: LengthResult) -> str:
    assert row.ttft_s is not None
    verdict = result.verdict
    remarks = [f"TTFT {format_time(row.ttft_s)}"]
    remarks += [f"marginal on {in_a_sentence(row.marginal)}"] if row.marginal else []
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
    causes = [f"{in_words(name)} ({reasons[name]})" for name in verdict.limited_by]
    return f"at {verdict.fails_at} it is limited by {listed(causes)}"


def not_checked(result: Result) -> str:
    """The part of the verdict that says what it can't vouch for. Empty if there is nothing."""
    unchecked = result.verdict.unchecked
    for check in CHECKS:
        unchecked = check.shorten(result, unchecked)
    gaps = [f"{in_words(name)} ({reason})" for name, reason in unchecked.items()]
    gaps += [
        name for name in DEFAULT_CHECKS if name not in (*result.settings["checks"], *result.settings["tasks"])
    ]
    return f"not checked: {listed(gaps)}" if gaps else ""


def _small_print(result: Result) -> list[str]:
    verdict = result.verdict
    unset = [m.field for m in figures_of(result) if m.limit and m.limit.key not in verdict.limits]
    return [
        f"the model claims {verdict.claimed_context or 'no length'}",
        not_checked(result),
        f"no limit was set on {in_a_sentence(unset, 'or')}" if unset else "",
    ]


def _gate(result: Result) -> list[str]:
    verdict, board = result.verdict, result.board["name"]
    required = verdict.required
    if result.status is not Status.COMPLETED:
        state = str(result.status).upper()
        return [f"Gate: {state}: it is not known whether {required} tokens work on {board}"]
    if not result.exit_code:
        top = result.lengths[-1]
        where = "" if top.context == required else f"at {top.context}: "
        frames = next((with_frames(row) for row in result.lengths if row.context == required), "")
        common = " in what the two runs have in common" if verdict.baseline_changes else ""
        return [
            f"Gate: PASS: {required} tokens work on {board}{frames} ({where}{_remarks(result, top)})",
            f"no regression from {verdict.baseline}{common}" if verdict.baseline else "",
            *_small_print(result),
        ]
    if not verdict.regressions or (verdict.fails_at and verdict.fails_at <= (required or 0)):
        opening = [f"Gate: FAIL: {required} tokens do not work on {board}", _binding(result)]
    else:
        worse = listed([regression["detail"] for regression in verdict.regressions])
        opening = [f"Gate: FAIL: {board} has regressed from {verdict.baseline}: {worse}"]
        opening += [_binding(result)] if verdict.fails_at else []
    return opening + _small_print(result)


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


def _run(result: Result) -> list[str]:
    verdict, complete = result.verdict, result.status is Status.COMPLETED
    passing = [row for row in result.lengths if row.context == verdict.max_context]
    if not complete and not passing:
        state = "could not measure" if result.status is Status.ERROR else f"is {result.status}"
        return [f"No verdict: the run {state}"]
    slowest = max(passing, key=lambda row: row.ttft_s or 0, default=None)
    found = _largest(result, slowest) if slowest else f"no context works on {result.board['name']}"
    opening = f"Verdict: {found}" if complete else f"No verdict ({result.status}), but so far {found}"
    return [opening, _binding(result), *_small_print(result)]


def _clauses(result: Result) -> list[str]:
    return list(filter(None, _gate(result) if result.verdict.required else _run(result)))


def _warnings(result: Result) -> list[str]:
    return [f"Warning: {warning}." for warning in result.verdict.warnings]


def sentence(result: Result) -> str:
    """The whole verdict in one line."""
    return " ".join(["; ".join(_clauses(result)) + ".", *_warnings(result)]).replace("\n", " ")


def sentences(result: Result) -> list[str]:
    """The same in short sentences, the answer first, for a screen."""
    return [f"{clause[0].upper()}{clause[1:]}." for clause in _clauses(result)] + _warnings(result)
