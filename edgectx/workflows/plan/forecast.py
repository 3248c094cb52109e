"""Forecasts over lengths and cache types, and the largest context within a budget. No I/O here."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.kv import kv_forecast, lacks_flash_attention, refusal
from edgectx.model.memory import memory_forecast
from edgectx.model.outline import Outline
from edgectx.util.errors import InputError
from edgectx.util.units import LENGTH_STEP, MAX_LENGTH

_USUAL_CACHE_TYPES = ("f16", "q8_0", "q4_0")
_SETTINGS_THAT_MATTER = {"cache_type_k", "cache_type_v", "flash_attn", "batch", "ubatch", "swa_full"}
_KV_FIELDS = ("kv_bytes", "attention_bytes", "recurrent_bytes")
_MEMORY_FIELDS = ("weights_bytes", "compute_bytes", "total_bytes", "resident_bytes")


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
    unmeasured: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Fit:
    """`max_context` is None where nothing fits, or where `unmeasured` says why that can't be told."""

    max_context: int | None
    # "kv", "memory" or "claimed"; empty where no length that edgectx takes is over the budget.
    limited_by: tuple[str, ...] = ()
    unmeasured: str | None = None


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
    limits: dict[str, int]
    # These two are for the cache types asked for.
    lengths: list[PlannedLength]
    budget: Fit | None
    cache_types: list[CachePlan]
    notes: list[str]
    # Each frame's name, size and tokens.
    images: list[dict[str, Any]]


def plan_length(outline: Outline, length: int, runtime: Runtime) -> PlannedLength:
    metadata, weights = outline.model.metadata, outline.weights_bytes
    if isinstance(kv := kv_forecast(metadata, length, runtime), Unmeasured):
        return PlannedLength(length, unmeasured=dict.fromkeys(_KV_FIELDS + _MEMORY_FIELDS, kv.reason))
    cache = (length, kv.total_bytes, kv.attention_bytes, kv.recurrent_bytes)
    memory = (
        weights if isinstance(weights, Unmeasured) else memory_forecast(metadata, weights, length, runtime)
    )
    if isinstance(memory, Unmeasured):
        return PlannedLength(*cache, unmeasured=dict.fromkeys(_MEMORY_FIELDS, memory.reason))
    return PlannedLength(
        *cache, memory.weights_bytes, memory.compute_bytes, memory.total_bytes, memory.resident_bytes
    )


def _budgets(limits: Mapping[str, float]) -> dict[str, int]:
    return {name: int(limits[name]) for name in ("kv", "memory") if name in limits}


def largest_context(outline: Outline, runtime: Runtime, limits: Mapping[str, float]) -> Fit:
    """Within the limits on KV and memory, and never above the claimed length."""
    budgets, fields = _budgets(limits), {"kv": "kv_bytes", "memory": "total_bytes"}
    unmeasured = plan_length(outline, LENGTH_STEP, runtime).unmeasured
    if reasons := [unmeasured[fields[name]] for name in budgets if fields[name] in unmeasured]:
        return Fit(None, unmeasured=reasons[0])

    def exceeded(length: int) -> tuple[str, ...]:
        planned = plan_length(outline, length, runtime)
        return tuple(name for name, size in budgets.items() if getattr(planned, fields[name]) > size)

    claimed = outline.model.claimed_context or MAX_LENGTH + 1
    lengths = range(LENGTH_STEP, min(claimed, MAX_LENGTH) + 1, LENGTH_STEP)
    fitting = bisect_left(lengths, True, key=lambda length: bool(exceeded(length)))
    largest = lengths[fitting - 1] if fitting else None
    if fitting < len(lengths):
        return Fit(largest, exceeded(lengths[fitting]))
    return Fit(largest, ("claimed",) if claimed <= MAX_LENGTH else ())


def _cache_plan(
    outline: Outline, lengths: Sequence[int], runtime: Runtime, limits: Mapping[str, float]
) -> CachePlan:
    planned = [plan_length(outline, length, runtime) for length in lengths]
    fit = largest_context(outline, runtime, limits) if _budgets(limits) else None
    return CachePlan(runtime.cache_type_k, runtime.cache_type_v, planned, fit)


def _with_projector(outline: Outline, projector_bytes: int | Unmeasured | None) -> Outline:
    if projector_bytes is None or isinstance(outline.weights_bytes, Unmeasured):
        return outline
    if isinstance(projector_bytes, Unmeasured):
        return Outline(outline.model, projector_bytes)
    return Outline(outline.model, outline.weights_bytes + projector_bytes)


def _of_frames(frames: Sequence[dict[str, Any]], lengths: Sequence[int]) -> list[str]:
    tokens = sum(frame["tokens"] for frame in frames)
    left = ", ".join(f"{max(0, length - tokens)} of {length}" for length in lengths)
    each = [f"{frame['name']} takes {frame['tokens']} tokens." for frame in frames]
    return [*each, f"That leaves for text and the answer: {left}."] if frames else []


def _notes(outline: Outline, lengths: Sequence[int], has_projector: bool) -> list[str]:
    model, notes = outline.model, []
    if has_projector:
        notes.append("The weights include the projector's. Its buffer for an image is not forecast.")
    elif model.may_take_images:
        notes.append("This is for text only. If the product takes images, give the projector as --mmproj.")
    if model.claimed_context and max(lengths) > model.claimed_context:
        notes.append(f"Lengths above {model.claimed_context} are beyond the model's claim.")
    return notes


def make_plan(
    outline: Outline,
    lengths: Sequence[int],
    runtime: Runtime,
    limits: Mapping[str, float],
    projector_bytes: int | Unmeasured | None = None,
    frames: Sequence[dict[str, Any]] = (),
) -> ModelPlan:
    model, outline = outline.model, _with_projector(outline, projector_bytes)
    if reason := refusal(model.metadata, runtime):
        remedy = (
            "Use --flash-attn on, or" if lacks_flash_attention(runtime) else "Give other cache types, such as"
        )
        raise InputError(f"{reason}.", f"{remedy} --cache-type-k f16 --cache-type-v f16.")
    # Without flash attention only K can be quantized.
    usual = [(kind, kind if runtime.flash_attn else "f16") for kind in _USUAL_CACHE_TYPES]
    pairs = dict.fromkeys([(runtime.cache_type_k, runtime.cache_type_v), *usual])
    runtimes = [runtime.model_copy(update={"cache_type_k": k, "cache_type_v": v}) for k, v in pairs]
    plans = [_cache_plan(outline, lengths, each, limits) for each in runtimes]
    return ModelPlan(
        model={
            "name": model.name,
            "architecture": model.architecture,
            "claimed_context": model.claimed_context,
        },
        runtime=runtime.model_dump(include=_SETTINGS_THAT_MATTER),
        limits=_budgets(limits),
        lengths=plans[0].lengths,
        budget=plans[0].budget,
        cache_types=plans,
        notes=[*_of_frames(frames, lengths), *_notes(outline, lengths, projector_bytes is not None)],
        images=list(frames),
    )
