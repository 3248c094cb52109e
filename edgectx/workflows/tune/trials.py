"""Tries candidates on the board. Every probe, gate and run is stored."""

import contextlib
import dataclasses
import math
from collections.abc import Sequence
from typing import Any

from edgectx.checks.registry import CheckFlags
from edgectx.core.results import Result
from edgectx.core.sample_data import Json
from edgectx.metrics.registry import LIMITS
from edgectx.metrics.ttft import MAX_TTFT
from edgectx.metrics.turn_ttft import MAX_TURN_TTFT
from edgectx.model.facts import Model
from edgectx.model.kv import refusal
from edgectx.model.rope import claimed_length
from edgectx.options import GateOptions, Options, TuneOptions
from edgectx.run.request import RunRequest, make_request
from edgectx.run.session import execute
from edgectx.store.records import find_record, new_id
from edgectx.util.errors import BoardError, ImagesDoNotFitError, InputError
from edgectx.util.flag import flags_of
from edgectx.util.progress import Progress
from edgectx.util.units import LENGTH_STEP, round_down_length
from edgectx.workflows.tune.controls import Controls
from edgectx.workflows.tune.forecast import Forecast
from edgectx.workflows.tune.forecaster import Forecaster
from edgectx.workflows.tune.loss import Loss, loss_in
from edgectx.workflows.tune.search import Attempt
from edgectx.workflows.tune.space import Candidate, ModelChoice

# Two batches show how a token's cost grows with depth; a quarter of the length costs a tenth of its time.
_SHORTEST_PROBE, _PROBE_SHARE = 1024, 0.25
# A probe is only a measurement. It keeps the TTFT limit, which stops one that is far too slow.
_NO_LIMITS: Json = {limit.name: "none" for limit in LIMITS if limit is not MAX_TTFT}
_NO_CHECKS = dataclasses.asdict(CheckFlags()) | {"checks": "none", MAX_TURN_TTFT.name: "none"}


def _ruled_out(candidate: Candidate, error: ImagesDoNotFitError) -> Attempt:
    forecast = Forecast({"images": math.inf}, {"images": error.cause.rstrip(".")})
    return Attempt(candidate, "forecast", forecast, limited_by=("images",))


