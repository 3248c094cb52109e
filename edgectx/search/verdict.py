"""A run's result, derived from its samples."""

from collections.abc import Collection, Sequence
from dataclasses import fields, replace

from edgectx.checks.loaded import checks_on, quality_names
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import LOAD
from edgectx.core.results import Cost, LengthResult, Result, Status, Verdict
from edgectx.core.run import Run
from edgectx.core.sample_data import Json
from edgectx.core.samples import CONTROLS, Sample, Target
from edgectx.engines.registry import ENGINES
from edgectx.metrics.memory import unseen_gpu_memory
from edgectx.metrics.registry import LIMITS
from edgectx.search.advice.choice import advise
from edgectx.search.advice.outlook import Outlook
from edgectx.search.judge import judge, largest_passing, with_timed_rows
from edgectx.search.planner import next_action
from edgectx.search.regressions import (
    baseline_changes,
    disturbed_baseline,
    find_regressions,
    scored_against_a_baseline,
)
from edgectx.util.units import LENGTH_STEP


def _rows(index: SampleIndex) -> list[LengthResult]:
    asked = index.follow_ups.lengths
    extra = (length for check in checks_on(index) for length in check.extra_lengths(index))
    targets = sorted({*index.targets, *map(Target, (*asked, *extra))})
    # A length that the search only glanced at on its way has no result to show.
    return [
        row
        for row in (judge(index, target, follow_ups=True) for target in targets)
        if row.target in index.plan.targets or row.status != "not_run" or row.deaths or row.context in asked
    ]


def _words(index: SampleIndex) -> tuple[str, ...]:
    return (*index.settings.checks, *index.settings.tasks, *index.plan.notes)


def _unchecked(index: SampleIndex, rows: Sequence[LengthResult], max_context: int | None) -> dict[str, str]:
    unchecked = dict(index.plan.impossible)
    passed = [row for row in rows if row.status == "pass" and row.context <= (max_context or 0)]
    for name in quality_names(_words(index), passed[-1]) if passed else ():
        if lacking := [row for row in passed if name in row.unmeasured]:
            where = ", ".join(str(row.prompt or row.context) for row in lacking)
            reason = lacking[-1].unmeasured[name]
            unchecked[name] = f"at {where}: {reason}" if len(lacking) < len(passed) else reason
    for check in checks_on(index) if passed else ():
        unchecked |= check.unchecked(index, passed[-1])
    for sample in index.samples:
        unchecked |= sample.data.get("unchecked", {}) if sample.target.case != CONTROLS else {}
    if unknown := [row for row in passed if row.cold and row.peak_memory_bytes is None]:
        unchecked["memory"] = unknown[-1].unmeasured["peak_memory_bytes"]
    unchecked |= unseen_gpu_memory(index)
    if index.plan.frames:
        return unchecked
    if any(_has_projector(sample) for sample in index.samples):
        unchecked["images"] = "text-only: the projector counts in memory, but no image was timed; add --image"
    elif index.plan.text_only:
        unchecked["images"] = "text-only: no vision projector was loaded or counted in memory"
    return unchecked


def _has_projector(sample: Sample) -> bool:
    data = sample.data
    return bool(data.get("effective", {}).get("vision") or data.get("memory", {}).get("image_buffer_bytes"))


def _warnings(index: SampleIndex) -> list[str]:
    said = (warning for sample in index.samples for warning in sample.data.get("warnings", ()))
    return [*dict.fromkeys([*index.plan.warnings, *said]), *disturbed_baseline(index)]


def _effective(index: SampleIndex, length: int | None) -> Json:
    loads = [sample for sample in index.samples if sample.kind is LOAD and not sample.death]
    chosen = [sample for sample in loads if sample.target.length == length] or loads
    return dict(chosen[-1].data["effective"]) if chosen else {}


def without_any_check(words: Collection[str], row: LengthResult) -> str | None:
    """Says why, if there were quality checks and none of them could have failed this length."""
    names = quality_names(words, row)
    if not names or not set(names) <= row.unmeasured.keys():
        return None
    return f"no quality check could be measured ({'; '.join(f'{n}: {row.unmeasured[n]}' for n in names)})"


def _could_not_measure(
    index: SampleIndex, rows: list[LengthResult], blocked: list[LengthResult], failing: list[LengthResult]
) -> str | None:
    settings = index.settings
    # For a gate any failure settles it. Otherwise an error below every failure could change the verdict.
    if settings.require and any(row.failed for row in rows):
        return None
    if blocked and not failing:
        remedies = filter(None, (check.remedy(blocked[0]) for check in checks_on(index)))
        return "\n".join([f"at {blocked[0].context} tokens, {blocked[0].reasons['error']}.", *remedies])
    if died := index.controls_died:
        return f"{died}."
    cause = without_any_check(_words(index), rows[-1]) if settings.require else None
    if cause and not scored_against_a_baseline(index, rows[-1]):
        return f"{cause}.\nTo gate without one, say --checks none."
    return None


