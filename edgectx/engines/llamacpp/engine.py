"""Drives the agent on the board, step by step."""

import time
import uuid
from collections.abc import Callable, Sequence
from itertools import chain

from edgectx.agent import prompts, ropelog
from edgectx.agent.lines import encode
from edgectx.board.bundle import agent_sha256
from edgectx.board.shell import Script
from edgectx.board.shell_board import ShellBoard
from edgectx.core.chat import SoakRound, Turn
from edgectx.core.engine import Engine, Item, Step
from edgectx.core.image import Image
from edgectx.core.prompt import Prompt, TimedPrompt, Tokens
from edgectx.core.requests import Recall, Scoring
from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings
from edgectx.engines import deaths
from edgectx.metrics.decode import MIN_DECODE
from edgectx.metrics.memory import MAX_MEMORY
from edgectx.metrics.paging import MAX_SWAP_BYTES
from edgectx.metrics.timings import MARGIN
from edgectx.metrics.ttft import MAX_TTFT
from edgectx.model.facts import Model
from edgectx.model.tokenizer import Tokenizer
from edgectx.util.errors import BoardError, InputError

TESTED_LLAMA_CPP_PYTHON = "0.3.38"
_TIMED_TOKENS, _NAME_TOKENS = 32, 8
# Over less time than this, a steady board's decode speed varies by more than a baseline allows.
_TIMED_S = 2.0
# So few tokens travel in the step itself, which spares the link a file.
_INLINE_TOKENS = 256


