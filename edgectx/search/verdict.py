"""A run's result, derived from its evidence."""

from collections.abc import Sequence
from dataclasses import replace

from edgectx.checks.benchmarks.summary import summarize
from edgectx.core.index import SampleIndex
from edgectx.core.results import Cost, LengthResult, Result, Verdict
from edgectx.core.samples import CONTROLS, Json, Kind, Run, Sample, Status
from edgectx.core.settings import CURVE, Settings
from edgectx.search.judge import largest_passing
from edgectx.search.planner import next_action
from edgectx.search.regressions import disturbed_baseline, find_regressions
from edgectx.search.rows import Exams
from edgectx.util.units import LENGTH_STEP

_READ_BACK = ("flash_attn", "cache_type_k", "cache_type_v", "threads", "threads_batch", "mmap")


def _rows(exams: Exams) -> list[LengthResult]:
    # A length that the search only glanced at on its way has no result to show.
    return [
        row
        for row in map(exams.row, exams.targets)
        if row.target in exams.evidence.plan.targets
        or row.status != "not_run"
        or row.deaths
        or row.context in exams.answers.lengths
    ]


def _passed_on_keywords_alone(question: Json) -> bool:
    return bool(question["score"] == 1 and question["detail"].get("gses", {}).get("pass") is False)


def _unchecked(
    evidence: SampleIndex, rows: Sequence[LengthResult], max_context: int | None
) -> dict[str, str]:
    unchecked = dict(evidence.plan.impossible)
    passed = [row for row in rows if row.status == "pass" and row.context <= (max_context or 0)]
    for check in (*evidence.checks, *(exam.name for exam in evidence.plan.exams)):
        if lacking := [row for row in passed if check in row.unmeasured]:
            where = ", ".join(str(row.prompt or row.context) for row in lacking)
            reason = lacking[-1].unmeasured[check]
            unchecked[check] = f"at {where}: {reason}" if len(lacking) < len(passed) else reason
    for name, exam in passed[-1].exams.items() if passed else ():
        if exam["unmeasured"]:
            unchecked[name] = exam["unmeasured"]
        elif name in passed[-1].scores and exam["asked"] < exam["planned"]:
            unchecked[name] = f"the budget left out {exam['planned'] - exam['asked']} of its questions"
        if lacking_points := sum(map(_passed_on_keywords_alone, exam["each"])):
            unchecked["key points"] = (
                f"{lacking_points} passed on keywords alone, as --judge rules can't see a paraphrase"
            )
    for sample in evidence.samples:
        unchecked |= sample.data.get("unchecked", {}) if sample.target.case != CONTROLS else {}
    if evidence.plan.server and (unknown := [row for row in passed if row.peak_memory_bytes is None]):
        unchecked["memory"] = unknown[-1].unmeasured["peak_memory_bytes"]
    if any(_has_projector(sample) for sample in evidence.samples):
        unchecked["images"] = "text-only: the vision projector counts in memory, but no image was evaluated"
    elif evidence.plan.text_only:
        unchecked["images"] = "text-only: no vision projector was loaded or counted in memory"
    return unchecked


def _has_projector(sample: Sample) -> bool:
    data = sample.data
    return bool(data.get("effective", {}).get("vision") or data.get("memory", {}).get("image_buffer_bytes"))


def _warnings(evidence: SampleIndex) -> list[str]:
    said = (warning for sample in evidence.samples for warning in sample.data.get("warnings", ()))
    return [*dict.fromkeys([*evidence.plan.warnings, *said]), *disturbed_baseline(evidence)]


def _effective(evidence: SampleIndex, length: int | None) -> Json:
    loads = [sample for sample in evidence.samples if sample.kind is Kind.LOAD and not sample.death]
    chosen = [sample for sample in loads if sample.target.length == length] or loads
    return dict(chosen[-1].data["effective"]) if chosen else {}


def _overruled(run: Run, effective: Json) -> list[str]:
    if run.plan.server:
        return []
    asked = run.settings.runtime.model_dump()
    return [
        f"The engine ran with {name} = {effective[name]}, not the {asked[name]} asked for."
        for name in _READ_BACK
        if None not in (asked[name], effective.get(name)) and asked[name] != effective[name]
    ]


def without_any_check(settings: Settings, row: LengthResult) -> str | None:
    """Says why, if there were quality checks and none of them could have failed this length."""
    checks = dict.fromkeys([*settings.checks, *row.scores])
    # A curve that can't be read is an error of its own.
    if not checks or CURVE in settings.tasks or not checks.keys() <= row.unmeasured.keys():
        return None
    reasons = "; ".join(f"{check}: {row.unmeasured[check]}" for check in checks)
    return f"no quality check could be measured ({reasons})"


def _scored_against_a_baseline(evidence: SampleIndex, row: LengthResult) -> bool:
    then = evidence.plan.baseline.figures.get(row.context) if evidence.plan.baseline else None
    return then is not None and any(row.scores.get(name) is not None for name in then.exams)