def _unsettled_by_old_samples(index: SampleIndex, verdict: Verdict) -> str | None:
    """The search followed other limits, and may never have measured what these ones turn on."""
    remedy = "Measure it under these limits."
    if verdict.required:
        if wanted := next_action(index):
            return f"a gate would measure more at {wanted.target.length} tokens than is stored.\n{remedy}"
        return None
    if length := verdict.unconfirmed:
        return (
            f"{length} tokens pass as read off a shared pass, but a verdict's own length must be run cold.\n"
            f"To confirm it: edgectx gate --require {length}"
        )
    shortest = index.targets[0].length
    if verdict.max_context is None and verdict.fails_at != shortest:
        return f"the stored samples stop short of a result at {shortest} tokens.\n{remedy}"
    return None


def _may_reach_further(index: SampleIndex, verdict: Verdict) -> bool:
    """Of a rescored run: the search that other limits led may have left lengths under the failure untried."""
    if verdict.max_context is None or verdict.fails_at is None:
        return False
    if index.settings.refine:
        return verdict.fails_at - verdict.max_context > LENGTH_STEP
    return any(verdict.max_context < target.length < verdict.fails_at for target in index.plan.targets)


def derive(run: Run, samples: Sequence[Sample]) -> Result:
    index = with_timed_rows(SampleIndex(run.settings, run.plan, tuple(samples)))
    rows = _rows(index)
    max_context = largest_passing(index, rows)
    blocked = [row for row in rows if row.status in ("fail", "error")]
    if run.settings.require:
        blocked = [row for row in blocked if row.failed] or blocked
    failing = [row for row in blocked if row.context == blocked[0].context and row.failed]
    status, error = run.status, run.error
    regressions = find_regressions(index, rows) if status is Status.COMPLETED else []
    # A check that can no longer be made is a regression, and that answers the gate's question.
    if status is Status.COMPLETED and not regressions:
        error = _could_not_measure(index, rows, blocked, failing)
        status = Status.ERROR if error else status
    unchecked = _unchecked(index, rows, max_context)
    verdict = Verdict(
        max_context=max_context,
        at_least=max_context is not None and not failing,
        limited_by=list(dict.fromkeys(name for row in failing for name in row.failed)),
        claimed_context=run.plan.claimed_context,
        limits={limit.key: value for limit in LIMITS if (value := limit.of(run.settings)) is not None},
        unchecked=unchecked,
        fails_at=failing[0].context if failing else None,
        text_only="images" in unchecked,
        required=run.settings.require,
        baseline=run.plan.baseline.run_id if run.plan.baseline else None,
        regressions=regressions,
        baseline_changes=baseline_changes(index, rows),
        warnings=_warnings(index),
    )
    if run.rescored_from and status is Status.COMPLETED:
        reached = largest_passing(index, rows, cold=False)
        verdict = replace(
            verdict,
            at_least=verdict.at_least or _may_reach_further(index, verdict),
            unconfirmed=None if reached == max_context else reached,
        )
        error = _unsettled_by_old_samples(index, verdict)
        status = Status.ERROR if error else status
    effective = _effective(index, max_context)
    engine_notes = (note for sample in samples for note in sample.data.get("notes", ()))
    summaries = {name: value for c in checks_on(index) for name, value in c.summarize(index, rows).items()}
    own = {each.name: summaries.pop(each.name) for each in fields(Result) if each.name in summaries}
    result = Result(
        run_id=run.run_id,
        status=status,
        error=error,
        verdict=verdict,
        lengths=rows,
        cost=Cost(
            prefill_tokens=sum(s.data.get("evaluated", 0) for s in samples),
            host_prefill_tokens=sum(s.data.get("host_evaluated", 0) for s in samples),
            wall_s=round(run.wall_s, 3),
        ),
        notes=[
            *run.notes,
            *dict.fromkeys(engine_notes),
            *(note for check in checks_on(index) for note in check.result_notes(index, rows)),
            *ENGINES[run.plan.engine].notes(run.settings, effective),
        ],
        started_at=run.started_at,
        edgectx_version=run.edgectx_version,
        model=run.model,
        board=run.board,
        engine=run.plan.engine,
        runtime=run.runtime,
        prompts=run.prompts,
        settings=run.settings.model_dump(mode="json"),
        effective=effective,
        rescored_from=run.rescored_from,
        more=summaries,
        **own,
    )
    return replace(result, verdict=replace(verdict, advice=advise(Outlook(run, index, result))))
