"""Tries candidates on the board. Every probe and gate is a stored run."""

import dataclasses
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from edgectx.checks.registry import CheckFlags
from edgectx.core.results import Result
from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings
from edgectx.engines.registry import engine_for
from edgectx.metrics.registry import LIMITS
from edgectx.metrics.ttft import MAX_TTFT
from edgectx.model.facts import Model
from edgectx.model.kv import refusal
from edgectx.model.source import load_model
from edgectx.options import GateOptions, Options, TuneOptions
from edgectx.run.images import Sight
from edgectx.run.request import RunRequest, make_request
from edgectx.run.session import execute
from edgectx.store.records import find_record, new_id
from edgectx.util.errors import BoardError, ImagesDoNotFitError, InputError
from edgectx.util.flag import flags_of
from edgectx.util.progress import Progress
from edgectx.util.units import round_down_length
from edgectx.workflows.tune import forecast as forecasts
from edgectx.workflows.tune.loss import Loss, loss_in
from edgectx.workflows.tune.search import Attempt, Search
from edgectx.workflows.tune.space import Candidate, ModelChoice, distinct_items, make_space

# Two batches show how a token's cost grows with depth; a quarter of the length costs a tenth of its time.
_SHORTEST_PROBE, _PROBE_SHARE = 1024, 0.25
_SEARCHED = (
    "cache_type_k",
    "cache_type_v",
    "flash_attn",
    "ubatch",
    "threads",
    "threads_batch",
    "image_max_tokens",
    "mmproj_offload",
)
# A probe is only a measurement. It keeps the TTFT limit, which stops one that is far too slow.
_NO_LIMITS: Json = {limit.name: "none" for limit in LIMITS if limit is not MAX_TTFT}
_NO_CHECKS = dataclasses.asdict(CheckFlags())


@dataclass(frozen=True)
class Tuning:
    tune_id: str
    required: int
    limits: Json
    attempts: list[Attempt]
    winner: Attempt | None
    closest: Attempt | None

    @property
    def exit_code(self) -> int:
        return 0 if self.winner else 3 if any(attempt.error for attempt in self.attempts) else 1


def _as(kind: type, options: TuneOptions) -> Json:
    return {field.name: getattr(options, field.name) for field in flags_of(kind)}


def _ruled_out(candidate: Candidate, error: ImagesDoNotFitError) -> Attempt:
    return Attempt(
        candidate, "forecast", forecasts.Forecast({"images": math.inf}, {"images": error.cause.rstrip(".")})
    )