def _could_not_measure(
    evidence: SampleIndex, rows: list[LengthResult], blocked: list[LengthResult], failing: list[LengthResult]
) -> str | None:
    settings = evidence.settings
    # For a gate any failure settles it. Otherwise an error below every failure could change the verdict.
    if settings.require and any(row.failed for row in rows):
        return None
    if blocked and not failing:
        weak = any(exam.get("left_out") for exam in blocked[0].exams.values())
        remedy = (
            "\nChoose an easier task or a longer length; or give --min-task-score, to ask it all the same."
        )
        return f"at {blocked[0].context} tokens, {blocked[0].reasons['error']}.{remedy if weak else ''}"
    if died := evidence.controls_died:
        return f"{died}."
    cause = without_any_check(settings, rows[-1]) if settings.require else None
    if cause and not _scored_against_a_baseline(evidence, rows[-1]):
        return f"{cause}.\nTo gate without one, say --checks none."
    return None


def _unsettled_by_old_samples(evidence: SampleIndex, verdict: Verdict) -> str | None:
    """The search followed other limits, and may never have measured what these ones turn on."""
    remedy = "Measure it under these limits."
    if verdict.required:
        if wanted := next_action(evidence):
            return f"a gate would measure more at {wanted.target.length} tokens than is stored.\n{remedy}"
        return None
    if length := verdict.unconfirmed:
        return (
            f"{length} tokens pass as read off a shared pass, but a verdict's own length must be run cold.\n"
            f"To confirm it: edgectx gate --require {length}"
        )
    shortest = evidence.targets[0].length
    if verdict.max_context is None and verdict.fails_at != shortest:
        return f"the stored samples stop short of a result at {shortest} tokens.\n{remedy}"
    return None


def _may_reach_further(evidence: SampleIndex, verdict: Verdict) -> bool:
    """Of a rescored run: the search that other limits led may have left lengths under the failure untried."""
    if verdict.max_context is None or verdict.fails_at is None:
        return False
    if evidence.settings.refine:
        return verdict.fails_at - verdict.max_context > LENGTH_STEP
    return any(verdict.max_context < target.length < verdict.fails_at for target in evidence.plan.targets)


def derive(run: Run, samples: Sequence[Sample]) -> Result:
    evidence = SampleIndex(run.settings, run.plan, samples)
    exams = Exams(evidence)
    rows = _rows(exams)
    max_context = largest_passing(evidence, rows)
    blocked = [row for row in rows if row.status in ("fail", "error")]
    if run.settings.require:
        blocked = [row for row in blocked if row.failed] or blocked
    failing = [row for row in blocked if row.context == blocked[0].context and row.failed]
    status, error = run.status, run.error
    regressions = find_regressions(evidence, rows, exams.passes) if status is Status.COMPLETED else []
    # A check that can no longer be made is a regression, and that answers the gate's question.
    if status is Status.COMPLETED and not regressions:
        error = _could_not_measure(evidence, rows, blocked, failing)
        status = Status.ERROR if error else status
    unchecked = _unchecked(evidence, rows, max_context)
    verdict = Verdict(
        max_context=max_context,
        at_least=max_context is not None and not failing,
        limited_by=list(dict.fromkeys(name for row in failing for name in row.failed)),
        claimed_context=run.plan.claimed_context,
        limits=run.settings.limits.model_dump(exclude_none=True),
        unchecked=unchecked,
        fails_at=failing[0].context if failing else None,
        text_only="images" in unchecked,
        required=run.settings.require,
        baseline=run.plan.baseline.run_id if run.plan.baseline else None,
        regressions=regressions,
        warnings=_warnings(evidence),
    )
    if run.rescored_from and status is Status.COMPLETED:
        reached = largest_passing(evidence, rows, cold=False)
        verdict = replace(
            verdict,
            at_least=verdict.at_least or _may_reach_further(evidence, verdict),
            unconfirmed=None if reached == max_context else reached,
        )
        error = _unsettled_by_old_samples(evidence, verdict)
        status = Status.ERROR if error else status
    effective = _effective(evidence, max_context)
    engine_notes = (note for sample in samples for note in sample.data.get("notes", ()))
    return Result(
        run_id=run.run_id,
        status=status,
        error=error,
        verdict=verdict,
        lengths=rows,
        cost=Cost(
            prefill_tokens=sum(s.data.get("evaluated", 0) for s in samples), wall_s=round(run.wall_s, 3)
        ),
        notes=[*run.notes, *dict.fromkeys(engine_notes), *_overruled(run, effective)],
        started_at=run.started_at,
        edgectx_version=run.edgectx_version,
        model=run.model,
        board=run.board,
        runtime=run.runtime,
        prompts=run.prompts,
        settings=run.settings.model_dump(mode="json"),
        effective=effective,
        rescored_from=run.rescored_from,
        benchmarks={
            check.name: summarize(check, rows, run.settings.lengths)
            for check in run.plan.exams
            if not check.of_cases
        },
        perplexity_curve=exams.curve.to_json() if exams.curve else None,
    )
