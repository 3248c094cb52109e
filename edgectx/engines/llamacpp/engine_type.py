"""The engine that edgectx brings along: its own agent, on the board's llama-cpp-python."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from edgectx.core.engine import Engine
from edgectx.core.plan import Capability, Plan
from edgectx.core.results import Result
from edgectx.core.sample_data import Json, LoadData
from edgectx.core.settings import Settings
from edgectx.engines.engine_type import EngineType
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress

if TYPE_CHECKING:
    from edgectx.board.board import Board
    from edgectx.board.profile import Profile
    from edgectx.model.facts import Model
    from edgectx.prompting.template import ChatTemplate

_READ_BACK = (
    "flash_attn",
    "cache_type_k",
    "cache_type_v",
    "threads",
    "threads_batch",
    "mmap",
    "mmproj_offload",
)


class _Agent(EngineType):
    name, label = "agent", "the agent"
    takes_every_setting, memory_includes = True, "the agent's own share"

    def serves(self, profile: "Profile") -> bool:
        return True

    def capabilities(self, profile: "Profile") -> tuple[Capability, ...]:
        return Capability.LOGITS, Capability.ROLLBACK, Capability.VISIBLE_CACHE

    def check_options(self, options: Any, profile: "Profile") -> None:
        if options.tokenizer is not None:
            raise InputError(
                "--tokenizer is for a profile's [server].", "The agent uses the GGUF's own. Leave it out."
            )

        if options.slots is not None:
            raise InputError(
                "--slots is for a profile's [server].", "The agent serves one user at a time. Leave it out."
            )

        if options.image_tokens is not None:
            raise InputError(
                "--image-tokens is for a profile's [server].", "Use --image-max-tokens, or leave it out."
            )

    def load_model(self, profile: "Profile", model: str, quant: str | None, progress: Progress) -> "Model":
        from edgectx.model.source import load_model

        return load_model(model, quant, progress)

    def open(
        self, board: "Board", model: "Model", template: "ChatTemplate", settings: Settings, plan: Plan
    ) -> Engine:
        from edgectx.board.shell_board import ShellBoard
        from edgectx.engines.llamacpp.engine import AgentEngine

        assert isinstance(board, ShellBoard)
        return AgentEngine(board, model, settings, template.tokenizer, frames=bool(plan.frames))

    def stops_like_llama_cpp(self, loads: Sequence[LoadData]) -> bool:
        return True

    def headline(self, result: Result) -> str:
        engine = result.effective
        gpu = f", {engine['gpu_layers']} GPU layers" if engine["gpu_layers"] else ""
        return (
            f"llama-cpp-python {result.runtime['llama_cpp_python']} on {engine['backend']}{gpu}, "
            f"{engine['threads_batch']}/{engine['threads']} threads, "
            f"cache {engine['cache_type_k']}/{engine['cache_type_v']}, "
            f"flash attention {'on' if engine['flash_attn'] else 'off'}"
        )

    def notes(self, settings: Settings, effective: Json) -> list[str]:
        asked = settings.runtime.model_dump()
        return [
            f"The engine ran with {name} = {effective[name]}, not the {asked[name]} asked for."
            for name in _READ_BACK
            if None not in (asked[name], effective.get(name)) and asked[name] != effective[name]
        ]


AGENT = _Agent()
