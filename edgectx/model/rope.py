"""RoPE scaling, which stretches a model's context, and the length that the model then claims. No I/O here."""

from edgectx.core.settings import Runtime
from edgectx.model.facts import Model
from edgectx.util.errors import InputError


def _own_scaling(model: Model) -> tuple[str, float]:
    """The method and the factor in the header, with llama.cpp's defaults."""
    method = str(model.parameter("rope.scaling.type") or "linear")
    factor = model.parameter("rope.scaling.factor") or model.parameter("rope.scale_linear")
    is_scaled = method != "none" and isinstance(factor, int | float) and 0 < factor < 2**20
    return method, float(factor) if is_scaled else 1.0


def _scaling(model: Model, runtime: Runtime) -> tuple[str, float]:
    own_method, own_scale = _own_scaling(model)
    method = runtime.rope_scaling or own_method
    return method, 1.0 if method == "none" else runtime.rope_scale or own_scale


def claimed_length(model: Model, runtime: Runtime) -> int | None:
    """The context that the model claims under these settings: its unscaled length times the scale."""
    if (claimed := model.claimed_context) is None:
        return None
    (own_method, own_scale), (method, scale) = _own_scaling(model), _scaling(model, runtime)
    original = model.parameter("rope.scaling.original_context_length")
    original = original if isinstance(original, int) and original > 0 else claimed
    if method == "yarn" and (runtime.rope_scale or runtime.yarn_orig_ctx):
        return max(1, int((runtime.yarn_orig_ctx or original) * scale))
    if scale == own_scale:
        return claimed
    # The header's length already holds the header's own scale.
    return max(1, int((original if own_method == "yarn" else claimed / own_scale) * scale))


def refuse_idle_scaling(model: Model, runtime: Runtime) -> None:
    """Raises for a setting that llama.cpp would take and then ignore."""
    method, scale = _scaling(model, runtime)
    # Of a model that is no GGUF, only the engine knows the defaults.
    is_known = model.is_gguf or runtime.rope_scaling
    if method == "none" and runtime.rope_scale not in (None, 1):
        why = "--rope-scaling is none" if runtime.rope_scaling else f"{model.name} turns RoPE scaling off"
        raise InputError(
            f"--rope-scale would be ignored, since {why}.", "Give --rope-scaling yarn, or leave it out."
        )
    if runtime.yarn_orig_ctx and is_known and method != "yarn":
        raise InputError("--yarn-orig-ctx needs --rope-scaling yarn.", "Add that, or leave it out.")
    asks_for_it = runtime.rope_scaling in ("linear", "yarn") or runtime.yarn_orig_ctx
    if asks_for_it and model.is_gguf and scale == 1 and runtime.rope_scale is None:
        raise InputError(
            f"{method} RoPE scaling would do nothing, since {model.name} has no scale of its own.",
            "Add --rope-scale, such as 2 for twice the context.",
        )


def stretch_warning(model: Model, runtime: Runtime, longest: int) -> str | None:
    """For the verdict of a run whose settings raise the claim, and that goes up to `longest` tokens."""
    own, claimed = model.claimed_context, claimed_length(model, runtime)
    if own is None or claimed is None or claimed <= own:
        return None
    method, scale = _scaling(model, runtime)
    untried = f", but no length above {own} was tried" if longest <= own else ""
    return (
        f"RoPE scaling ({method}, {scale:g} times) raises the claim from {own} to {claimed} tokens{untried}; "
        "the controls are scaled too, so compare with an unscaled run to see what short prompts lose"
    )
