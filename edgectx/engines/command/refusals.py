"""The flags that a program can't honour."""

from typing import Any

from edgectx.board.profile import Profile, Program
from edgectx.core.settings import Runtime, items
from edgectx.engines.command.caller import placeholders
from edgectx.engines.command.readers import Reader, reader_for
from edgectx.engines.placeholders import SETTINGS
from edgectx.metrics.energy import MAX_ENERGY
from edgectx.metrics.turn_ttft import MAX_TURN_TTFT
from edgectx.util.errors import InputError
from edgectx.util.flag import dashed, is_given

_NO_CACHE, _NO_IMAGES, _NO_LOGITS = "keeps no cache between calls", "is given only text", "gives no logits"
_FLAGS = {
    _NO_CACHE: ("chat", "soak", "slots"),
    _NO_IMAGES: ("image", "image_tokens", "mmproj", "image_min_tokens", "image_max_tokens", "mmproj_offload"),
    _NO_LOGITS: ("reference",),
}
_CHECKS = {
    "chat": _NO_CACHE,
    "vision": _NO_IMAGES,
    **dict.fromkeys(("perplexity", "perplexity_curve", "fidelity"), _NO_LOGITS),
}
_LIMITS = ((MAX_TURN_TTFT, _NO_CACHE), (MAX_ENERGY, "does not say when its load ends and its prefill begins"))
_OF_A_SERVER = {"mmproj", "binary", "slots", "total_context"}


def checked_reader(program: Program) -> Reader:
    wanted = placeholders(program)
    if foreign := sorted(wanted & _OF_A_SERVER):
        raise InputError(f"command.run has {{{foreign[0]}}}, which is only for a [server].", "Take it out.")
    if {"prompt", "prompt_file"} <= wanted:
        raise InputError("command.run has both {prompt} and {prompt_file}.", "Keep one of them.")
    return reader_for(program)


def _refusal(what: str, why: str, remedy: str = "Leave it out") -> InputError:
    return InputError(
        f"{what} can't be used with a [command]: a program {why}.",
        f"{remedy}, or test the runtime as a [server].",
    )


def _refuse_workloads(options: Any, profile: Profile) -> None:
    for why, names in _FLAGS.items():
        for name in (name for name in names if is_given(getattr(options, name))):
            raise _refusal(dashed(name), why)
    for word in (str(each).lower() for each in items(options.checks or ())):
        if word in _CHECKS:
            raise _refusal(f"{word} in --checks", _CHECKS[word])
    for limit, why in _LIMITS:
        flag, given = dashed(limit.name), getattr(options, limit.name)
        if given is None and profile.limits.model_dump()[limit.key]:
            raise _refusal(f"the profile's limits.{limit.key}", why, f"Say {flag} none")
        if str(given).strip().lower() != "none":
            raise _refusal(flag, why)


def refuse_what_a_program_cannot_do(options: Any, profile: Profile) -> None:
    assert profile.command
    reader = checked_reader(profile.command)
    _refuse_workloads(options, profile)
    named = {name for name in Runtime.model_fields if getattr(options, name, None) is not None}
    unplaced = sorted((named | profile.runtime.model_fields_set) - {"cpus"} - placeholders(profile.command))
    if unplaced and not reader.is_llama_cpp:
        placeholder = f", with {{{unplaced[0]}}} as its value" if unplaced[0] in SETTINGS else ""
        raise InputError(
            f"the setting {unplaced[0]} can't be passed to this program.",
            f"Write the program's own flag in command.run{placeholder}; or leave the setting out.",
        )
    if reader.template == "program" and (options.system or options.system_file):
        raise InputError(
            "a program that applies its own chat template takes no system message from edgectx.",
            'Leave it out; or turn the program\'s template off, and set template = "host" in [command].',
        )
    if reader.template == "host" and options.tokenizer and not options.chat_template:
        raise InputError(
            "edgectx is to apply the chat template, and --tokenizer brings none.",
            'Give --chat-template. To send the text as it is, set template = "program" in [command].',
        )
