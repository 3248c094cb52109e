"""The changes that there is a ground for, the least harmful first."""

from collections.abc import Iterator

from edgectx.checks.loaded import quality_names
from edgectx.core.sample_data import Json
from edgectx.model.kv import cache_bits, refusal
from edgectx.search.advice.outlook import MEMORY, Change, Outlook

_CACHE = MEMORY | {"kv"}
_TTFT, _DECODE = frozenset({"ttft"}), frozenset({"decode"})
_SPEED = _TTFT | _DECODE | {"turn_ttft"}
_SMALL_BATCH = 128
# A smaller batch misses the fast attention kernel.
_FAST_BATCH, _USUAL_BATCH = 64, 512
# Another quantization is worth a file of its own only if it differs by this much.
_WORTHWHILE = 0.85
# These scale an image to fit --image-max-tokens. Others have one size, or cut an image into tiles.
_SCALING_PROJECTORS = ("qwen2vl_merger", "qwen2.5vl_merger", "qwen3vl_merger")
_FEWEST_IMAGE_TOKENS = 64
_STRETCH = 2
SLOWER = "slows prefill on a CPU"
# A quantized cache misses the CPU's fast attention kernel, which on x86-64 triples a prefill's time.
_QUANTIZED_SPEEDUP = 1 / 3
_LOSSY, _LARGER = ("can lose quality",), ("takes more memory",)


def _cache(kind: str) -> Json:
    return {"cache_type_k": kind, "cache_type_v": kind}


def _cache_bits(outlook: Outlook) -> list[float]:
    return [cache_bits(outlook.runtime.cache_type_k), cache_bits(outlook.runtime.cache_type_v)]


def _less_memory(outlook: Outlook) -> Iterator[Change]:
    runtime = outlook.runtime
    if runtime.swa_full:
        yield Change("a window cache of the window's size", _CACHE, {"swa_full": False}, needs_a_figure=True)
    if not runtime.flash_attn:
        yield Change("flash attention", MEMORY, {"flash_attn": True})
    # Some models must read an image in one batch.
    if min(runtime.ubatch, runtime.batch) > _SMALL_BATCH and not outlook.run.plan.frames:
        yield Change(f"a ubatch of {_SMALL_BATCH}", _CACHE, {"ubatch": _SMALL_BATCH}, needs_a_figure=True)
    for loss, kind in enumerate(("q8_0", "q4_0"), 1):
        if min(_cache_bits(outlook)) >= cache_bits(kind) < max(_cache_bits(outlook)):
            words = f"a {kind} KV cache" + " with flash attention" * (not runtime.flash_attn)
            settings = _cache(kind) | ({} if runtime.flash_attn else {"flash_attn": True})
            costs = _LOSSY * (loss > 1) + (SLOWER,) * (not runtime.gpu_layers)
            was_fast = not runtime.gpu_layers and min(_cache_bits(outlook)) >= cache_bits("f16")
            speedup = _QUANTIZED_SPEEDUP if was_fast else 1.0
            yield Change(words, _CACHE, settings, loss=loss, costs=costs, speedup=speedup)


def _other_weights(outlook: Outlook) -> Iterator[Change]:
    header = outlook.run.header
    for loss, (quant, size) in enumerate(header.get("quantized_bytes", {}).items(), 1):
        words = f"{quant} weights"
        if size <= _WORTHWHILE * header["weights_bytes"]:
            # Each token of an answer reads all the weights.
            yield Change(words, MEMORY | _DECODE, quant=quant, loss=loss, costs=_LOSSY * (loss > 1))
        elif quant == "Q8_0" and _WORTHWHILE * size >= header["weights_bytes"]:
            yield Change(words, frozenset({"reference"}), quant=quant, costs=_LARGER)


def _better_conditions(outlook: Outlook) -> Iterator[Change]:
    conditions = (outlook.failing and outlook.failing.conditions) or {}
    if conditions.get("disturbance"):
        yield Change("stopping the other processes on the board", _SPEED, speedup=None)
    if conditions.get("throttled"):
        yield Change("cooling or power that keeps the board from throttling", _SPEED, speedup=None)


