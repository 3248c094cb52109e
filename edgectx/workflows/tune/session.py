"""Checks what tune is asked, and runs the search that answers it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from edgectx.core.results import Result
from edgectx.core.sample_data import Json
from edgectx.engines.registry import engine_for
from edgectx.model.facts import Model
from edgectx.model.rope import refuse_idle_scaling
from edgectx.options import TuneOptions
from edgectx.run.images import Sight
from edgectx.run.request import RunRequest, make_board_request, make_request
from edgectx.util.errors import InputError
from edgectx.util.flag import dashed, is_given, refuse_idle
from edgectx.util.progress import Progress
from edgectx.workflows.tune.controls import Controls, controls_for, thread_counts_by_shell
from edgectx.workflows.tune.reach import ReachSearch
from edgectx.workflows.tune.search import Attempt, Search
from edgectx.workflows.tune.space import ModelChoice, Space, distinct_items, make_space
from edgectx.workflows.tune.trials import Trials

# The flags that list values to try, and the placeholders of which each needs one.
_LISTS = {
    "other_model": ("model",),
    "quants": ("model",),
    "cache_types": ("cache_type_k", "cache_type_v"),
    "ubatches": ("ubatch",),
    "thread_counts": ("threads",),
    "image_limits": ("image_max_tokens",),
}


@dataclass(frozen=True)
class Tuning:
    tune_id: str
    # None where the most context was sought.
    required: int | None
    limits: Json
    attempts: list[Attempt]
    winner: Attempt | None
    closest: Attempt | None
    controls: Controls
    # Of a server or a program: the settings that the user gave.
    named: tuple[str, ...]
    # The winner's gate or run.
    result: Result | None

    @property
    def exit_code(self) -> int:
        return 0 if self.winner else 3 if any(attempt.error for attempt in self.attempts) else 1


def _refuse_idle_flags(options: TuneOptions, controls: Controls) -> None:
    if options.baseline or options.export:
        raise InputError("tune takes no --baseline or --export.", "Give them to the gate that follows it.")
    if options.require is None:
        refuse_idle(options, ["prompt"], "--require")
        if options.no_refine:
            raise InputError("tune finds the most context to 256 tokens.", "Leave out --no-refine.")
    for name, placeholders in _LISTS.items():
        if is_given(getattr(options, name)) and not any(map(controls.sets, placeholders)):
            raise InputError(
                f"{dashed(name)} needs {{{placeholders[0]}}} in the profile's {controls.line}.",
                "Put the placeholder there, or leave the flag out.",
            )


def _models(options: TuneOptions, request: RunRequest, progress: Progress) -> dict[ModelChoice, Model]:
    if options.quant and options.quants:
        raise InputError("--quant and --quants contradict each other.", "Give one of them.")
    quants: Sequence[str | None] = distinct_items(options.quants) or [options.quant]
    named = [(os.fspath(options.model), quant) for quant in quants]
    named += [(os.fspath(other), None) for other in options.other_model]
    profile, models = request.board.profile, {}
    for spec, quant in named:
        model = engine_for(profile).load_model(profile, spec, quant, progress)
        refuse_idle_scaling(model, request.settings.runtime)
        models[ModelChoice(spec, quant, model.name)] = model
    return models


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


def _space(
    options: TuneOptions,
    request: RunRequest,
    controls: Controls,
    models: dict[ModelChoice, Model],
    progress: Progress,
) -> Space:
    space = make_space(options, request.settings.runtime, list(models), controls.settings)
    if len(space.image_limits) > 1 and not options.image_tokens:
        first = next(iter(models.values()))
        limits = _distinct_image_limits(space.image_limits, request, first, progress)
        space = replace(space, image_limits=limits)
    if controls.is_agent:
        return space
    counts_threads = "threads" in controls.settings and not space.threads
    if not (space.has_a_choice or counts_threads):
        raise InputError(
            f"tune has nothing to vary: the profile's {controls.line} has no placeholder for a setting"
            + (" that your flags leave open." if controls.settings else "."),
            "Start the engine from a line with any of {cache_type_k}, {cache_type_v}, {flash_attn}, {ubatch} "
            "and {threads}, or give --other-model. `edgectx run` measures it as it is.",
        )
    if counts_threads:
        counts = thread_counts_by_shell(request, progress)
        base = space.base.model_copy(update={"threads": space.base.threads or counts[0]})
        space = replace(space, base=base, threads=list(dict.fromkeys([base.threads or 1, *counts])))
    return space


def tune(options: TuneOptions, progress: Progress) -> Tuning:
    controls = controls_for(make_board_request(options).profile)
    # Without --reference the first model is the reference, so --max-kl is never idle.
    measures_loss = controls.is_agent or options.max_kl is not None
    request = make_request(
        replace(options, reference=options.reference or options.model) if measures_loss else options
    )
    _refuse_idle_flags(options, controls)
    models, settings = _models(options, request, progress), request.settings
    trials = Trials(options, request, controls, models, progress)
    space = _space(options, request, controls, models, progress)
    if settings.require:
        search = Search(space, trials)
        winner = search.run()
        attempts, closest = list(search.attempts.values()), None if winner else search.closest
    else:
        reach = ReachSearch(space, trials)
        winner = reach.run()
        attempts, closest = reach.attempts, None
    if not attempts:
        raise InputError(
            "the engine takes none of these settings.", "A quantized V cache needs flash attention."
        )
    deciding = [run for run in trials.results if winner is None or run.run_id == winner.run_id]
    if deciding and all(run.replayed for run in deciding):
        raise InputError(
            f"the tuning {trials.tune_id} was measured before, and says nothing of the board now.",
            "See its runs with `edgectx runs`. To tune again, give another --run-id.",
        )
    return Tuning(
        *(trials.tune_id, settings.require, settings.limits_set, attempts, winner, closest),
        controls=controls,
        named=settings.runtime_named,
        result=deciding[0] if winner else None,
    )
