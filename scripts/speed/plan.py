"""`plan` against `run`'s verdict, under three memory limits on each of two real models."""

import edgectx
from edgectx.util.progress import Progress
from edgectx.workflows.plan.options import PlanOptions
from edgectx.workflows.plan.session import plan as forecast
from scripts.speed.common import command

# Each binds at 3k or below on x86-64.
LIMITS = {"135M": ("185MiB", "200MiB", "230MiB"), "360M": ("340MiB", "375MiB", "420MiB")}


def plan():
    for size, limits in LIMITS.items():
        model = edgectx.prepare_model(f"hf:HuggingFaceTB/SmolLM2-{size}-Instruct", "Q4_0")
        for limit in limits:
            # With no board, the forecast rests on the header alone.
            planned = forecast(PlanOptions(model=model, max_memory=limit), Progress()).budget.max_context
            verdict = command("--model", model, "--max-memory", limit, "--checks", "none")[1]["verdict"]
            assert verdict["limited_by"] == ["memory"], verdict
            measured = verdict["max_context"]
            label = f"SmolLM2-{size} within {limit}: plan {planned}, run {measured}, tokens apart"
            yield label, abs((planned or 0) - measured), 512