def _more_speed(outlook: Outlook) -> Iterator[Change]:
    runtime, board = outlook.runtime, outlook.run.runtime
    if not runtime.gpu_layers and board.get("gpu_offload"):
        yield Change("running the layers on the GPU", _SPEED, {"gpu_layers": -1}, speedup=None)
    if not runtime.gpu_layers and min(_cache_bits(outlook)) < cache_bits("f16"):
        yield Change("an f16 KV cache", _SPEED - _DECODE, _cache("f16"), costs=_LARGER, speedup=None)
    if runtime.ubatch < _FAST_BATCH <= runtime.batch:
        yield Change(f"a ubatch of {_USUAL_BATCH}", _SPEED - _DECODE, {"ubatch": _USUAL_BATCH}, speedup=None)
    if runtime.gpu_layers or not (cores := board.get("cores")):
        return
    counts = {
        _SPEED - _DECODE: runtime.threads_batch or runtime.threads or cores,
        _DECODE: runtime.threads or cores,
    }
    wrong = [names for names, count in counts.items() if not cores <= count <= len(board["cpus"])]
    if wrong:
        # More threads than processors only wait for each other.
        count = counts[_SPEED - _DECODE]
        speedup = None if count > len(board["cpus"]) else max(1.0, cores / count)
        words = f"one thread for each core ({cores})"
        yield Change(words, frozenset().union(*wrong), {"threads": cores}, speedup=speedup)


def _smaller_images(outlook: Outlook) -> Iterator[Change]:
    frames, row = outlook.run.plan.frames, outlook.failing
    if not (frames and row and outlook.run.header.get("projector_type") in _SCALING_PROJECTORS):
        return
    most = max(frame.tokens for frame in frames) // 2
    if most < (outlook.runtime.image_min_tokens or _FEWEST_IMAGE_TOKENS):
        return
    # Text takes the tokens that the images give up, so only the encoder's time is saved.
    kept = sum(min(most, frame.tokens) for frame in frames) / sum(frame.tokens for frame in frames)
    encode_s = row.more.get("images", {}).get("encode_s")
    yield Change(
        f"scaling each image down to {most} tokens",
        _TTFT,
        {"image_max_tokens": most},
        loss=2,
        costs=("loses detail in the images",),
        speedup=1.0 if encode_s else None,
        saved_s=(encode_s or 0) * (1 - kept),
    )


def _better_quality(outlook: Outlook) -> Iterator[Change]:
    if (row := outlook.failing) is None:
        return
    settings = outlook.run.settings
    # The host computes fidelity's reference with the same settings, so they can't be why that fails.
    quality = frozenset({*quality_names((*settings.checks, *settings.tasks), row), "reference"}) - {
        "fidelity"
    }
    header = outlook.run.header.get("metadata", {})
    own_base = header.get(f"{header.get('general.architecture')}.rope.freq_base")
    if own_base and outlook.runtime.rope_freq_base not in (None, own_base):
        yield Change(f"the model's own RoPE base ({own_base:.10g})", quality, {"rope_freq_base": own_base})
    if (bits := min(_cache_bits(outlook))) < cache_bits("f16"):
        kind = "q8_0" if bits < cache_bits("q8_0") and outlook.runtime.flash_attn else "f16"
        words = f"{'an' if kind == 'f16' else 'a'} {kind} KV cache"
        yield Change(words, quality, _cache(kind), costs=_LARGER)


def stretch(outlook: Outlook) -> Change | None:
    """For a model whose claim is all that binds. It must use RoPE, and not be scaled already."""
    header, asked = outlook.run.header.get("metadata", {}), outlook.runtime.model_dump()
    own = f"{header.get('general.architecture')}.rope."
    is_scaled = any(key.startswith(f"{own}scal") for key in header) or any(
        asked.get(name) for name in ("rope_scaling", "rope_scale", "rope_freq_base")
    )
    if is_scaled or f"{own}freq_base" not in header or not outlook.result.effective.get("cache_type_k"):
        return None
    return Change(
        f"YaRN at a scale of {_STRETCH}",
        frozenset(),
        {"rope_scaling": "yarn", "rope_scale": _STRETCH},
        loss=2,
        costs=("is more than the model was trained for, so only the quality checks can confirm it",),
    )


def smaller_model() -> Change:
    """The last resort for TTFT."""
    return Change("a model of half the size", _TTFT, loss=2, speedup=2.0, tunable=False, needs_a_figure=True)


def changes(outlook: Outlook) -> list[Change]:
    found = list(_better_conditions(outlook))
    # Only llama.cpp reads its cache type back, and these settings are its own.
    if outlook.result.effective.get("cache_type_k"):
        groups = (_more_speed, _better_quality, _less_memory, _other_weights, _smaller_images)
        found += [change for group in groups for change in group(outlook)]
    metadata = outlook.run.header.get("metadata", {})
    taken = (
        each for each in found if not refusal(metadata, outlook.runtime.model_copy(update=each.settings))
    )
    return sorted(taken, key=lambda change: change.loss)
