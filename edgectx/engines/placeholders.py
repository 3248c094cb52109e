"""Engine settings as placeholders in the command line of a server or a program, such as {threads}."""

import re
from collections.abc import Collection
from typing import Any

from edgectx.agent import ropelog
from edgectx.board.profile import Profile
from edgectx.core.sample_data import Json
from edgectx.core.settings import Runtime
from edgectx.util.errors import InputError
from edgectx.util.flag import dashed

# To llama-server -1 is `auto`, which moves layers to the CPU as memory gets short. Older ones lack `all`.
ALL_LAYERS = 999
SETTINGS = (
    *("threads", "threads_batch", "cache_type_k", "cache_type_v", "flash_attn", "batch", "ubatch"),
    *("gpu_layers", "rope_freq_base", *ropelog.SETTINGS, "image_min_tokens", "image_max_tokens"),
)


def profile_placeholders(profile: Profile) -> set[str]:
    """Every name in braces in the lines that start the profile's server or program."""
    server, command = profile.server, profile.command
    lines = (*((server.start, server.prepare) if server else ()), command.run if command else None)
    return {name for line in lines for name in re.findall(r"(?<!\$)\{(\w+)\}", line or "")}


def settings_placeholders(profile: Profile) -> set[str]:
    return profile_placeholders(profile) & set(SETTINGS)


def spelled(name: str, value: Any) -> object:
    """A setting as llama.cpp's command line spells it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return ALL_LAYERS if (name, value) == ("gpu_layers", -1) else value


def setting_values(named: Json) -> dict[str, object]:
    """For the placeholders. To llama.cpp, 0 is the model's own value."""
    defaults = Runtime().model_dump(exclude_none=True) | {"rope_freq_base": 0, "yarn_orig_ctx": 0}
    values = defaults | {"threads_batch": named.get("threads")} | named
    return {name: spelled(name, values[name]) for name in SETTINGS if values.get(name) is not None}


def require_values(wanted: Collection[str], named: Json) -> None:
    if lacking := sorted((set(wanted) & set(SETTINGS)) - setting_values(named).keys()):
        raise InputError(
            f"the profile's command line has {{{lacking[0]}}}, and that setting has no value.",
            f"Give {dashed(lacking[0])}, or set {lacking[0]} in the profile's [runtime].",
        )
