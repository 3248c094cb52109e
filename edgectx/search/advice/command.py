"""The command that tries a change: the run's own flags, with the change laid over them."""

import shlex

from edgectx.engines.registry import ENGINES
from edgectx.search.advice.outlook import Change, Outlook
from edgectx.util.flag import dashed
from edgectx.util.units import parse_length

_FIRST = ("model", "quant", "board")


def is_checkpoint(outlook: Outlook) -> bool:
    """True if edgectx made the GGUF itself, and so can make it in another quantization."""
    spec = outlook.run.flags.get("model", [""])[0]
    return bool(spec) and not spec.lower().endswith(".gguf") and not spec.endswith(outlook.run.model["name"])


def can_set(outlook: Outlook, name: str) -> bool:
    """A server or a program is sure to take a setting only through a placeholder."""
    return ENGINES[outlook.run.plan.engine].takes_every_setting or name in outlook.run.placeholders


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _lengths(
    outlook: Outlook, change: Change, context: int | None, required: int | None
) -> dict[str, list[str]]:
    """A gate's length, or else lengths that go up to the forecast."""
    run = outlook.run
    if required:
        own = [each for each in ",".join(run.flags.get("lengths", ())).split(",") if each]
        kept = [each for each in own if parse_length(each) <= required]
        return {"require": [str(required)]} | ({"lengths": [",".join(kept)]} if kept else {})
    # With no lengths, `tune` goes on until a limit binds. That could take hours if none is forecast to.
    if (
        "lengths" not in run.flags
        and context
        and context < min(run.settings.lengths[-1], outlook.ceiling(change))
    ):
        return {}
    longer = [context] if context and context > run.settings.lengths[-1] else []
    return {"lengths": [",".join(map(str, (*run.settings.lengths, *longer)))]}


def command_for(outlook: Outlook, change: Change, context: int | None, required: int | None) -> str | None:
    """None where no command would run as printed."""
    run, runtime = outlook.run, outlook.runtime
    if not (run.flags and change.tunable and all(can_set(outlook, name) for name in change.settings)):
        return None
    # The user's own prompts have lengths of their own, which only a gate can hold.
    if (change.quant and not is_checkpoint(outlook)) or (run.plan.own_prompts and not required):
        return None
    # Left to itself, `tune` would go on to other caches, and so confirm something else.
    held = {n: getattr(runtime, n) for n in ("cache_type_k", "cache_type_v") if can_set(outlook, n)}
    settings = held | change.settings | ({"quant": change.quant} if change.quant else {})
    dropped = {"lengths", "no_refine", *settings, *(["threads_batch"] if "threads" in settings else [])}
    flags = {name: words for name, words in run.flags.items() if name not in dropped}
    flags |= _lengths(outlook, change, context, required)
    flags |= {} if "ttft" in outlook.result.verdict.limits else {"max_ttft": ["none"]}
    flags |= {name: [_word(value)] for name, value in settings.items()}
    # `tune` refuses a command line whose every placeholder is held, since it would have nothing to vary.
    verb = "tune" if ENGINES[run.plan.engine].takes_every_setting else "gate" if required else "run"
    words = ["edgectx", verb]
    for name in sorted(flags, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST)):
        words += [word for value in flags[name] for word in (dashed(name), value)] or [dashed(name)]
    return shlex.join(words)
