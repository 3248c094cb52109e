"""Forecasts over lengths and cache types, and the largest context within a budget. No I/O here."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.kv import lacks_flash_attention, refusal
from edgectx.model.rope import claimed_length, refuse_idle_scaling
from edgectx.util.errors import InputError
from edgectx.util.units import LENGTH_STEP, MAX_LENGTH
from edgectx.workflows.plan.basis import Basis
from edgectx.workflows.plan.footprint import Footprint

_USUAL_CACHE_TYPES = ("f16", "q8_0", "q4_0")
_SETTINGS_THAT_MATTER = {
    *("cache_type_k", "cache_type_v", "flash_attn", "batch", "ubatch", "swa_full", "mmap", "gpu_layers")
}
_KV_FIELDS = ("kv_bytes", "attention_bytes", "recurrent_bytes")
_MEMORY_FIELDS = ("weights_bytes", "compute_bytes", "total_bytes", "resident_bytes")
_PEAK_FIELDS = ("process_bytes", "peak_memory_bytes")
# By limit, the figure that it is held against. `board` is the board's own memory, which needs no flag.
_FIELDS = {"kv": "kv_bytes", "memory": "peak_memory_bytes", "free": "free_bytes", "ttft": "ttft_s"}
_FIELDS["board"] = "free_bytes"
_NO_BOARD = Basis()


@dataclass(frozen=True)
class PlannedLength:
    context: int
    kv_bytes: int | None = None
    attention_bytes: int | None = None
    recurrent_bytes: int | None = None
    weights_bytes: int | None = None
    compute_bytes: int | None = None
    total_bytes: int | None = None
    resident_bytes: int | None = None
    process_bytes: int | None = None
    peak_memory_bytes: int | None = None
    # Below zero where the board has too little.
    free_bytes: int | None = None
    ttft_s: float | None = None
    unmeasured: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Fit:
    """`max_context` is None where nothing fits, or where `unmeasured` says why that can't be told."""

    max_context: int | None
    # Limits, "board" for its memory, or "claimed". Empty where no length that edgectx takes is over them.
    limited_by: tuple[str, ...] = ()
    unmeasured: str | None = None
    # The limits that `max_context` takes no account of, each with the reason.
    unchecked: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CachePlan:
    cache_type_k: str
    cache_type_v: str
    lengths: list[PlannedLength]
    # None without a budget.
    budget: Fit | None


@dataclass(frozen=True)
class ModelPlan:
    model: dict[str, Any]
    runtime: dict[str, Any]
    limits: dict[str, float]
    # These two are for the cache types asked for.
    lengths: list[PlannedLength]
    budget: Fit | None
    cache_types: list[CachePlan]
    notes: list[str]
    # Each frame's name, size and tokens.
    images: list[dict[str, Any]]
    # "header", or "dry run" where the engine was asked.
    source: str
    board: dict[str, Any] | None


def plan_length(
    footprint: Footprint, length: int, runtime: Runtime, basis: Basis = _NO_BOARD
) -> PlannedLength:
    figures: dict[str, Any] = {"ttft_s": basis.ttft_s(length, runtime)}
    if isinstance(kv := footprint.cache(length, runtime), Unmeasured):
        figures |= dict.fromkeys(_KV_FIELDS, kv)
    else:
        figures |= zip(_KV_FIELDS, (kv.total_bytes, kv.attention_bytes, kv.recurrent_bytes), strict=True)
    if isinstance(memory := footprint.memory(length, runtime), Unmeasured):
        figures |= dict.fromkeys((*_MEMORY_FIELDS, *_PEAK_FIELDS, "free_bytes"), memory)
    else:
        peak, room = memory.peak_bytes(footprint.own_bytes, gpu=bool(runtime.gpu_layers)), basis.room_bytes
        figures |= {name: getattr(memory, name) for name in _MEMORY_FIELDS}
        figures |= {"process_bytes": memory.engine_bytes + footprint.own_bytes, "peak_memory_bytes": peak}
        figures["free_bytes"] = room if isinstance(room, Unmeasured) else room - peak
    reasons = {name: value.reason for name, value in figures.items() if isinstance(value, Unmeasured)}
    return PlannedLength(length, **figures | dict.fromkeys(reasons), unmeasured=reasons)


def _budgets(limits: Mapping[str, float], basis: Basis) -> dict[str, float]:
    """A board's memory is a limit of itself, unless a floor on free memory is a stricter one."""
    own = {} if isinstance(basis.room_bytes, Unmeasured) or "free" in limits else {"board": 0}
    return {**limits, **own}


