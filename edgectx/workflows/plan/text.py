"""A plan as tables for a terminal."""

from edgectx.util.cells import cell, mib, printable, table, wrapped
from edgectx.util.units import LENGTH_STEP, format_size, format_time
from edgectx.workflows.plan.forecast import CachePlan, Fit, ModelPlan, PlannedLength

_LIMIT_NAMES = {"kv": "KV", "free": "free memory", "ttft": "TTFT", "board": "the board's memory"}
_LIMIT_NAMES |= {"turn_ttft": "a turn's TTFT", "decode": "decode speed"}
_LEGEND = (
    "All in MiB. Peak is the sum of the four before it, and is what `run` holds against --max-memory.\n"
    "Compute is the part of that buffer that a prompt fills. Process is the program, and the tokenizer."
)


def _named(limit: str) -> str:
    return _LIMIT_NAMES.get(limit, limit)


def _cache_name(plan: CachePlan) -> str:
    key, value = plan.cache_type_k, plan.cache_type_v
    return key if key == value else f"{key}/{value}"


def _heading(plan: ModelPlan) -> str:
    model, runtime = plan.model, plan.runtime
    claim = f"claims {model['claimed_context']} tokens" if model["claimed_context"] else "claims no length"
    settings = [
        f"Cache {_cache_name(plan.cache_types[0])}",
        f"flash attention {'on' if runtime['flash_attn'] else 'off'}",
        f"ubatch {min(runtime['batch'], runtime['ubatch'])}",
        "one slot" + (", full-size window cache" if runtime["swa_full"] else ""),
    ]
    settings += ["no mmap"] * (not runtime["mmap"]) + ["GPU layers"] * bool(runtime["gpu_layers"])
    source = "the header" if plan.source == "header" else "llama.cpp's dry run"
    where = f", on {plan.board['name']}" if plan.board else ""
    title = f"Forecast from {source} of {model['name']} ({model['architecture']}, {claim}){where}"
    return f"{title}\n{', '.join(settings)}"


def _compute_bytes(row: PlannedLength) -> int | None:
    """The part of the compute buffer that is in the peak."""
    if row.peak_memory_bytes is None:
        return None
    return row.peak_memory_bytes - sum(filter(None, (row.weights_bytes, row.kv_bytes, row.process_bytes)))


def _parts(plan: ModelPlan) -> str:
    first = plan.lengths[0]
    rows = [
        {"context": str(row.context), "KV": mib(row.kv_bytes)}
        | ({"of it recurrent": mib(row.recurrent_bytes)} if first.recurrent_bytes else {})
        | {"weights": mib(row.weights_bytes), "compute": mib(_compute_bytes(row))}
        | {"process": mib(row.process_bytes), "peak": mib(row.peak_memory_bytes)}
        | ({"left free": mib(row.free_bytes)} if first.free_bytes is not None else {})
        | ({"TTFT": cell(row.ttft_s, format_time)} if first.ttft_s is not None else {})
        for row in plan.lengths
    ]
    reason = first.unmeasured.get("peak_memory_bytes")
    return f"{table(rows)}\n{f'KV is in MiB. No peak: {reason}.' if reason else _LEGEND}"


def _side_by_side(plan: ModelPlan) -> str:
    rows, remarks = [{"context": str(row.context)} for row in plan.lengths], []
    for cache in plan.cache_types:
        name = _cache_name(cache)
        for cells, row in zip(rows, cache.lengths, strict=True):
            cells |= {f"{name} KV": mib(row.kv_bytes), f"{name} peak": mib(row.peak_memory_bytes)}
        if reason := cache.lengths[0].unmeasured.get("kv_bytes"):
            remarks.append(f"No {name}: {reason}.")
    return "\n".join([table(rows), *remarks])


def _fit(fit: Fit) -> str:
    if fit.unmeasured:
        return f"unknown: {fit.unmeasured}"
    limits = " and ".join(map(_named, fit.limited_by))
    if fit.max_context is None and fit.limited_by != ("claimed",):
        return f"none: even {LENGTH_STEP} tokens are limited by {limits}"
    cause = "capped at the model's claim" if fit.limited_by == ("claimed",) else f"limited by {limits}"
    if fit.unchecked:
        return f"at most {fit.max_context}, with no forecast for {' or '.join(map(_named, fit.unchecked))}"
    return f"{fit.max_context or 'none'}, {cause}" if limits else f"at least {fit.max_context}"


def _budgets(plan: ModelPlan) -> str:
    sizes = {name: size for name, size in plan.limits.items() if name in ("kv", "memory", "free")}
    budgets = [f"{format_size(size)} of {_named(name)}" for name, size in sizes.items()]
    budgets += [f"a TTFT of {format_time(plan.limits['ttft'])}"] if "ttft" in plan.limits else []
    budgets += [_named("board")] if plan.lengths[0].free_bytes is not None and "free" not in sizes else []
    lines = [f"  {_cache_name(cache)}: {_fit(cache.budget)}" for cache in plan.cache_types if cache.budget]
    within = " and ".join(budgets) or "the limits"
    return "\n".join([f"Largest context forecast within {within}:", *lines]) if lines else ""


def render_plan(plan: ModelPlan) -> str:
    if reason := plan.lengths[0].unmeasured.get("kv_bytes"):
        body = [f"No forecast: {reason}.\n`edgectx run` measures the cache that the engine allocates."]
    else:
        body = [_parts(plan), _side_by_side(plan), "\n".join(map(wrapped, plan.notes)), _budgets(plan)]
    return printable("\n\n".join(filter(None, [_heading(plan), *body])))