class _Board:
    def __init__(
        self, options: TuneOptions, settings: Settings, models: dict[ModelChoice, Model], progress: Progress
    ) -> None:
        assert settings.require
        self._options, self._models, self._progress = options, models, progress
        self._length, self._limits = settings.require, settings.limits_set
        self.tune_id = options.run_id or f"tune-{new_id()}"
        self.wants_probes = bool(self._limits.keys() - {"kv"})
        self._runs: list[Result] = []
        self._loss = Loss(options, settings, models, progress)

    def is_stale(self, winner: Attempt | None) -> bool:
        """True if the winning gate, or with no winner every run, was read from the store."""
        deciding = [run for run in self._runs if winner is None or run.run_id == winner.run_id]
        return bool(deciding) and all(run.replayed for run in deciding)

    def can_run(self, candidate: Candidate) -> bool:
        return refusal(self._models[candidate.model].metadata, candidate.runtime) is None

    def thread_counts(self) -> Sequence[int]:
        """Half the cores stands for the big ones, which come first in speed where there are two kinds."""
        runtime = next((run.runtime for run in self._runs if run.runtime), None)
        return (
            sorted({max(1, runtime["cores"] // 2), runtime["cores"], len(runtime["cpus"])}) if runtime else ()
        )

    def forecast(self, candidate: Candidate) -> Attempt:
        model = self._models[candidate.model]
        return Attempt(
            candidate,
            "forecast",
            forecasts.from_the_header(model, candidate.runtime, self._length, self._limits),
        )

    def _measure(self, kind: type[Options], candidate: Candidate, what: str, **changes: Any) -> Result:
        runtime = candidate.runtime
        self._progress.note(
            f"{what.capitalize()}: {candidate.model.name}, cache {candidate.cache}, flash attention "
            f"{'on' if runtime.flash_attn else 'off'}, ubatch {runtime.ubatch}, "
            f"{runtime.threads or 'all'} threads"
            + (f", at most {runtime.image_max_tokens} tokens an image." if runtime.image_max_tokens else ".")
        )
        values = _as(kind, self._options) | runtime.model_dump(include=set(_SEARCHED)) | changes
        values |= {"model": candidate.model.spec, "quant": candidate.model.quant}
        values["run_id"] = f"{self.tune_id}/{len(self._runs) + 1}-{what}"
        self._runs.append(result := execute(make_request(kind(**values)), self._progress, in_a_series=True))
        # A board that can't be reached would fail all the other candidates too.
        if result.error and not result.runtime:
            raise BoardError(*result.error.partition("\n")[::2])
        return result

    def probe(self, candidate: Candidate) -> Attempt:
        length = min(self._length, max(_SHORTEST_PROBE, round_down_length(self._length * _PROBE_SHARE)))
        # The encoder's time would make a short probe's pace meaningless.
        length = self._length if self._options.image else length
        short = {"lengths": [length], "no_refine": True, "checks": "none", "prompt": ()}
        loss = self._loss.flags(candidate) if self._loss.in_probes else {}
        try:
            result = self._measure(Options, candidate, "probe", **short | _NO_CHECKS | _NO_LIMITS | loss)
        except ImagesDoNotFitError as error:
            return _ruled_out(candidate, error)
        assert result.run_id
        curves = (sample.data.get("curve") for sample in find_record(result.run_id, exactly=True).samples)
        seen = forecasts.from_a_probe(
            *(self._models[candidate.model], candidate.runtime, self._length, self._limits),
            *(result.lengths[0], next(filter(None, curves), [])),
        )
        return Attempt(candidate, "probe", seen, error=result.error, run_id=result.run_id, kl=loss_in(result))

    def gate(self, candidate: Candidate, expected: forecasts.Forecast) -> Attempt:
        try:
            result = self._measure(GateOptions, candidate, "gate", **self._loss.flags(candidate))
        except ImagesDoNotFitError as error:
            return _ruled_out(candidate, error)
        seen = forecasts.from_a_gate(result.lengths, self._limits, expected)
        return Attempt(
            candidate, "gate", seen, result.exit_code == 0, result.error, result.run_id, loss_in(result)
        )


def _models(options: TuneOptions, progress: Progress) -> dict[ModelChoice, Model]:
    if options.quant and options.quants:
        raise InputError("--quant and --quants contradict each other.", "Give one of them.")
    quants: Sequence[str | None] = distinct_items(options.quants) or [options.quant]
    named = [(os.fspath(options.model), quant) for quant in quants]
    named += [(os.fspath(other), None) for other in options.other_model]
    models = {(spec, quant): load_model(spec, quant, progress) for spec, quant in named}
    return {ModelChoice(spec, quant, model.name): model for (spec, quant), model in models.items()}


def _distinct_image_limits(
    limits: Sequence[int | None], request: RunRequest, model: Model, progress: Progress
) -> list[int | None]:
    """A limit that leaves the frames' tokens as an earlier one does would only repeat its search."""
    by_tokens: dict[tuple[int, ...], int | None] = {}
    for limit in limits:
        # The batch is chosen later, and must not rule a limit out here.
        whole = {"image_max_tokens": limit, "batch": 2**20, "ubatch": 2**20}
        runtime = request.settings.runtime.model_copy(update=whole)
        settings = request.settings.model_copy(update={"runtime": runtime})
        sight = Sight(replace(request, settings=settings), model, None, progress)
        by_tokens.setdefault(tuple(map(sight.count, request.frames)), limit)
    return list(by_tokens.values())


def tune(options: TuneOptions, progress: Progress) -> Tuning:
    # Without --reference the first model is the reference, so --max-kl is never idle.
    request = make_request(replace(options, reference=options.reference or options.model))
    if not (engine := engine_for(request.board.profile)).takes_every_setting:
        raise InputError(
            f"tune varies the agent's settings, and this profile tests {engine.label}.",
            "Tune with the agent, put the flags that it prints in server.start, and gate that.",
        )
    if options.baseline or options.export:
        raise InputError("tune takes no --baseline or --export.", "Give them to the gate that follows it.")
    models, settings = _models(options, progress), request.settings
    assert settings.require
    board = _Board(options, settings, models, progress)
    space = make_space(options, settings.runtime, list(models))
    if request.frames:
        first = next(iter(models.values()))
        space = replace(
            space, image_limits=_distinct_image_limits(space.image_limits, request, first, progress)
        )
    search = Search(space, board)
    winner = search.run()
    if not search.attempts:
        raise InputError(
            "the engine takes none of these settings.", "A quantized V cache needs flash attention."
        )
    if board.is_stale(winner):
        raise InputError(
            f"the tuning {board.tune_id} was measured before, and says nothing of the board now.",
            "See its runs with `edgectx runs`. To tune again, give another --run-id.",
        )
    limits = settings.limits_set
    attempts = list(search.attempts.values())
    return Tuning(
        board.tune_id, settings.require, limits, attempts, winner, None if winner else search.closest
    )
