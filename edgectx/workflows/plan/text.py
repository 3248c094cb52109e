"""A plan as tables for a terminal."""

from edgectx.util.cells import mib, printable, table
from edgectx.util.units import LENGTH_STEP, format_size
from edgectx.workflows.plan.forecast import CachePlan, Fit, ModelPlan

_LIMIT_NAMES = {"kv": "KV", "memory": "memory"}
_LEGEND = (
    "Total: weights + KV + compute buffer. Resident: the part of it that a prompt touches on a CPU.\n"
    "The process's own memory comes on top of both. `edgectx run` measures it all."
)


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
    return f"Forecast from the header of {model['name']} ({model['architecture']}, {claim})\n" + ", ".join(
        settings
    )


def _parts(plan: ModelPlan) -> str:
    rows = [
        {"context": str(row.context), "KV MiB": mib(row.kv_bytes)}
        | ({"of it recurrent": mib(row.recurrent_bytes)} if row.recurrent_bytes else {})
        | {"weights": mib(row.weights_bytes), "compute": mib(row.compute_bytes)}
        | {"total MiB": mib(row.total_bytes), "resident": mib(row.resident_bytes)}
        for row in plan.lengths
    ]
    reason = plan.lengths[0].unmeasured.get("total_bytes")
    return f"{table(rows)}\n{f'No total: {reason}.' if reason else _LEGEND}"


def _side_by_side(plan: ModelPlan) -> str:
    rows, remarks = [{"context": str(row.context)} for row in plan.lengths], []
    for cache in plan.cache_types:
        name = _cache_name(cache)
        for cells, row in zip(rows, cache.lengths, strict=True):
            cells |= {f"{name} KV": mib(row.kv_bytes), f"{name} total": mib(row.total_bytes)}
        if reason := cache.lengths[0].unmeasured.get("kv_bytes"):
            remarks.append(f"No {name}: {reason}.")
    return "\n".join([table(rows), *remarks])


def _fit(fit: Fit) -> str:
    if fit.unmeasured:
        return f"unknown: {fit.unmeasured}"
    if fit.limited_by == ("claimed",):
        return f"{fit.max_context or 'none'}, capped at the model's claim"
    limits = " and ".join(_LIMIT_NAMES[name] for name in fit.limited_by)
    if fit.max_context is None:
        return f"none: even {LENGTH_STEP} tokens are over the {limits} budget"
    return f"{fit.max_context}, limited by {limits}" if limits else f"at least {fit.max_context}"


def _budgets(plan: ModelPlan) -> str:
    budget = " and ".join(
        f"{format_size(size)} of {_LIMIT_NAMES[name]}" for name, size in plan.limits.items()
    )
    lines = [f"  {_cache_name(cache)}: {_fit(cache.budget)}" for cache in plan.cache_types if cache.budget]
    return "\n".join([f"Largest context forecast to fit in {budget}:", *lines]) if lines else ""


def render_plan(plan: ModelPlan) -> str:
    if reason := plan.lengths[0].unmeasured.get("kv_bytes"):
        body = [f"No forecast: {reason}.\n`edgectx run` measures the cache that the engine allocates."]
    else:
        body = [_parts(plan), _side_by_side(plan), "\n".join(plan.notes), _budgets(plan)]
    return printable("\n\n".join(filter(None, [_heading(plan), *body])))
