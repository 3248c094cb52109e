"""What a job asks of its board, and what the answer means for the bench."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from edgectx.checks.loaded import words_of
from edgectx.core.results import Result, Status
from edgectx.core.settings import Settings
from edgectx.options import GateOptions, Options
from edgectx.report.words import in_words
from edgectx.run.request import make_board_request, make_request
from edgectx.search.points import TrendPoint
from edgectx.search.verdict import without_any_check
from edgectx.store.bench import JobResult, Outcome
from edgectx.util.errors import InputError
from edgectx.util.flag import flags_of
from edgectx.util.progress import Progress
from edgectx.workflows.bench.suite import SuiteJob

# Until the deadline, in effect. A board that is dead still fails at once.
_QUEUE = "24h"
_RUN_KEYS = {field.name for field in flags_of(Options)}


@dataclass(frozen=True)
class Order:
    options: Options
    required: int | None

    @property
    def for_a_server(self) -> bool:
        return not make_board_request(self.options).profile.uses_agent


@contextmanager
def blamed_on(job: SuiteJob) -> Iterator[None]:
    """In the suite's words, where a flag is a key."""

    def as_keys(text: str) -> str:
        return re.sub(r"--([a-z][a-z-]+)", lambda flag: flag[1].replace("-", "_"), text)

    try:
        yield
    except InputError as error:
        raise InputError(f"{job.name}: {as_keys(error.cause)}", as_keys(error.remedy)) from error


def _settings_of(options: Options) -> Settings:
    request = make_request(options)
    request.board.board(Progress())
    return request.settings


def run_id_of(bench_id: str, job_name: str) -> str:
    return f"{bench_id}/{job_name}"


def make_order(job: SuiteJob, bench_id: str) -> Order:
    """A gate where a length is required; but a run where its lengths go higher, to find the bound too."""
    values = {"queue": _QUEUE, **job.values, "board_name": job.board, "run_id": run_id_of(bench_id, job.name)}
    run = Options(**{key: value for key, value in values.items() if key in _RUN_KEYS})
    lengths = _settings_of(run).lengths
    if str(values.get("require", "none")).lower() == "none":
        return Order(run, None)
    required = _settings_of(replace(GateOptions(**values), lengths=None)).require
    assert required
    if run.lengths is None or lengths[-1] <= required:
        return Order(GateOptions(**values), required)
    return Order(replace(run, lengths=[*lengths, required]), required)


def _why_it_fails(result: Result) -> str:
    verdict = result.verdict
    reasons = [
        f"{in_words(name)} at {row.context}: {row.reasons[name]}"
        for row in result.lengths
        if row.context == verdict.fails_at
        for name in row.failed
    ]
    reasons += [regression["detail"] for regression in verdict.regressions]
    return "; ".join(reasons) or f"the model claims only {verdict.claimed_context} tokens"


def _outcome(result: Result, required: int | None) -> tuple[Outcome, str | None]:
    if result.status is Status.CANCELLED:
        return "not_run", "stopped before it had finished"
    if result.exit_code == 3:
        return "error", result.error or f"the run was {result.status}"
    if result.exit_code or (result.verdict.max_context or 0) < (required or 0):
        return "fail", _why_it_fails(result)
    # A gate has seen to this itself.
    if required and not result.verdict.required:
        enough = next(row for row in result.lengths if row.context >= required)
        if cause := without_any_check(words_of(result), enough):
            return "error", f'{cause}.\nTo go without one, say checks = "none".'
    return "pass", None


def _who_answered(result: Result) -> str | None:
    machines = {row.get("answered_by") for row in result.lengths} - {None, "board"}
    return f"its questions were answered on {machines.pop()}" if machines else None


def conclude(entry: JobResult, result: Result) -> JobResult:
    status, reason = _outcome(result, entry.required)
    reason = "; ".join(filter(None, (reason, _who_answered(result)))) or None
    figures = TrendPoint.of(result) if result.run_id else None
    entry = replace(entry, baseline_changes=result.verdict.baseline_changes)
    return replace(
        entry, status=status, reason=reason, run_id=result.run_id, figures=figures, replayed=result.replayed
    )
