"""A short real inference. Importing the engine succeeds even where its first multiplication would not."""

import tempfile
import uuid
from pathlib import Path

from edgectx.board.shell_board import ShellBoard
from edgectx.core.engine import Step
from edgectx.core.prompt import Prompt
from edgectx.core.requests import Scoring
from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings
from edgectx.engines.llamacpp.engine import AgentEngine
from edgectx.engines.llamacpp.probe_model import VOCABULARY, write_probe_model
from edgectx.util.errors import BoardError

# Enough for the batched attention kernel.
_TOKENS = 66


def start_engine(board: ShellBoard, what: str) -> AgentEngine:
    """The caller ends the job with `board.finish()`."""
    engine = AgentEngine(board, None, Settings(runtime=board.profile.runtime))
    board.attach(uuid.uuid4().hex[:16], what)
    engine.describe_runtime()
    return engine


def infer(board: ShellBoard, engine: AgentEngine) -> Json:
    """With the profile's settings. Returns them as the engine read them back."""
    with tempfile.TemporaryDirectory() as scratch:
        content = write_probe_model(Path(scratch, "probe.gguf")).read_bytes()
    engine.staged["model"] = str(board.stager.small_file(content, "agent", ".gguf"))
    loaded = outcome = engine.load(Step("load", "load"), 256)
    if "death" not in loaded:
        prompt = Prompt.whole(tuple(index % VOCABULARY for index in range(_TOKENS)))
        outcome = engine.score(Step("score", "load"), Scoring(prompt, 0, (_TOKENS - 1,)), 0, 1)
    if "death" in outcome or None in outcome["logprobs"]:
        raise BoardError(
            f"a short inference fails on {board.name}: {outcome.get('detail', 'its output is not finite')}.",
            "Build the engine on the board: edgectx provision --rebuild",
        )
    return dict(loaded["effective"])
