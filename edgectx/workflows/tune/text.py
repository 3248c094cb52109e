"""What tuning found, as a table, as a profile, and as llama.cpp's flags."""

import json
import math
import shlex
from collections.abc import Collection
from dataclasses import asdict

from edgectx.checks.fidelity.scoring import nats
from edgectx.core.sample_data import Json
from edgectx.core.settings import Runtime
from edgectx.report.sentence import sentence
from edgectx.report.words import in_words, named
from edgectx.util.cells import ABSENT, cell, printable, table, wrapped
from edgectx.util.units import counted
from edgectx.workflows.tune.forecast import LIMITED
from edgectx.workflows.tune.search import Attempt
from edgectx.workflows.tune.session import Tuning
from edgectx.workflows.tune.space import Candidate

_ALWAYS_SHOWN = {"cache_type_k", "cache_type_v", "flash_attn", "ubatch"}
_SIGNS = {"measured": "", "header": "~", "about": "~", "above": ">", "under": "<"}
# Other figures have a column only if they have a limit.
_ALWAYS_COLUMNS = ("ttft", "decode", "kv", "memory")
_LEFT = ("model", "cache", "K cache", "V cache", "flash", "image tokens", "headroom", "judged by", "outcome")


def as_profile(runtime: Runtime, shown: Collection[str] = _ALWAYS_SHOWN) -> str:
    values = runtime.model_dump(include=set(shown), exclude_none=True)
    values |= runtime.model_dump(exclude_defaults=True)
    return "\n".join(["[runtime]", *(f"{name} = {json.dumps(value)}" for name, value in values.items())])


def as_flags(candidate: Candidate, context: int | None) -> str:
    runtime = candidate.runtime
    flags = {
        "-m": candidate.model.name,
        "-c": context,
        "-np": 1,
        "-ctk": runtime.cache_type_k,
        "-ctv": runtime.cache_type_v,
        "-fa": "on" if runtime.flash_attn else "off",
        "-b": runtime.batch,
        "-ub": runtime.ubatch,
        "-t": runtime.threads,
        "-tb": runtime.threads_batch,
        "-ngl": "all" if runtime.gpu_layers < 0 else runtime.gpu_layers,
        "--rope-freq-base": runtime.rope_freq_base,
        "--rope-scaling": runtime.rope_scaling,
        "--rope-scale": runtime.rope_scale,
        "--yarn-orig-ctx": runtime.yarn_orig_ctx,
        "--image-min-tokens": runtime.image_min_tokens,
        "--image-max-tokens": runtime.image_max_tokens,
        "--cpu-mask": runtime.cpus and f"{sum(1 << cpu for cpu in runtime.cpus):x}",
    }
    words = [str(word) for flag, value in flags.items() if value is not None for word in (flag, value)]
    words += ["--no-mmproj-offload"] * (runtime.mmproj_offload is False)
    return shlex.join(words + ["--swa-full"] * runtime.swa_full + ["--no-mmap"] * (not runtime.mmap))


def _profile(attempt: Attempt, tuning: Tuning) -> str:
    """A server or a program gets only what edgectx sets: the rest is in its own command line."""
    runtime, controls = attempt.candidate.runtime, tuning.controls
    if controls.is_agent:
        return as_profile(runtime)
    return as_profile(runtime, {*tuning.named, *controls.settings})


def _outcome(attempt: Attempt, tuning: Tuning) -> str:
    if attempt.error:
        return f"error: {attempt.error.splitlines()[0]}"
    if tuning.required:
        return "PASS" if attempt.passed else attempt.forecast.reason or "not gated"
    if not attempt.context:
        return f"no length: {attempt.forecast.reason or named(attempt.limited_by)}"
    bound = f"limited by {named(attempt.limited_by)}" if attempt.limited_by else "no limit reached"
    return f"BEST, {bound}" if attempt == tuning.winner else bound


def _attempt_json(attempt: Attempt, tuning: Tuning) -> Json:
    candidate, forecast = attempt.candidate, attempt.forecast
    is_short = tuning.required and math.isfinite(attempt.ratio_to_limit) and not attempt.passed
    return {
        "model": candidate.model.name,
        "runtime": candidate.runtime.model_dump(
            mode="json",
            include=None if tuning.controls.is_agent else {*tuning.named, *tuning.controls.settings},
        ),
        "stage": attempt.stage,
        "passed": attempt.passed,
        "outcome": _outcome(attempt, tuning),
        "context": attempt.context,
        "limited_by": list(
            attempt.limited_by if not tuning.required else attempt.limited_by or forecast.over
        ),
        "figures": {LIMITED[name].field: asdict(figure) for name, figure in forecast.figures.items()},
        "headroom": forecast.headroom(tuning.limits),
        "share_of_limit": attempt.ratio_to_limit if is_short else None,
        "kl": attempt.kl,
        "run_id": attempt.run_id,
        "profile": _profile(attempt, tuning),
        "flags": as_flags(candidate, attempt.context) if tuning.controls.is_agent else None,
    }


