"""A runtime that is only a program, which a profile describes in its `[command]` table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from edgectx.core.engine import Engine
from edgectx.core.plan import Capability, Plan
from edgectx.core.results import Result
from edgectx.core.sample_data import LoadData
from edgectx.core.settings import Settings
from edgectx.engines.engine_type import EngineType
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress

if TYPE_CHECKING:
    from edgectx.board.board import Board
    from edgectx.board.profile import Profile
    from edgectx.model.facts import Model
    from edgectx.model.tokenizer import Tokenizer
    from edgectx.prompting.template import ChatTemplate


class _Command(EngineType):
    name, label, takes_every_setting = "command", "a program", False

    def serves(self, profile: "Profile") -> bool:
        return profile.command is not None

    def capabilities(self, profile: "Profile") -> tuple[Capability, ...]:
        return ()

    def check_options(self, options: Any, profile: "Profile") -> None:
        from edgectx.engines.command.refusals import refuse_what_a_program_cannot_do

        refuse_what_a_program_cannot_do(options, profile)

    def described(self, profile: "Profile") -> dict[str, str]:
        assert profile.command
        return {"command": profile.command.model_dump_json(exclude_defaults=True)}

    def load_model(self, profile: "Profile", model: str, quant: str | None, progress: Progress) -> "Model":
        from edgectx.model.source import load_model

        return load_model(model, quant, progress, for_a_server=True)

    def own_tokenizer(self, board: "Board") -> "Tokenizer":
        raise InputError(
            "the model is no GGUF on this machine, so edgectx can't count its tokens.",
            "Give --tokenizer: a GGUF, a tokenizer.json or hf:ORG/REPO.",
        )

    def open(
        self, board: "Board", model: "Model", template: "ChatTemplate", settings: Settings, plan: Plan
    ) -> Engine:
        from edgectx.board.shell_board import ShellBoard
        from edgectx.engines.command.engine import CommandEngine

        assert isinstance(board, ShellBoard)
        return CommandEngine(board, model, template, settings)

    def stops_like_llama_cpp(self, loads: Sequence[LoadData]) -> bool:
        return any(load["effective"].get("program") == "llama-completion" for load in loads)

    def headline(self, result: Result) -> str:
        engine = result.effective
        return (
            f"a program ({engine['program']}), running {engine['model']}; chat template applied by the "
            f"{engine['template']}; TTFT as the program times it, without the load"
        )


COMMAND = _Command()
