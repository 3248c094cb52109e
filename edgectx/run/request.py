"""Checks what the user asked for, and lays the flags over the board's profile."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edgectx.board.board import Board
from edgectx.board.links.open import is_labgrid
from edgectx.board.open import board_class
from edgectx.board.profile import Profile, load_profile
from edgectx.board.shell_board import ShellBoard
from edgectx.core.image import Image
from edgectx.core.results import Result
from edgectx.core.settings import Settings, Timeouts
from edgectx.engines.registry import engine_for
from edgectx.options import BoardOptions, GateOptions, Options
from edgectx.prompting.files import check_prompts
from edgectx.run.baseline import load_baseline, with_baseline_lengths
from edgectx.run.settings import flag_at, given, make_settings
from edgectx.util.errors import InputError
from edgectx.util.flag import FilePath
from edgectx.util.paths import user_path
from edgectx.util.progress import Progress
from edgectx.util.schema import validate
from edgectx.util.textfile import read_text
from edgectx.util.textflags import check_text_flags, refuse_empty_flags

_PROFILE_FLAGS = ("address", "user", "identity", "host_key", "password_env", "python", "workdir")


@dataclass(frozen=True)
class BoardRequest:
    name: str
    profile: Profile
    timeouts: Timeouts

    def board(self, progress: Progress) -> Board:
        """Not yet connected."""
        return board_class(self.profile)(self.name, self.profile, self.timeouts, progress)

    def board_with_a_shell(self, progress: Progress) -> ShellBoard:
        if not isinstance(board := self.board(progress), ShellBoard):
            raise InputError(f"{self.name} is a bare URL, with no shell.", "Give the board's own address.")
        return board


@dataclass(frozen=True)
class RunRequest:
    model: str
    quant: str | None
    corpus: Path | None
    prompts: tuple[Path, ...]
    board: BoardRequest
    settings: Settings
    run_id: str | None
    # Each check reads its own flags from these.
    options: Options
    baseline: Result | None = None
    frames: tuple[Image, ...] = ()
    chat_template: str | None = None
    mmproj: str | None = None
    tokenizer: str | None = None
    # A bench's job or a trial of `tune`. Its caller holds it to a required length, and may replay it.
    in_a_series: bool = False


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


def check_id(name: str | None, flag: str) -> None:
    if name is not None and not re.fullmatch(r"\w[\w.+:@/-]{0,199}", name):
        raise InputError(
            f"{flag}: {name!r} is not a name for a run.",
            "Use up to 200 letters, digits and . _ + : @ / -, starting with a letter or digit.",
        )


def _paths(files: FilePath | Sequence[FilePath]) -> tuple[Path, ...]:
    return tuple(user_path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files))


def _frames(specs: FilePath | Sequence[FilePath]) -> tuple[Image, ...]:
    if not specs:
        return ()
    # Pillow is slow to load.
    from edgectx.prompting.images import load_images

    return load_images(
        [os.fspath(spec) for spec in ([specs] if isinstance(specs, str | os.PathLike) else specs)]
    )


def _chat_template(file: FilePath | None) -> str | None:
    if file is None:
        return None
    if "messages" not in (template := read_text(user_path(file))):
        raise InputError(f"{file} is no chat template: it never reads `messages`.", "Give a Jinja template.")
    return template


def make_board_request(options: BoardOptions) -> BoardRequest:
    name, profile = load_profile(os.fspath(options.board), given(options, _PROFILE_FLAGS))
    return BoardRequest(
        options.board_name or name,
        profile,
        validate(Timeouts, given(options, Timeouts.model_fields), flag_at),
    )


def make_request(options: Options) -> RunRequest:
    refuse_empty_flags(options)
    _refuse_conflicts(options)
    check_text_flags(options)
    check_prompts(_paths(options.prompt))
    board = make_board_request(options)
    if options.fresh_boot and not (board.profile.hooks.power_cycle or is_labgrid(board.profile.address)):
        raise InputError(
            "--fresh-boot needs a way to cut the power.", "Set hooks.power_cycle in the profile."
        )
    engine_for(board.profile).check_options(options, board.profile)
    settings, baseline = make_settings(options, board.profile), None
    if isinstance(options, GateOptions) and options.baseline is not None:
        baseline = load_baseline(os.fspath(options.baseline))
        settings = with_baseline_lengths(settings, baseline)
    return RunRequest(
        model=os.fspath(options.model),
        quant=options.quant,
        corpus=None if options.corpus is None else user_path(options.corpus),
        prompts=_paths(options.prompt),
        board=board,
        settings=settings,
        baseline=baseline,
        run_id=options.run_id,
        options=options,
        frames=_frames(options.image),
        chat_template=_chat_template(options.chat_template),
        **given(options, ("mmproj", "tokenizer")),
    )
