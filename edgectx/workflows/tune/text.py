"""What tuning found, as a table, as a profile, and as llama.cpp's flags."""

import json
import math
import shlex

from edgectx.checks.fidelity.scoring import nats
from edgectx.core.sample_data import Json
from edgectx.core.settings import Runtime
from edgectx.util.cells import cell, printable, table
from edgectx.workflows.tune.search import Attempt
from edgectx.workflows.tune.session import Tuning
from edgectx.workflows.tune.space import Candidate

_ALWAYS_SHOWN = {"cache_type_k", "cache_type_v", "flash_attn", "ubatch"}


def as_profile(runtime: Runtime) -> str:
    values = runtime.model_dump(include=_ALWAYS_SHOWN) | runtime.model_dump(exclude_defaults=True)
    return "\n".join(["[runtime]", *(f"{name} = {json.dumps(value)}" for name, value in values.items())])


def as_flags(candidate: Candidate, context: int) -> str:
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
        "--image-min-tokens": runtime.image_min_tokens,
        "--image-max-tokens": runtime.image_max_tokens,
        "--cpu-mask": runtime.cpus and f"{sum(1 << cpu for cpu in runtime.cpus):x}",
    }
    words = [str(word) for flag, value in flags.items() if value is not None for word in (flag, value)]
    words += ["--no-mmproj-offload"] * (runtime.mmproj_offload is False)
    return shlex.join(words + ["--swa-full"] * runtime.swa_full + ["--no-mmap"] * (not runtime.mmap))


def _outcome(attempt: Attempt) -> str:
    if attempt.error:
        return f"error: {attempt.error.splitlines()[0]}"
    return "PASS" if attempt.passed else attempt.forecast.reason


def _attempt_json(attempt: Attempt, required: int) -> Json:
    candidate = attempt.candidate
    return {
        "model": candidate.model.name,
        "runtime": candidate.runtime.model_dump(mode="json"),
        "stage": attempt.stage,
        "passed": attempt.passed,
        "outcome": _outcome(attempt),
        "share_of_limit": attempt.ratio_to_limit
        if math.isfinite(attempt.ratio_to_limit) and not attempt.passed
        else None,
        "kl": attempt.kl,
        "run_id": attempt.run_id,
        "profile": as_profile(candidate.runtime),
        "flags": as_flags(candidate, required),
    }


def tuning_json(tuning: Tuning) -> Json:
    winner, closest = (
        each and _attempt_json(each, tuning.required) for each in (tuning.winner, tuning.closest)
    )
    attempts = [_attempt_json(attempt, tuning.required) for attempt in tuning.attempts]
    head = {"tune_id": tuning.tune_id, "required": tuning.required, "limits": tuning.limits}
    return head | {"winner": winner, "closest": closest, "attempts": attempts}


def _row(attempt: Attempt, with_images: bool) -> dict[str, str]:
    runtime = attempt.candidate.runtime
    where = ", on the CPU" if runtime.mmproj_offload is False else ""
    return {
        "model": attempt.candidate.model.name,
        "cache": attempt.candidate.cache,
        "flash": "on" if runtime.flash_attn else "off",
        "ubatch": str(runtime.ubatch),
        "threads": str(runtime.threads or "all"),
        **({"image tokens": f"{runtime.image_max_tokens or 'any'}{where}"} if with_images else {}),
        "KL": cell(attempt.kl, nats),
        "judged by": attempt.stage,
        "outcome": _outcome(attempt),
    }


def render_tuning(tuning: Tuning) -> str:
    runtimes = [attempt.candidate.runtime for attempt in tuning.attempts]
    with_images = any(each.image_max_tokens or each.mmproj_offload is False for each in runtimes)
    rows, required = [_row(attempt, with_images) for attempt in tuning.attempts], tuning.required
    parts = [table(rows, rows[0].keys() - {"ubatch", "threads", "KL"})]
    if any(attempt.kl is not None for attempt in tuning.attempts):
        parts[0] += "\nKL is the loss against the first model given, or against --reference, in nats a token."
    if best := tuning.winner or tuning.closest:
        parts += [as_profile(best.candidate.runtime), f"llama.cpp: {as_flags(best.candidate, required)}"]
    if tuning.winner:
        parts.append(
            f"Tuned: {required} tokens pass the gate with these settings (run {tuning.winner.run_id})."
        )
    elif best:
        parts.append(
            f"Nothing reaches {required} tokens. These settings come closest, by their {best.stage}: "
            f"{best.forecast.reason} ({best.ratio_to_limit:.0%} of the limit). "
            "`edgectx run` with them finds what does work."
        )
    else:
        parts.append(f"Nothing reaches {required} tokens, and nothing comes close.")
    return printable("\n\n".join(parts))
