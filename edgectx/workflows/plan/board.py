"""What a board adds to a plan: its memory, as it is now, and its speed, from its stored runs."""

import contextlib
from dataclasses import dataclass, replace
from functools import cache

from edgectx.board.shell_board import ShellBoard
from edgectx.core.index import SampleIndex
from edgectx.core.results import Result
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.engines.registry import engine_for
from edgectx.metrics.pace import Pace, pace_of
from edgectx.model.outline import Outline
from edgectx.run.request import BoardRequest
from edgectx.search.advice.outlook import as_it_ran
from edgectx.store.export import Record
from edgectx.store.history import load_history
from edgectx.store.records import find_record, result_of
from edgectx.store.store import DamagedRowError
from edgectx.util.errors import BoardError
from edgectx.util.progress import Progress
from edgectx.util.units import format_size
from edgectx.workflows.plan.basis import Basis
from edgectx.workflows.plan.footprint import Footprint

# Older runs are not read, so that a plan stays quick.
_NEWEST_RUNS = 20
_BEAR_ON_SPEED = (
    *("threads", "threads_batch", "cpus", "gpu_layers", "cache_type_k", "cache_type_v", "flash_attn"),
    *("batch", "ubatch", "swa_full"),
)


@dataclass(frozen=True)
class _Stored:
    record: Record
    result: Result

    def is_of(self, outline: Outline) -> bool:
        """A plan hashes nothing, so a model goes by its name and the size of its weights."""
        weights = self.record.run.header.get("weights_bytes", outline.weights_bytes)
        return bool(self.result.model["name"] == outline.model.name and weights == outline.weights_bytes)

    def other_settings(self, runtime: Runtime) -> dict[str, object]:
        own = self.record.run.settings.runtime
        return {n: getattr(own, n) for n in _BEAR_ON_SPEED if getattr(own, n) != getattr(runtime, n)}


def _stored_runs(request: BoardRequest, model_name: str) -> list[_Stored]:
    """Newest first: those of this model, and then a few of any."""
    profile, found = request.profile, []
    points = (point for series in load_history(profile.address, None, None) for point in series.points)
    # Two profiles may start different servers at one address.
    own = [
        point
        for point in sorted(points, key=lambda point: point.started_at)[::-1]
        if point.address == profile.address and (profile.uses_agent or point.board == request.name)
    ]
    for point in sorted(own, key=lambda point: point.model != model_name)[:_NEWEST_RUNS]:
        with contextlib.suppress(DamagedRowError):
            record = find_record(point.run_id, exactly=True)
            if record.run.plan.engine == engine_for(profile).name and record.run.runtime:
                found.append(_Stored(record, result_of(record)))
    return found


def _ask(request: BoardRequest, progress: Progress) -> Json:
    with contextlib.closing(request.board(progress)) as board:
        progress.stage(f"Connecting to {board.name}")
        # A forecast is no reason to cut a board's power.
        with board.shell.briefly() if isinstance(board, ShellBoard) else contextlib.nullcontext():
            board.connect()
        return board.describe()


def _facts(request: BoardRequest, runs: list[_Stored], progress: Progress) -> tuple[Json, str]:
    """With when they were true, in words."""
    try:
        return _ask(request, progress), "now"
    except BoardError as error:
        if not runs:
            raise
        newest = max(runs, key=lambda each: each.record.run.started_at).record.run
        return newest.board, f"as of run {newest.run_id}, since it can't be asked ({error.cause.rstrip('.')})"


def _own_share(footprint: Footprint, runtime: Runtime, runs: list[_Stored]) -> tuple[int, str] | None:
    """What a run measured beyond the header's figures, and the run's id.

    For the same model that is all of it. A run of another model shows only the agent's share.
    """
    bare, agents = replace(footprint, own_bytes=0), []
    for each in runs:
        run, ran = each.record.run, as_it_ran(each.result)
        alike = each.is_of(footprint.outline) and bool(ran.gpu_layers) == bool(runtime.gpu_layers)
        has_projector = len(run.model["files"]) > (footprint.outline.model.metadata.get("split.count") or 1)
        alike &= has_projector == (footprint.projector_bytes is not None) and not run.settings.slots
        for row in reversed(each.result.lengths):
            # A length that failed may have been stopped early, or have lost pages to the kernel.
            if row.status != "pass" or not row.memory:
                continue
            if alike and not isinstance(forecast := bare.peak_bytes(row.context, ran), Unmeasured):
                return max(0, row.memory["peak_bytes"] - forecast), run.run_id
            agents += [(row.memory["agent_bytes"], run.run_id)] if row.memory.get("agent_bytes") else []
    return agents[0] if agents else None


