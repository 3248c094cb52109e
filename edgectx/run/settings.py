"""Turns the flags and the board's profile into a run's settings."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, get_args

from edgectx.board.profile import Profile
from edgectx.checks.check import Check, Stage
from edgectx.checks.loaded import CHECKS, DEFAULT_CHECKS
from edgectx.core.plan import Plan
from edgectx.core.setting import TableName, settings_of
from edgectx.core.settings import Runtime, Settings, items
from edgectx.core.tables import table_model
from edgectx.engines.placeholders import require_values, settings_placeholders
from edgectx.engines.registry import engine_for
from edgectx.model.kv import lacks_flash_attention
from edgectx.options import GateOptions, LimitOptions, Options, TuneOptions
from edgectx.prompting.unsupported import is_conversation
from edgectx.util.errors import InputError
from edgectx.util.flag import dashed, flags_of, refuse_idle
from edgectx.util.paths import user_path
from edgectx.util.schema import Location, suggestion, validate
from edgectx.util.textfile import read_text
from edgectx.util.textflags import MAX_TEXT_CHARACTERS, refuse_empty_flags

QUALITY_LIMITS = sorted({limit.name for check in CHECKS for limit in check.limits})
_PLAIN_FLAGS = (
    *("lengths", "cold", "beyond_claimed", "question", "system", "answer_tokens", "budget", "language"),
    *("seed", "allow_swap", "cool_to", "heat_soak", "fresh_boot", "require", "expect_firmware"),
    *("allow_change", "image_tokens", "turn_tokens", "soak", "slots"),
)
_OWN_PROMPT_ANSWER_TOKENS = 256


def given(options: object, names: Iterable[str]) -> dict[str, Any]:
    values = {name: getattr(options, name, None) for name in names}
    return {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in values.items() if v is not None}


def flag_at(location: Location) -> str:
    return dashed(location[-1])


def _tables(options: LimitOptions, earlier: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """The limits, thresholds and tolerances: each as it was, unless a flag gives it anew."""
    tables = {}
    for table in get_args(TableName):
        own = {setting.key: setting for setting in settings_of(GateOptions) if setting.table == table}
        flags = {
            key: value for key, s in own.items() if (value := getattr(options, s.name, None)) is not None
        }
        checked = validate(table_model(own.values()), flags, lambda at: dashed(own[at[0]].name))  # noqa: B023
        tables[table] = (
            checked.model_dump() | dict(earlier.get(table, {})) | checked.model_dump(include=set(flags))
        )
    return tables


def _split_checks(listed: str | Sequence[str]) -> dict[str, list[str]]:
    """Those that are made on the timed prompt, in their own order; and the others, as they were given."""
    words = [str(word).lower() for word in items(listed)]
    claimed = {}
    for word in (word for word in words if word != "none"):
        found = next(((name, check) for check in CHECKS if (name := check.claim(word))), None)
        if found is None:
            advice = f"Give {', '.join(DEFAULT_CHECKS)}, a task such as ruler, or none alone."
            known = (each for check in CHECKS for each in check.words())
            raise InputError(f"--checks: {word!r} is not a check.", suggestion(word, known, advice))
        claimed[found[0]] = found[1]
    if "none" in words and len(words) > 1:
        raise InputError("--checks: none stands beside another check.", "Give checks, or none alone.")
    return {
        "checks": [check.name for check in CHECKS if check.stage is Stage.TIMED and check.name in claimed],
        "tasks": [name for name, check in claimed.items() if check.stage is not Stage.TIMED],
    }


def _switch(check: Check) -> str:
    return check.switch or f"{check.name} in --checks"


def _refuse_idle_limits(options: LimitOptions, is_on: Callable[[Check], bool]) -> None:
    for name in QUALITY_LIMITS:
        checks = [check for check in CHECKS if any(limit.name == name for limit in check.limits)]
        # "none" takes a profile's limit away.
        if not any(map(is_on, checks)) and str(getattr(options, name)).lower() != "none":
            refuse_idle(options, [name], _switch(checks[0]))


def _check_the_checks_flags(options: Options, settings: Settings) -> None:
    asked = [check for check in CHECKS if check.is_asked(options, settings)]
    _refuse_idle_limits(options, asked.__contains__)
    builders = [
        check for check in asked if check.stage is not Stage.TIMED and not check.goes_with_own_prompts
    ]
    if options.prompt and builders:
        name = next(filter(builders[0].claim, settings.tasks), _switch(builders[0]))
        raise InputError(f"{name} builds its own prompts.", "Leave it out, or leave out --prompt.")
    budgeted = [check for check in CHECKS if check.stage is Stage.EACH_LENGTH and not check.longest_first]
    if not set(budgeted) & set(asked):
        switches = map(_switch, budgeted)
        refuse_idle(options, ["budget"], ", or ".join(switches))
    for check in CHECKS:
        # With --prompt, the question is that file's and no check's.
        check.check_options(replace(options, question=None) if options.prompt else options, settings)


def _system_in(options: Options) -> str:
    if options.system is not None:
        raise InputError("--system and --system-file are both given.", "Keep one of them.")
    path = user_path(options.system_file or "")
    if not (text := read_text(path, MAX_TEXT_CHARACTERS).strip()):
        raise InputError(f"the system prompt {path} is empty.", "Give a file with some text in it.")
    if is_conversation(text):
        raise InputError(f"{path} is a list of chat messages.", "Give it as --chat.")
    return text


def _for_a_gate(settings: Settings, options: GateOptions, profile: Profile) -> Settings:
    if options.max_ttft is None and "ttft" not in profile.limits.model_fields_set:
        raise InputError(
            "tune needs a TTFT limit: without one it would choose settings of any speed."
            if isinstance(options, TuneOptions)
            else "a gate needs a TTFT limit: without one it would pass a board of any speed.",
            "Give --max-ttft 30s or limits.ttft in the profile; or say --max-ttft none.",
        )
    if options.prompt and options.baseline is not None:
        raise InputError("a baseline holds built prompts, not --prompt files.", "Give your text as --corpus.")
    if settings.require is None and isinstance(options, TuneOptions):
        return settings
    assert settings.require
    if options.lengths is not None and settings.lengths[-1] > settings.require:
        raise InputError(
            "--lengths goes above --require.", "A gate measures nothing above the length required."
        )
    lengths = (*(length for length in settings.lengths if length < settings.require), settings.require)
    return settings.model_copy(update={"lengths": lengths, "refine": False})


def make_settings(options: Options, profile: Profile) -> Settings:
    refuse_idle(options, (each.name for each in fields(options) if each not in flags_of(options)), "a gate")
    runtime = profile.runtime.model_dump()
    if options.threads is not None:
        runtime["threads_batch"] = None
    # A placeholder hands the engine even a default, which must then hold like any setting that was given.
    placed = settings_placeholders(profile)
    named = profile.runtime.model_fields_set | given(options, Runtime.model_fields).keys() | placed
    tables = _tables(options, {"limits": profile.limits.model_dump()})
    usual = [check.name for check in CHECKS if check.is_default(options, tables["limits"])]
    checks = _split_checks(usual if options.checks is None else options.checks)
    words = [*checks["checks"], *checks["tasks"]]
    implied = sorted({name for check in CHECKS if words for name in check.relies_on(options)} - set(words))
    values: dict[str, Any] = {
        **({"answer_tokens": _OWN_PROMPT_ANSWER_TOKENS} if options.prompt else {}),
        **given(options, _PLAIN_FLAGS),
        **({"system": _system_in(options)} if options.system_file else {}),
        **tables,
        **_split_checks([*words, *implied]),
        "implied_checks": implied,
        "refine": not options.no_refine and not options.prompt,
        "exported": isinstance(options, GateOptions) and options.export is not None,
        "checks_named": options.checks is not None,
        "named": sorted(given(options, (*QUALITY_LIMITS, "answer_tokens"))),
        "runtime": runtime | given(options, Runtime.model_fields),
        "runtime_named": () if engine_for(profile).takes_every_setting else sorted(named),
    }
    settings = validate(Settings, values, flag_at)
    if lacks_flash_attention(settings.runtime):
        raise InputError(
            f"a {settings.runtime.cache_type_v} V cache needs flash attention.",
            "Use --flash-attn on, or --cache-type-v f16.",
        )
    # `tune` chooses the threads itself.
    chosen = {"threads", "threads_batch"} if isinstance(options, TuneOptions) else set()
    require_values(placed - chosen, settings.named_runtime)
    settings = _for_a_gate(settings, options, profile) if isinstance(options, GateOptions) else settings
    _check_the_checks_flags(options, settings)
    return settings


def with_limits(settings: Settings, plan: Plan, options: LimitOptions) -> Settings:
    """A stored run's settings, with these limits laid over them."""
    refuse_empty_flags(options)
    _refuse_idle_limits(options, lambda check: check.is_on(settings, plan))
    values = settings.model_dump()
    values["named"] = sorted({*settings.named, *given(options, QUALITY_LIMITS)})
    values["allow_swap"] |= options.allow_swap
    return validate(Settings, values | _tables(options, values), flag_at)