class Trials:
    def __init__(
        self,
        options: TuneOptions,
        request: RunRequest,
        controls: Controls,
        models: dict[ModelChoice, Model],
        progress: Progress,
    ) -> None:
        self._options, self._settings, self._controls = options, request.settings, controls
        self._models, self._progress, self._limits = models, progress, request.settings.limits_set
        self.tune_id = options.run_id or f"tune-{new_id()}"
        knows = controls.knowledge(with_images=bool(options.image))
        self.wants_probes = bool(self._limits.keys() - {"kv"})
        self.results: list[Result] = []
        self._forecaster = Forecaster(models, self._limits, knows)
        self._loss = Loss(options, request.settings, models, progress, by_default=controls.is_agent)
        self._ruled_out: dict[Candidate, Forecast] = {}

    def can_run(self, candidate: Candidate) -> bool:
        return refusal(self._models[candidate.model].metadata, candidate.runtime) is None

    def thread_counts(self) -> Sequence[int | None]:
        """Half the cores stands for the big ones, which come first in speed where there are two kinds."""
        if not (board := next((run.runtime for run in self.results if "cores" in run.runtime), None)):
            return ()
        counts = sorted({max(1, board["cores"] // 2), board["cores"], len(board["cpus"])})
        # The agent's default is a thread for each core, and must not be tried twice.
        is_default = not (self._settings.runtime.threads or self._settings.runtime.threads_batch)
        return [None if is_default and count == board["cores"] else count for count in counts]

    def longest(self, candidate: Candidate) -> int:
        """The length above which nothing is tried."""
        if self._settings.require:
            return self._settings.require
        claimed = claimed_length(self._models[candidate.model], self._settings.runtime)
        bounds = [self._settings.lengths[-1]] if self._options.lengths is not None else []
        bounds += [round_down_length(claimed)] if claimed and not self._settings.beyond_claimed else []
        if not bounds:
            why = "--beyond-claimed is given" if claimed else f"{candidate.model.name} claims no length"
            raise InputError(
                f"tune can't tell how far to search, since {why}.",
                "Give --lengths, whose last is the most to try; or --require.",
            )
        return max(LENGTH_STEP, min(bounds))

    def _measure(self, kind: type[Options], candidate: Candidate, what: str, **changes: Any) -> Result:
        self._progress.note(f"{what.capitalize()}: {self._controls.describe(candidate)}.")
        values = {field.name: getattr(self._options, field.name) for field in flags_of(kind)}
        # --threads alone would put the profile's threads_batch aside.
        settings = {*self._controls.settings, *["threads_batch"] * self._controls.sets("threads")}
        values |= candidate.runtime.model_dump(include=settings) | changes
        values |= {"model": candidate.model.spec, "quant": candidate.model.quant}
        values["run_id"] = f"{self.tune_id}/{len(self.results) + 1}-{what}"
        request = dataclasses.replace(make_request(kind(**values)), in_a_series=True)
        self.results.append(result := execute(request, self._progress))
        # A board that can't be reached would fail all the other candidates too.
        if result.error and not result.runtime:
            raise BoardError(*result.error.partition("\n")[::2])
        return result

    def expect(self, candidate: Candidate, length: int) -> Forecast:
        return self._ruled_out.get(candidate) or self._forecaster.forecast(candidate, length)

    def forecast(self, candidate: Candidate) -> Attempt:
        length = self.longest(candidate)
        forecast = self._forecaster.from_the_header(candidate, length)
        return Attempt(candidate, "forecast", forecast, context=length)

    def probe_at(self, candidate: Candidate, length: int, *, within_limits: bool = False) -> Attempt:
        """One timed prompt, with no check of quality. Its figures are those at the longest length."""
        flags = {"lengths": [length], "no_refine": True, "prompt": ()} | _NO_CHECKS
        flags |= {} if within_limits else _NO_LIMITS
        flags |= self._loss.flags(candidate, length) if self._loss.in_probes else {}
        longest = self.longest(candidate)
        try:
            result = self._measure(Options, candidate, "probe", **flags)
        except ImagesDoNotFitError as error:
            if length < longest:
                return self.probe_at(candidate, min(longest, 2 * length), within_limits=within_limits)
            self._ruled_out[candidate] = (attempt := _ruled_out(candidate, error)).forecast
            return attempt
        assert result.run_id
        row, samples = result.lengths[0], find_record(result.run_id, exactly=True).samples
        curves = [sample.data["curve"] for sample in samples if sample.data.get("curve")]
        # A disturbed timing is taken again, so the last one stands.
        self._forecaster.observe(candidate, row, curves[-1] if curves else [])
        return Attempt(
            *(candidate, "probe", self.expect(candidate, longest)),
            error=result.error,
            run_id=result.run_id,
            kl=loss_in(result),
            context=longest,
            limited_by=tuple(row.failed),
        )

    def probe(self, candidate: Candidate) -> Attempt:
        required = self.longest(candidate)
        length = min(required, max(_SHORTEST_PROBE, round_down_length(required * _PROBE_SHARE)))
        # The encoder's time would make a short probe's pace uncertain.
        return self.probe_at(candidate, required if self._options.image else length)

    def gate(self, candidate: Candidate, expected: Forecast) -> Attempt:
        required = self.longest(candidate)
        try:
            result = self._measure(GateOptions, candidate, "gate", **self._loss.flags(candidate, required))
        except ImagesDoNotFitError as error:
            return _ruled_out(candidate, error)
        passed, seen = result.exit_code == 0, Forecast()
        for name, figure in expected.figures.items() if not passed else ():
            seen.enter(name, figure, self._limits)
        seen.enter_row(result.lengths[-1], self._limits)
        for row in result.lengths:
            seen.enter_failures(row)
        limited_by = tuple(result.verdict.limited_by)
        return Attempt(
            candidate,
            "gate",
            seen,
            passed,
            result.error,
            result.run_id,
            loss_in(result),
            required,
            limited_by,
        )

    def _run(self, candidate: Candidate, top: int) -> Result:
        lengths = [*(length for length in self._settings.lengths if length < top), top]
        flags = self._loss.flags(candidate, top)
        while len(lengths) > 1:
            with contextlib.suppress(ImagesDoNotFitError):
                return self._measure(Options, candidate, "run", lengths=lengths, **flags)
            lengths = lengths[1:]
        return self._measure(Options, candidate, "run", lengths=lengths, **flags)

    def run_up_to(self, candidate: Candidate, length: int) -> Attempt:
        """`edgectx run` with every limit and check, which finds the candidate's largest context."""
        try:
            result = self._run(candidate, length)
        except ImagesDoNotFitError as error:
            return _ruled_out(candidate, error)
        verdict, seen = result.verdict, Forecast()
        passed, limited_by = result.exit_code == 0, tuple(verdict.limited_by)
        context = verdict.max_context if passed else None
        for row in result.lengths:
            if row.context == (context or verdict.fails_at):
                seen.enter_row(row, self._limits)
                seen.enter_failures(row)
                self._forecaster.correct(candidate, row)
            if row.context <= (context or 0):
                seen.enter_crashes(row)
        if context and "crash" in seen.over:
            passed, context, limited_by = False, None, ("crash",)
        return Attempt(
            candidate, "run", seen, passed, result.error, result.run_id, loss_in(result), context, limited_by
        )