def _pace(runs: list[_Stored], runtime: Runtime, image_tokens: int) -> tuple[Pace, _Stored] | Unmeasured:
    """From the newest run with these settings. One that no other process disturbed comes first."""
    timed = []
    for each in runs:
        run = each.record.run
        pace = pace_of(SampleIndex(run.settings, run.plan, tuple(each.record.samples)))
        if pace and sum(frame.tokens for frame in run.plan.frames) == image_tokens:
            timed.append((pace, each))
    if alike := [pair for pair in timed if not pair[1].other_settings(runtime)]:
        return min(alike, key=lambda pair: any(row.disturbance for row in pair[1].result.lengths))
    if not timed:
        return Unmeasured(
            f"no stored run on this board has timed this model{' and these images' * bool(image_tokens)}"
        )
    nearest = min((each.other_settings(runtime) for _, each in timed), key=len)
    settings = ", ".join(
        f"{name} = {'the default' if value is None else value}" for name, value in nearest.items()
    )
    return Unmeasured(f"this model's stored runs on this board have other settings ({settings})")


def _timing_note(found: tuple[Pace, _Stored] | Unmeasured, firmware: str) -> str:
    if isinstance(found, Unmeasured):
        return f"No TTFT: {found.reason}. A short `edgectx run` with these settings gives one."
    pace, run = found[0], found[1].record.run
    note = f"TTFT is from run {run.run_id}, and is extrapolated beyond {pace.points[-1][0]:.0f} tokens."
    if run.board["firmware"] != firmware:
        note += " The board had other firmware then."
    if any(row.disturbance for row in found[1].result.lengths):
        note += " Another process disturbed that run."
    return note


def on_a_board(
    request: BoardRequest, footprint: Footprint, runtime: Runtime, image_tokens: int, progress: Progress
) -> tuple[Footprint, Basis]:
    runs = _stored_runs(request, footprint.outline.model.name)
    facts, when = _facts(request, runs, progress)
    # Another board may have had this address before.
    kind = [facts["identity"][key] for key in ("model", "machine")]
    runs = [each for each in runs if [each.result.board["identity"][k] for k in ("model", "machine")] == kind]
    footprint = replace(footprint, machine=facts["identity"]["machine"] or "")
    notes = []
    room: int | Unmeasured = Unmeasured("the board's memory can't be seen")
    if available := facts.get("memory_available_bytes"):
        room = available
        notes.append(f"{request.name} has {format_size(available)} available {when}.")
    if share := _own_share(footprint, runtime, runs):
        footprint = replace(footprint, own_bytes=share[0])
        notes.append(f"The process's share is as run {share[1]} measured it.")
    elif not request.profile.uses_agent:
        footprint = replace(footprint, own_bytes=0)
        notes.append("The program's own memory comes on top, until a run of this model has measured it.")
    if not request.profile.uses_agent:
        notes.append(
            "Settings in the profile's command line are not read. Give them as flags, or in [runtime]."
        )
    of_the_model = [each for each in runs if each.is_of(footprint.outline)]

    @cache
    def pace(settings: str) -> tuple[Pace, _Stored] | Unmeasured:
        return _pace(of_the_model, Runtime.model_validate_json(settings), image_tokens)

    def ttft_s(length: int, runtime: Runtime) -> float | Unmeasured:
        found = pace(runtime.model_dump_json())
        return found if isinstance(found, Unmeasured) else round(found[0].ttft_s(length), 3)

    timing = pace(runtime.model_dump_json())
    described = {
        "name": request.name,
        "memory_total_bytes": facts.get("memory_total_bytes"),
        "memory_available_bytes": available,
        "memory_run": share[1] if share else None,
        "ttft_run": None if isinstance(timing, Unmeasured) else timing[1].result.run_id,
    }
    return footprint, Basis(room, ttft_s, described, [*notes, _timing_note(timing, facts["firmware"])])