class AgentEngine(Engine):
    def __init__(
        self,
        board: ShellBoard,
        model: Model | None,
        settings: Settings,
        tokenizer: Tokenizer | None = None,
        *,
        frames: bool = False,
    ) -> None:
        self._board, self._model, self._settings = board, model, settings
        self._tokenizer, self._frames = tokenizer, frames
        self.runtime: Json = {}
        self.code_sha256 = agent_sha256()
        self.staged: dict[str, str] = {}
        self._renewed = time.monotonic()

    def describe_runtime(self) -> None:
        name = f"describe-{uuid.uuid4().hex[:8]}"
        described = self._ask(Step(name, name), "describe", dict)
        del described["conditions"], described["trace"]
        self.runtime = {**described, "agent_sha256": agent_sha256()}
        runtime, board = self._settings.runtime, self._board.name
        if runtime.cpus and list(runtime.cpus) != described["cpus"]:
            raise InputError(
                f"{board} does not let the engine run on CPUs {','.join(map(str, runtime.cpus))}.",
                "Choose --cpus among those that are online there.",
            )
        if (runtime.gpu_layers or runtime.mmproj_offload) and not described["gpu_offload"]:
            raise self._gpu_unused()

    def warnings(self) -> list[str]:
        if (version := self.runtime["llama_cpp_python"]) == TESTED_LLAMA_CPP_PYTHON:
            return []
        return [
            f"The board has llama-cpp-python {version}; edgectx is tested with {TESTED_LLAMA_CPP_PYTHON}."
        ]

    def stage(self) -> None:
        assert self._model
        self.staged = {"model": self._board.stage(self._model.files)}
        if self._model.projector:
            self.staged["mmproj"] = self._board.stage([self._model.projector])

    def keep_alive(self) -> None:
        if time.monotonic() - self._renewed > self._board.timeouts.lease / 3:
            self._board.job.renew()
            self._renewed = time.monotonic()

    def _gpu_unused(self) -> BoardError:
        return BoardError(
            f"GPU layers were asked for, and the engine on {self._board.name} uses no GPU.",
            "Build llama-cpp-python there with its GPU back end, or use --gpu-layers 0.",
        )

    def _launch(self) -> Script:
        return self._board.agent_command("start", str(self._board.timeouts.lease))

    def _ask(self, step: Step, op: str, arguments: Callable[[], Json]) -> Json:
        outcome = self._board.job.outcome(step.id)
        if outcome is None:
            message = {"id": step.id, "engine": step.engine, "op": op, **arguments()}
            if step.id == step.engine:
                load = self._board.profile.hooks.load if op == "load" else None
                message |= {"cpus": self._settings.runtime.cpus, "load": load}
            line = encode(message | {"stall_s": self._board.timeouts.stall_timeout}).decode()
            outcome = self._board.ask(step.id, line, self._launch, step.on_progress)
        if "result" in outcome and "load_ended" in outcome:
            raise BoardError(
                f"the load hook ended (status {outcome['load_ended']}), so the board was not under its load.",
                "Give a command that stays in the foreground, and runs until it is stopped.",
            )
        if "result" in outcome:
            return {**outcome["result"], "conditions": outcome["conditions"], "trace": outcome["trace"]}
        failure = outcome["failure"]
        if failure["how"] == "reboot" and op != "describe" and not failure.get("unwatched"):
            failure |= self._board.explain_reboot()
            self._recover()
        death = deaths.explain(failure, op, self._board.name, self._board.facts.cpu_features)
        return {**death, "conditions": outcome.get("conditions"), "trace": outcome.get("trace")}

    def _recover(self) -> None:
        before = self.runtime
        self.describe_runtime()
        if self.runtime != before:
            raise BoardError(f"{self._board.name} came back with another runtime.", "Start a new run.")
        self.stage()
        self._board.begin_measuring()

    def _quote(self, prompt: Prompt) -> Json:
        file = self._board.stager.small_file(prompts.pack(prompt.base), "prompts", ".tokens")
        images = {
            token: {"file": self._staged_image(each.image), "tokens": each.tokens}
            for token, each in (self._tokenizer.images_in(prompt.tokens) if self._tokenizer else {}).items()
        }
        quoted = {"file": str(file), "keep": prompt.keep, "then": prompt.then}
        return quoted | ({"images": images} if images else {})

    def _staged_image(self, image: Image) -> str:
        return str(self._board.stager.small_file(image.content, "prompts", f".{image.format}"))

    def load(self, step: Step, context: int) -> Json:
        runtime = self._settings.runtime
        threads = runtime.threads or self.runtime["cores"]
        asked = runtime.model_dump() | {"threads": threads, "threads_batch": runtime.threads_batch or threads}
        if runtime.gpu_layers and runtime.mmap and "mmap" not in self._settings.runtime_named:
            asked["mmap"] = None
        how = {"settings": asked, "context": context, "frames": self._frames}
        loaded = self._ask(step, "load", lambda: {**self.staged, **how})
        if effective := loaded.get("effective"):
            if runtime.gpu_layers and not effective["gpu_layers"]:
                raise self._gpu_unused()
            if contradiction := ropelog.contradiction(asked, effective):
                raise BoardError(
                    f"{contradiction}.", "Check that the model uses RoPE, or leave the setting out."
                )
            if effective["context"] != context or effective["slots"] != 1:
                raise BoardError(
                    f"asked for {context} tokens, the board's engine allocated {effective['context']}.",
                    f"Use llama-cpp-python {TESTED_LLAMA_CPP_PYTHON} there.",
                )
        return loaded

    def prefill(self, step: Step, timed_prompt: TimedPrompt, shared: Sequence[TimedPrompt]) -> Json:
        settings = self._settings
        how = {
            "marks": [len(other.prompt) for other in shared],
            "anchors": [each.anchor for each in (*shared, timed_prompt)],
            "max_ttft": MAX_TTFT.of(settings),
            "ttft_margin": MARGIN.of(settings),
            "max_memory": MAX_MEMORY.of(settings),
            "max_swap": None if settings.allow_swap else MAX_SWAP_BYTES,
            "cool_to": settings.cool_to,
            "heat_soak": settings.heat_soak,
        }
        return self._ask(step, "prefill", lambda: {"prompt": self._quote(timed_prompt.prompt), **how})

    def generate(self, step: Step, timed_prompt: TimedPrompt) -> Json:
        most = timed_prompt.max_answer_tokens
        how: Json = {"anchor": timed_prompt.anchor, "least": min(most, _TIMED_TOKENS), "most": most}
        if most >= _TIMED_TOKENS:
            how |= {"room": timed_prompt.target.length - len(timed_prompt.prompt), "timed_s": _TIMED_S}
            # Where the figure can fail a release or a length, it gets the whole time.
            how["until_steady"] = not (self._settings.require or MIN_DECODE.of(self._settings))
        return self._ask(step, "generate", lambda: {"prompt": self._quote(timed_prompt.prompt), **how})

    def score(self, step: Step, scoring: Scoring, anchor: int, rows: int) -> Json:
        how = {"start": scoring.start, "targets": scoring.targets, "anchor": anchor, "rows": rows}

        def arguments() -> Json:
            watch = {name: self._quote(Prompt.whole(tokens)) for name, tokens in scoring.watch.items()}
            return {"prompt": self._quote(scoring.prompt), **how} | ({"watch": watch} if watch else {})

        return self._ask(step, "score", arguments)

    def ask_for_names(self, step: Step, recall: Recall) -> Json:
        assert self._tokenizer
        how = {"anchor": recall.prompt.keep, "least": 1, "most": _NAME_TOKENS}
        answer = self._ask(step, "generate", lambda: {"prompt": self._quote(recall.prompt), **how})
        if "tokens" in answer:
            answer["answers"] = [self._tokenizer.decode(answer.pop("tokens")[: answer["ended_at"]])]
        return answer

    def _quote_tokens(self, tokens: Tokens) -> Json:
        return self._quote(Prompt((), 0, tokens) if len(tokens) <= _INLINE_TOKENS else Prompt.whole(tokens))

    def take_turn(self, step: Step, turn: Turn) -> Json:
        assert self._tokenizer

        def arguments() -> Json:
            prompt, forced = map(self._quote_tokens, (turn.prompt[turn.shared :], turn.forced))
            how = {"most": turn.answer_tokens, "listed": turn.listed, "cold": turn.cold}
            return {"shared": turn.shared, "prompt": prompt, "forced": forced, **how}

        data = self._ask(step, "turn", arguments)
        if "tokens" in data:
            data["text"] = self._tokenizer.decode(data.pop("tokens"))
        return data

    def soak(self, step: Step, soak: SoakRound) -> Json:
        def arguments() -> Json:
            return {
                "opening": self._quote_tokens(soak.frames.opening),
                "prose": self._quote_tokens(tuple(chain.from_iterable(soak.said_tokens))),
                "sizes": list(map(len, soak.said_tokens)),
                "asking": soak.frames.asking,
                "asked": soak.frames.asked,
                "answered": soak.frames.answered,
                "most": soak.answer_tokens,
                "length": soak.length,
                "number": soak.number,
                "seconds": soak.seconds,
            }

        return self._ask(step, "soak", arguments)

    def ask(self, step: Step, item: Item, prompt: Prompt) -> Json:
        reuse = bool(self._model and self._model.can_share_a_pass) and not self._settings.cold
        how = {"most": item.answer_tokens, "listed": item.listed, "reuse": reuse}
        return self._ask(step, "answer", lambda: {"prompt": self._quote(prompt), **how})