def largest_context(
    footprint: Footprint, runtime: Runtime, limits: Mapping[str, float], basis: Basis = _NO_BOARD
) -> Fit:
    """Within the limits that can be forecast, and never above the claimed length."""
    budgets = _budgets(limits, basis)
    unmeasured = plan_length(footprint, LENGTH_STEP, runtime, basis).unmeasured
    unchecked = {name: "only a run can measure it" for name in budgets if name not in _FIELDS}
    unchecked |= {name: unmeasured[each] for name in budgets if (each := _FIELDS.get(name)) in unmeasured}
    # A length that ignored the memory it was asked about would mislead.
    if unchecked.keys() & {"kv", "memory", "board"} or unchecked.keys() == budgets.keys():
        return Fit(
            None, unmeasured=next(unchecked[name] for name in (*_FIELDS, *budgets) if name in unchecked)
        )

    def exceeded(length: int) -> tuple[str, ...]:
        planned = plan_length(footprint, length, runtime, basis)
        figures = {
            name: getattr(planned, _FIELDS[name]) for name in _FIELDS if name in budgets.keys() - unchecked
        }
        # A dry run can fail at a length that is far too long.
        return tuple(
            name
            for name, value in figures.items()
            if value is None
            or (value < budgets[name] if name in ("free", "board") else value > budgets[name])
        )

    claimed = claimed_length(footprint.outline.model, runtime) or MAX_LENGTH + 1
    lengths = range(LENGTH_STEP, min(claimed, MAX_LENGTH) + 1, LENGTH_STEP)
    fitting = bisect_left(lengths, True, key=lambda length: bool(exceeded(length)))
    largest = lengths[fitting - 1] if fitting else None
    if fitting < len(lengths):
        return Fit(largest, exceeded(lengths[fitting]), unchecked=unchecked)
    return Fit(largest, ("claimed",) if claimed <= MAX_LENGTH else (), unchecked=unchecked)


def _cache_plan(
    footprint: Footprint, lengths: Sequence[int], runtime: Runtime, limits: Mapping[str, float], basis: Basis
) -> CachePlan:
    planned = [plan_length(footprint, length, runtime, basis) for length in lengths]
    fit = largest_context(footprint, runtime, limits, basis) if _budgets(limits, basis) else None
    return CachePlan(runtime.cache_type_k, runtime.cache_type_v, planned, fit)


def _of_frames(frames: Sequence[dict[str, Any]], lengths: Sequence[int]) -> list[str]:
    tokens = sum(frame["tokens"] for frame in frames)
    left = ", ".join(f"{max(0, length - tokens)} of {length}" for length in lengths)
    each = [f"{frame['name']} takes {frame['tokens']} tokens." for frame in frames]
    return [*each, f"That leaves for text and the answer: {left}."] if frames else []


def _notes(footprint: Footprint, lengths: Sequence[int], runtime: Runtime) -> list[str]:
    model, notes = footprint.outline.model, []
    if footprint.projector_bytes is not None:
        notes.append("The weights include the projector's. Its buffer for an image is not forecast.")
    elif model.may_take_images:
        notes.append("This is for text only. If the product takes images, give the projector as --mmproj.")
    if runtime.gpu_layers:
        notes.append("With GPU layers the whole compute buffer counts. Only a run shows the driver's memory.")
    if (claimed := claimed_length(model, runtime)) and max(lengths) > claimed:
        notes.append(f"Lengths above {claimed} are beyond the model's claim.")
    return notes


def make_plan(
    footprint: Footprint,
    lengths: Sequence[int],
    runtime: Runtime,
    limits: Mapping[str, float],
    basis: Basis = _NO_BOARD,
    frames: Sequence[dict[str, Any]] = (),
) -> ModelPlan:
    model = footprint.outline.model
    refuse_idle_scaling(model, runtime)
    if reason := refusal(model.metadata, runtime):
        remedy = (
            "Use --flash-attn on, or" if lacks_flash_attention(runtime) else "Give other cache types, such as"
        )
        raise InputError(f"{reason}.", f"{remedy} --cache-type-k f16 --cache-type-v f16.")
    # Without flash attention only K can be quantized.
    usual = [(kind, kind if runtime.flash_attn else "f16") for kind in _USUAL_CACHE_TYPES]
    pairs = dict.fromkeys([(runtime.cache_type_k, runtime.cache_type_v), *usual])
    runtimes = [runtime.model_copy(update={"cache_type_k": k, "cache_type_v": v}) for k, v in pairs]
    plans = [_cache_plan(footprint, lengths, each, limits, basis) for each in runtimes]
    return ModelPlan(
        model={
            "name": model.name,
            "architecture": model.architecture,
            "claimed_context": claimed_length(model, runtime),
        },
        runtime=runtime.model_dump(include=_SETTINGS_THAT_MATTER),
        limits=dict(limits),
        lengths=plans[0].lengths,
        budget=plans[0].budget,
        cache_types=plans,
        notes=[*_of_frames(frames, lengths), *_notes(footprint, lengths, runtime), *basis.notes],
        images=list(frames),
        source="dry run" if footprint.dry_run else "header",
        board=basis.board,
    )
