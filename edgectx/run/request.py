"""Checks what the user asked for, and lays the flags over the board's profile."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edgectx.board.bare import BareBoard
from edgectx.board.board import Board
from edgectx.board.links.open import is_labgrid
from edgectx.board.open import board_class
from edgectx.board.profile import Profile, is_url, load_profile
from edgectx.checks.benchmarks.check import ExamRequest, check_exam_options, split_checks
from edgectx.core.results import Result
from edgectx.core.settings import CURVE, QUALITY_LIMITS, Runtime, Settings, Thresholds, Timeouts, Tolerances
from edgectx.engines.server.connect import api_key
from edgectx.engines.server.launch import placeholders
from edgectx.options import BoardOptions, GateOptions, LimitOptions, Options
from edgectx.prompting.files import check_prompts
from edgectx.run.baseline import load_baseline, with_baseline_lengths
from edgectx.util.errors import InputError
from edgectx.util.flag import FilePath
from edgectx.util.paths import user_path
from edgectx.util.progress import Progress
from edgectx.util.schema import Location, validate
from edgectx.util.textflags import check_text_flags, refuse_empty_flags

_PROFILE_FLAGS = ("address", "user", "identity", "host_key", "password_env", "python", "workdir")
_PLAIN_FLAGS = (
    *("lengths", "cold", "beyond_claimed", "question", "system", "answer_tokens", "budget", "language"),
    *("seed", "allow_swap", "cool_to", "heat_soak", "fresh_boot", "require", "expect_firmware"),
    "allow_change",
)
_LIMIT_FLAGS = {
    "ttft": "max_ttft",
    "memory": "max_memory",
    "kv": "max_kv",
    "free": "min_free",
    "decode": "min_decode",
}
_OWN_PROMPT_ANSWER_TOKENS = 256


@dataclass(frozen=True)
class BoardRequest:
    name: str
    profile: Profile
    timeouts: Timeouts

    def board(self, progress: Progress) -> Board | BareBoard:
        """Not yet connected."""
        return board_class(self.profile)(self.name, self.profile, self.timeouts, progress)

    def board_with_a_shell(self, progress: Progress) -> Board:
        if not isinstance(board := self.board(progress), Board):
            raise InputError(f"{self.name} is a bare URL, with no shell.", "Give the board's own address.")
        return board


@dataclass(frozen=True)
class Request:
    model: str
    quant: str | None
    corpus: Path | None
    prompts: tuple[Path, ...]
    board: BoardRequest
    settings: Settings
    run_id: str | None
    exams: ExamRequest
    baseline: Result | None = None
    mmproj: str | None = None
    tokenizer: str | None = None


def _given(options: BoardOptions | LimitOptions, names: Iterable[str]) -> dict[str, Any]:
    values = {name: getattr(options, name, None) for name in names}
    return {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in values.items() if v is not None}


def _flag(location: Location) -> str:
    name = _LIMIT_FLAGS[location[1]] if location[0] == "limits" else location[-1]
    return "--" + name.replace("_", "-")


def _for_a_gate(settings: Settings, options: GateOptions, profile: Profile) -> Settings:
    if options.max_ttft is None and "ttft" not in profile.limits.model_fields_set:
        raise InputError(
            "a gate needs a TTFT limit: without one it would pass a board of any speed.",
            "Give --max-ttft 30s or limits.ttft in the profile; or say --max-ttft none.",
        )
    if options.prompt and options.baseline is not None:
        raise InputError("a baseline holds built prompts, not --prompt files.", "Give your text as --corpus.")
    assert settings.require
    if options.lengths is not None and settings.lengths[-1] > settings.require:
        raise InputError(
            "--lengths goes above --require.", "A gate measures nothing above the length required."
        )
    lengths = (*(length for length in settings.lengths if length < settings.require), settings.require)
    return settings.model_copy(update={"lengths": lengths, "refine": False})


def _limits(options: LimitOptions) -> dict[str, Any]:
    given = _given(options, _LIMIT_FLAGS.values())
    return {limit: given[flag] for limit, flag in _LIMIT_FLAGS.items() if flag in given}


def _refuse_idle_limits(settings: Settings, options: LimitOptions, has_cases: bool) -> None:
    has = dict.fromkeys(settings.checks, True) | {
        "tasks": bool(set(settings.tasks) - {CURVE}),
        "cases": has_cases,
    }
    # The curve is held to the same ratio.
    has["perplexity"] = "perplexity" in has or CURVE in settings.tasks
    for name in _given(options, QUALITY_LIMITS):
        if not has.get(needed := QUALITY_LIMITS[name]):
            what = {"tasks": "a task in --checks", "cases": "--cases"}.get(needed, f"{needed} in --checks")
            raise InputError(f"{_flag((name,))} needs {what}.", "Add that, or leave it out.")


def with_limits(settings: Settings, options: LimitOptions, has_cases: bool) -> Settings:
    refuse_empty_flags(options)
    _refuse_idle_limits(settings, options, has_cases)
    values = settings.model_dump()
    values["named"] = sorted({*settings.named, *_given(options, QUALITY_LIMITS)})
    values["limits"] |= _limits(options)
    values["thresholds"] |= _given(options, Thresholds.model_fields)
    values["allow_swap"] |= options.allow_swap
    return validate(Settings, values, _flag)


def _settings(options: Options, profile: Profile) -> Settings:
    runtime = profile.runtime.model_dump()
    if options.threads is not None:
        runtime["threads_batch"] = None
    named = profile.runtime.model_fields_set | _given(options, Runtime.model_fields).keys()
    values: dict[str, Any] = {
        **({"answer_tokens": _OWN_PROMPT_ANSWER_TOKENS} if options.prompt else {}),
        **_given(options, _PLAIN_FLAGS),
        "refine": not options.no_refine and not options.prompt,
        "exported": isinstance(options, GateOptions) and options.export is not None,
        "checks_named": options.checks is not None,
        "named": sorted(_given(options, (*QUALITY_LIMITS, "answer_tokens"))),
        "runtime": runtime | _given(options, Runtime.model_fields),
        "runtime_named": sorted(named) if profile.server else (),
        "limits": profile.limits.model_dump() | _limits(options),
        "tolerances": _given(options, Tolerances.model_fields),
        "thresholds": _given(options, Thresholds.model_fields),
    }
    if options.checks is not None:
        values["checks"], values["tasks"] = split_checks(options.checks)
    settings = validate(Settings, values, _flag)
    _refuse_idle_limits(settings, options, options.cases is not None)
    if settings.runtime.cache_type_v not in ("f32", "f16", "bf16") and not settings.runtime.flash_attn:
        raise InputError(
            f"a {settings.runtime.cache_type_v} V cache needs flash attention.",
            "Use --flash-attn on, or --cache-type-v f16.",
        )
    return _for_a_gate(settings, options, profile) if isinstance(options, GateOptions) else settings


def _refuse_conflicts(options: Options) -> None:
    if options.prompt and (options.lengths is not None or options.corpus is not None):
        raise InputError(
            "--prompt runs your files as they are, so it takes neither --lengths nor --corpus.",
            "Leave them out; or give the text as --corpus, to have it cut to each length.",
        )
    if options.question is not None and not (options.prompt or options.needle):
        raise InputError(
            "--question is asked after a --prompt, and there is none.",
            "Add --prompt FILE, or a --needle to ask about.",
        )
    check_id(options.run_id, "--run-id")


def _refuse_what_the_engine_lacks(options: Options, profile: Profile) -> None:
    if profile.server is None:
        if options.tokenizer is not None:
            raise InputError(
                "--tokenizer is for a profile's [server].", "The agent uses the GGUF's own. Leave it out."
            )
        return
    api_key(profile.server)
    if is_url(profile.address) and (options.cool_to or profile.hooks.load):
        raise InputError(
            "--cool-to and hooks.load need a shell, and this board is a bare URL.",
            "Leave them out, or give the board's own address.",
        )
    if options.mmproj is None and "mmproj" in placeholders(profile.server.start, profile.server.prepare):
        raise InputError("the profile's [server] needs a vision projector.", "Give --mmproj.")


def check_id(name: str | None, flag: str) -> None:
    if name is not None and not re.fullmatch(r"\w[\w.+:@/-]{0,199}", name):
        raise InputError(
            f"{flag}: {name!r} is not a name for a run.",
            "Use up to 200 letters, digits and . _ + : @ / -, starting with a letter or digit.",
        )


def _paths(files: FilePath | Sequence[FilePath]) -> tuple[Path, ...]:
    return tuple(user_path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files))


def make_board_request(options: BoardOptions) -> BoardRequest:
    name, profile = load_profile(os.fspath(options.board), _given(options, _PROFILE_FLAGS))
    return BoardRequest(
        options.board_name or name, profile, validate(Timeouts, _given(options, Timeouts.model_fields), _flag)
    )


def make_request(options: Options) -> Request:
    refuse_empty_flags(options)
    _refuse_conflicts(options)
    check_text_flags(options)
    check_prompts(_paths(options.prompt))
    board = make_board_request(options)
    if options.fresh_boot and not (board.profile.hooks.power_cycle or is_labgrid(board.profile.address)):
        raise InputError(
            "--fresh-boot needs a way to cut the power.", "Set hooks.power_cycle in the profile."
        )
    _refuse_what_the_engine_lacks(options, board.profile)
    settings, baseline = _settings(options, board.profile), None
    if isinstance(options, GateOptions) and options.baseline is not None:
        baseline = load_baseline(os.fspath(options.baseline))
        settings = with_baseline_lengths(settings, baseline)
    return Request(
        model=os.fspath(options.model),
        quant=options.quant,
        corpus=None if options.corpus is None else user_path(options.corpus),
        prompts=_paths(options.prompt),
        board=board,
        settings=settings,
        baseline=baseline,
        run_id=options.run_id,
        exams=check_exam_options(options, settings),
        **_given(options, ("mmproj", "tokenizer")),
    )
