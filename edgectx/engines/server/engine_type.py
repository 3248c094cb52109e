"""The firmware's own server, which a profile describes in its `[server]` table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edgectx.core.engine import Engine
from edgectx.core.plan import Capability, Plan
from edgectx.core.results import Result
from edgectx.core.sample_data import LoadData
from edgectx.core.settings import Settings
from edgectx.engines.engine_type import EngineType
from edgectx.util.errors import InputError
from edgectx.util.hashing import hash_file
from edgectx.util.progress import Progress

if TYPE_CHECKING:
    from edgectx.board.board import Board
    from edgectx.board.profile import Profile
    from edgectx.model.facts import Model
    from edgectx.model.tokenizer import Tokenizer
    from edgectx.prompting.template import ChatTemplate


class _Server(EngineType):
    name, label, takes_every_setting = "server", "a server", False

    def serves(self, profile: "Profile") -> bool:
        return profile.server is not None

    def capabilities(self, profile: "Profile") -> tuple[Capability, ...]:
        return (Capability.PROMPT_CACHE,) if profile.server and profile.server.prompt_cache else ()

    def check_options(self, options: Any, profile: "Profile") -> None:
        from edgectx.board.profile import is_url
        from edgectx.engines.server.connect import api_key
        from edgectx.engines.server.launch import placeholders

        assert profile.server
        api_key(profile.server)
        if is_url(profile.address) and (options.cool_to or profile.hooks.load):
            raise InputError(
                "--cool-to and hooks.load need a shell, and this board is a bare URL.",
                "Leave them out, or give the board's own address.",
            )
        will_be_found = options.image and not options.image_tokens
        if not (options.mmproj or will_be_found) and "mmproj" in placeholders(
            profile.server.start, profile.server.prepare
        ):
            raise InputError("the profile's [server] needs a vision projector.", "Give --mmproj.")

    def described(self, profile: "Profile") -> dict[str, str]:
        assert profile.server
        return {"server": profile.server.model_dump_json(exclude_defaults=True)}

    def load_model(self, profile: "Profile", model: str, quant: str | None, progress: Progress) -> "Model":
        from edgectx.model.source import load_model

        loaded, program = (
            load_model(model, quant, progress, for_a_server=True),
            profile.server and profile.server.binary,
        )
        try:
            return replace(loaded, server_binary=hash_file(Path(program))) if program else loaded
        except OSError as error:
            raise InputError(
                f"cannot read {error.filename}: {error.strerror}.", "Check server.binary."
            ) from error

    def own_tokenizer(self, board: "Board") -> "Tokenizer":
        from edgectx.engines.server.connect import servers_tokenizer

        return servers_tokenizer(board)

    def count_image(self, board: "Board | None", width: int, height: int) -> int:
        from edgectx.engines.server.connect import servers_image_tokens

        return servers_image_tokens(board, width, height)

    def open(
        self, board: "Board", model: "Model", template: "ChatTemplate", settings: Settings, plan: Plan
    ) -> Engine:
        from edgectx.engines.server.engine import ServerEngine

        return ServerEngine(board, model, template, settings, frames=bool(plan.frames))

    def stops_like_llama_cpp(self, loads: Sequence[LoadData]) -> bool:
        return any(load["effective"].get("server") == "llama-server" for load in loads)

    def headline(self, result: Result) -> str:
        engine = result.effective
        kind = "an OpenAI-style server" if engine["server"] == "openai" else engine["server"]
        words = [
            " ".join(filter(None, (kind, str(engine.get("version", ""))))) + f", serving {engine['model']}"
        ]
        if timings := [row.server for row in result.lengths if row.server]:
            trip_s = max(timing["round_trip_s"] or 0 for timing in timings)
            trip = f", over a link with a round trip of {trip_s * 1000:.1f} ms" if trip_s else ""
            words.append(f"TTFT timed on the {timings[-1]['timed_on']}{trip}")
        if not engine.get("streams", True):
            words.append("it does not stream, so TTFT is the time of a one-token answer")
        return "; ".join(words)


SERVER = _Server()
