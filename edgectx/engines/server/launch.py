"""The command that starts a server or a program, from the profile's line and the run's settings."""

import re
import shlex
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import Any

from edgectx.agent import ropelog
from edgectx.board.links.link import quote
from edgectx.core.sample_data import Json
from edgectx.engines.placeholders import ALL_LAYERS, SETTINGS, require_values, setting_values, spelled
from edgectx.util.errors import BoardError
from edgectx.util.units import LENGTH_STEP

# llama-server reads these, and its own flags win over them. Other servers pass them by. Nothing that bears
# on a limit is set unless the user names it: the server is measured as it ships.
_ALWAYS = {
    # Below 4, the log has no cache size. The variable was renamed.
    "LLAMA_LOG_VERBOSITY": 4,
    "LLAMA_ARG_LOG_VERBOSITY": 4,
}
_VARIABLES = {
    "threads": "LLAMA_ARG_THREADS",
    "cache_type_k": "LLAMA_ARG_CACHE_TYPE_K",
    "cache_type_v": "LLAMA_ARG_CACHE_TYPE_V",
    "flash_attn": "LLAMA_ARG_FLASH_ATTN",
    "batch": "LLAMA_ARG_BATCH",
    "ubatch": "LLAMA_ARG_UBATCH",
    "gpu_layers": "LLAMA_ARG_N_GPU_LAYERS",
    "rope_freq_base": "LLAMA_ARG_ROPE_FREQ_BASE",
    "rope_scaling": "LLAMA_ARG_ROPE_SCALING_TYPE",
    "rope_scale": "LLAMA_ARG_ROPE_SCALE",
    "yarn_orig_ctx": "LLAMA_ARG_YARN_ORIG_CTX",
    "swa_full": "LLAMA_ARG_SWA_FULL",
    "image_min_tokens": "LLAMA_ARG_IMAGE_MIN_TOKENS",
    "image_max_tokens": "LLAMA_ARG_IMAGE_MAX_TOKENS",
    "mmproj_offload": "LLAMA_ARG_MMPROJ_OFFLOAD",
}
# Older engines raise a smaller one to this.
_SMALLEST_BATCH = 64
_WRAPPERS = ("env", "exec", "nice", "ionice", "taskset", "chrt", "numactl", "nohup", "setsid", "stdbuf")
_WRAPPER_S_WORD = re.compile(r"-.*|\d[\d,:-]*|(0x)?[\da-fA-F]+")
_PLACEHOLDER = re.compile(
    rf"(?<!\$)\{{(model|mmproj|binary|context|slots|total_context|{'|'.join(SETTINGS)})\}}"
)


def placeholders(*commands: str | None) -> set[str]:
    return {name for command in commands for name in _PLACEHOLDER.findall(command or "")}


def filled(command: str, values: Mapping[str, object]) -> str:
    return _PLACEHOLDER.sub(lambda match: quote(values[match[1]]), command)


def program(command: str) -> str | None:
    """The first word that is no assignment, no wrapper, and no flag or number of a wrapper's."""
    try:
        words = shlex.split(command)
    except ValueError:
        return None
    wrapped = False
    for word in words:
        if PurePosixPath(word).name in _WRAPPERS:
            wrapped = True
        elif "=" not in word and not (wrapped and _WRAPPER_S_WORD.fullmatch(word)):
            return word
    return None


def _holds(name: str, asked: Any, effective: Json) -> bool:
    now = effective[name]
    if name in ("batch", "ubatch"):
        # The engine lowers a batch to the context before it rounds that up, and a ubatch to the batch.
        ceiling = (name == "ubatch" and effective.get("batch")) or (
            effective.get("context") or 0
        ) - LENGTH_STEP
        return bool(min(asked, ceiling) <= now <= max(asked, _SMALLEST_BATCH))
    if name == "gpu_layers":
        most = effective.get("model_layers") or ALL_LAYERS
        return bool(now == (most if asked < 0 else min(asked, most)))
    return bool(asked == now)


def check_settings(
    named: Json, effective: Json, reads_back: bool, started: bool, placed: Collection[str] = ()
) -> list[str]:
    """The names of those that can't be known to hold. One that is known not to hold is an error.

    `placed` are the placeholders in the command line, which reach any engine.
    """
    remedy = "Make its own command line and build agree with that, or leave the setting out."
    if contradiction := ropelog.contradiction(named, effective):
        raise BoardError(f"{contradiction}.", remedy)
    for name, asked in named.items():
        now = None if name in ropelog.SETTINGS else effective.get(name)
        if now is not None and not _holds(name, asked, effective):
            raise BoardError(f"{name} = {asked} was asked for, and the server runs with {now}.", remedy)
    passed = {"cpus", *placed, *(_VARIABLES if reads_back else ())} if started else set()
    return [name for name in named if name not in passed and effective.get(name) is None]


def unconfirmed_scaling(named: Json, effective: Json) -> dict[str, str]:
    """For the verdict. A stretch raises the claimed length, so it is not enough to have passed it on."""
    if named.get("rope_scale", 1) != 1 and effective.get("rope_scale") is None:
        return {"RoPE scaling": "no log of the engine shows that it was applied"}
    return {"RoPE scaling": doubt} if (doubt := ropelog.doubt(named, effective)) else {}


def start_command(start: str, named: Json, values: Mapping[str, object]) -> str:
    require_values(placeholders(start), named)
    variables: dict[str, object] = {**_ALWAYS}
    variables |= {
        _VARIABLES[name]: spelled(name, value) for name, value in named.items() if name in _VARIABLES
    }
    if "mmproj" in values and "mmproj" not in placeholders(start):
        variables["LLAMA_ARG_MMPROJ"] = values["mmproj"]
    exports = " ".join(f"{name}={quote(value)}" for name, value in variables.items())
    # A mask, since BusyBox's taskset may not take a list.
    pinned = (
        f"taskset -p {sum(1 << cpu for cpu in cpus):x} $$ || exit; " if (cpus := named.get("cpus")) else ""
    )
    return f"export {exports}; {pinned}{filled(start, {**setting_values(named), **values})}"
