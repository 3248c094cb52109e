"""Runs a model on the host, in a process of its own. It is the agent's engine, fed through a pipe."""

import contextlib
import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import psutil

from edgectx.agent import prompts
from edgectx.agent.lines import encode
from edgectx.agent.probe import allowed_cpus
from edgectx.core.image import CountedImage
from edgectx.core.prompt import Tokens
from edgectx.core.requests import Scoring
from edgectx.core.sample_data import Json
from edgectx.core.settings import Runtime
from edgectx.model.facts import Model
from edgectx.util.host import shielded_from_ctrl_c

# Logits exist for this many tokens at once, whatever the length. Fewer would miss the batched kernels.
ROWS = 64
_ENGINE = "from edgectx.agent.engine import serve; serve()"


class CannotComputeError(Exception):
    """This host can't run this model, and another try would end the same way. The message says why."""


class WorkerDiedError(Exception):
    pass


class Worker:
    def __init__(self, images: Mapping[int, CountedImage] | None = None) -> None:
        self._images = images or {}
        self._folder = tempfile.TemporaryDirectory(prefix="edgectx-reference-")
        root = str(Path(__file__).parents[3])
        self._process = subprocess.Popen(
            [sys.executable, "-c", f"import sys; sys.path.insert(0, {root!r}); {_ENGINE}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder.name,
            **shielded_from_ctrl_c(),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        with contextlib.suppress(OSError):
            self._process.communicate()
        self._folder.cleanup()

    def kill(self) -> None:
        self._process.kill()

    def _call(self, op: str, **arguments: Any) -> Json:
        assert self._process.stdin
        assert self._process.stdout
        with contextlib.suppress(OSError):
            self._process.stdin.write(encode({"op": op, **arguments}))
            self._process.stdin.flush()
        for message in map(json.loads, self._process.stdout):
            if "failure" in message:
                raise (CannotComputeError if op == "load" else WorkerDiedError)(message["failure"]["message"])
            if "result" in message:
                return dict(message["result"])
        raise WorkerDiedError(f"its process ended with status {self._process.wait()}")

    def _stage(self, content: bytes) -> str:
        file = Path(self._folder.name, hashlib.sha256(content).hexdigest())
        file.write_bytes(content)
        return str(file)

    def _quote(self, tokens: Tokens) -> Json:
        shown = ((token, self._images[token]) for token in self._images.keys() & set(tokens))
        images = {
            token: {"file": self._stage(each.image.content), "tokens": each.tokens} for token, each in shown
        }
        return {"file": self._stage(prompts.pack(tokens)), "keep": len(tokens), "then": (), "images": images}

    def load(self, model: Model, runtime: Runtime, context: int, *, repack: bool = True) -> None:
        threads = min(psutil.cpu_count(logical=False) or 1, len(allowed_cpus()))
        settings = runtime.model_dump() | {"threads": threads, "threads_batch": threads, "repack": repack}
        projector = {"mmproj": str(model.projector.path)} if model.projector and self._images else {}
        self._call("load", model=str(model.files[0].path), settings=settings, context=context, **projector)

    def score(self, scoring: Scoring, watched: Tokens | None = None, *, choose: bool = False) -> Json:
        """With `choose`, the result's `chosen` are the tokens to watch."""
        watch = {"reference": self._quote(watched)} if watched else {}
        how = {"start": scoring.start, "targets": scoring.targets, "anchor": scoring.start, "rows": ROWS}
        return self._call(
            "score", prompt=self._quote(scoring.prompt.tokens), watch=watch, choose=choose, **how
        )