def tuning_json(tuning: Tuning) -> Json:
    winner, closest = (each and _attempt_json(each, tuning) for each in (tuning.winner, tuning.closest))
    return {
        "tune_id": tuning.tune_id,
        "required": tuning.required,
        "max_context": tuning.winner.context if tuning.winner and not tuning.required else None,
        "limits": tuning.limits,
        "winner": winner,
        "verdict": asdict(tuning.result.verdict) if tuning.result else None,
        "closest": closest,
        "attempts": [_attempt_json(attempt, tuning) for attempt in tuning.attempts],
    }


def _figures(attempt: Attempt, tuning: Tuning) -> dict[str, str]:
    cells, forecast = {}, attempt.forecast
    for name, metric in LIMITED.items():
        if name in _ALWAYS_COLUMNS or name in tuning.limits:
            figure = forecast.figures.get(name)
            text = _SIGNS[figure.basis] + metric.unit.cell(figure.value) if figure else ABSENT
            cells[metric.column or f"{name} MiB"] = text
    shares = []
    for name, share in forecast.headroom(tuning.limits).items():
        # A bound on a figure is always one on the good side.
        sign = "<" if forecast.figures[name].basis in ("above", "under") else ""
        shares.append(f"{in_words(name)} {sign}{share:.0%}")
    return cells | ({"headroom": ", ".join(shares) or ABSENT} if tuning.limits else {})


def _row(attempt: Attempt, tuning: Tuning) -> dict[str, str]:
    runtime = attempt.candidate.runtime
    where = ", on the CPU" if runtime.mmproj_offload is False else ""
    sign = {"run": "", "probe": "~"}.get(attempt.stage, "<=")
    return {
        "model": attempt.candidate.model.name,
        **tuning.controls.columns(attempt.candidate),
        "image tokens": f"{runtime.image_max_tokens or 'any'}{where}",
        "context": cell(None if attempt.error else attempt.context, lambda length: f"{sign}{length}"),
        **_figures(attempt, tuning),
        "KL": cell(attempt.kl, nats),
        "judged by": attempt.stage,
        "outcome": _outcome(attempt, tuning),
    }


def _table(tuning: Tuning) -> str:
    rows = [_row(attempt, tuning) for attempt in tuning.attempts]
    values = {name: {row[name] for row in rows} for name in rows[0]}
    hidden = {
        "model": len(values["model"]) == 1,
        "image tokens": values["image tokens"] == {"any"},
        "context": bool(tuning.required),
        "KL": values["KL"] == {ABSENT},
    }
    rows = [{name: text for name, text in row.items() if not hidden.get(name)} for row in rows]
    where = f"{tuning.required} tokens" if tuning.required else "the row's context"
    lines = [
        table(rows, _LEFT),
        f"Figures are at {where}; ~, < and > mark forecasts and bounds."
        + " Headroom is the share of a limit that is left." * bool(tuning.limits),
    ]
    loss = "KL is the loss against the first model given, or against --reference, in nats a token."
    return "\n".join(lines + [loss] * (not hidden["KL"]))


def _conclusion(tuning: Tuning) -> str:
    winner, closest, required = tuning.winner, tuning.closest, tuning.required
    if winner and required:
        return f"Tuned: {required} tokens pass the gate with these settings (run {winner.run_id})."
    if winner:
        errors = sum(bool(attempt.error) for attempt in tuning.attempts)
        return (
            f"Tuned: {winner.context} tokens is the most that {winner.candidate.model.name} was found to "
            f"reach, with these settings (run {winner.run_id})."
            + " A longer context was not tried: --lengths, or the model's claim, ends here."
            * (not winner.limited_by and not errors)
            + f" {counted(errors, 'candidate')} could not be measured, and might reach more." * bool(errors)
        )
    if closest:
        return (
            f"Nothing reaches {required} tokens. These settings come closest, by their {closest.stage}: "
            f"{closest.forecast.reason} ({closest.ratio_to_limit:.0%} of the limit). "
            "Without --require, tune finds the most that does work."
        )
    if tuning.exit_code == 3:
        error = next(attempt.error for attempt in tuning.attempts if attempt.error)
        return f"Nothing passed, and not every candidate could be measured: {error}"
    if required:
        return f"Nothing reaches {required} tokens, and nothing comes close."
    return "No context works with any of these settings."


def render_tuning(tuning: Tuning) -> str:
    parts = [_table(tuning)]
    if best := tuning.winner or tuning.closest:
        parts.append(_profile(best, tuning))
        parts += [f"llama.cpp: {as_flags(best.candidate, best.context)}"] * tuning.controls.is_agent
    # It names what was not checked, and the engine's warnings.
    parts += [wrapped(sentence(tuning.result))] if tuning.result else []
    return printable("\n\n".join([*parts, _conclusion(tuning)]))
