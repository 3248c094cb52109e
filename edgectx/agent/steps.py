"""What the engine can be asked to do. Each public method of `Steps` is an `op` in the inbox."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import distributions, enginelog, probe, prompts, turns
from .cache import Cache
from .errors import CacheFullError, EngineError
from .lines import Json
from .llama import Llama
from .memory import Meter, held_bytes, release_free_heap
from .projector import Projector
from .questions import Questions
from .sensors import wait_until_cool
from .soak import run_round
from .stopping import FAST_BATCH, crossed_limit, is_steady, worth_reading

_WARM_UP_TOKENS = 4


def _finite(value: float) -> float | None:
    return round(value, 5) if math.isfinite(value) else None


def _log_probabilities(logits: NDArray[np.float32], token: int) -> tuple[float | None, float | None]:
    """Of this token, and of the likeliest."""
    with np.errstate(all="ignore"):
        top = logits.max()
        best = -float(np.log(np.exp(logits - top).sum(dtype=np.float64)))
        return _finite(float(logits[token] - top) + best), _finite(best)


def _timed_at(what: str, began: float) -> Json:
    """From `began` until now, in the uptime by which the board's power is logged."""
    try:
        now = float(Path("/proc/uptime").read_text().split()[0])
    except OSError:
        # Without /proc, this machine is the host.
        return {"clock": "host", what: [time.monotonic() - (time.perf_counter() - began), time.monotonic()]}
    return {"clock": "board", what: [now - (time.perf_counter() - began), now]}


def _batch_end(start: int, waiting: list[int], max_tokens: int, max_rows: int) -> int:
    """`waiting` are the positions whose logits are wanted."""
    end, last = min(start + max_tokens, waiting[:max_rows][-1] + 1), waiting[-1] + 1
    leaves_too_few = 0 < last - end < FAST_BATCH <= min(max_rows, last - FAST_BATCH - start)
    return last - FAST_BATCH if leaves_too_few else end


class Steps:
    def __init__(self, report: Callable[[Json], None]) -> None:
        self._report = report
        self._meter = Meter()
        self._loaded: Llama | None = None
        self._last_turn: list[int] = []
        self._began = time.perf_counter()

    @property
    def _llama(self) -> Llama:
        if self._loaded is None:
            raise EngineError("no model is loaded")
        return self._loaded

    def _report_progress(self) -> None:
        self._report({"at": len(self._cache.tokens), "s": round(time.perf_counter() - self._began, 3)})

    def _begin(self) -> None:
        self._cache.evaluated = 0
        if projector := self._llama.projector:
            projector.encoded, projector.seconds = 0, dict.fromkeys(projector.seconds, 0.0)
        self._began = time.perf_counter()

    def _resolve(self, prompt: Json) -> list[int]:
        self._cache.images.update(prompt.get("images", {}))
        return prompts.resolve(prompt)

    def _spent(self) -> Json:
        """What the step has cost, beside its time."""
        projector, spent = self._llama.projector, {"evaluated": self._cache.evaluated}
        if not (projector and projector.encoded):
            return spent
        # It is resident by now.
        self._meter.image_buffer_bytes = 0
        return {**spent, "images": {"encoded": projector.encoded, **projector.seconds}}

    def describe(self, step: Json) -> Json:
        return probe.describe()

    def load(self, step: Json) -> Json:
        """Allocates a context, in place of any earlier one, and warms it."""
        self._began = time.perf_counter()
        if self._loaded is None:
            self._loaded = llama = Llama(step["model"], step["settings"])
            is_mapped = step["settings"]["mmap"] or enginelog.settings(llama.model_log)["mmap"]
            mapped_bytes = llama.weights_bytes if is_mapped else 0
            self._meter.model_loaded(mapped_bytes, enginelog.repacked_bytes(llama.model_log))
            if "mmproj" in step:
                llama.projector = Projector(llama, step["mmproj"], step["settings"])
                self._meter.image_buffer_bytes = 0 if step.get("frames") else llama.projector.buffer_bytes
        else:
            self._llama.free_context()
            release_free_heap()
            self._meter.forget_peak()
        allocation = self._llama.allocate(step["context"])
        allocation["effective"]["cpus"] = probe.allowed_cpus()
        self._cache = Cache(self._llama, os.getcwd(), self._report_progress)
        self._questions = Questions(self._llama, self._cache)
        self._cache.append([0] * min(_WARM_UP_TOKENS, self._llama.ubatch))
        self._cache.append([0], [0])
        self._cache.clear()
        load_s = time.perf_counter() - self._began
        return {
            **allocation,
            "load_s": load_s,
            "evaluated": self._cache.evaluated,
            "memory": self._meter.read(),
        }

    def _reach_temperature(self, step: Json, tokens: list[int]) -> None:
        if step["cool_to"]:
            wait_until_cool(step["cool_to"], lambda celsius: self._report({"cooling_c": celsius}))
        cache = Cache(self._llama, os.getcwd(), lambda: self._report({"soaking": True}))
        until = time.monotonic() + (step["heat_soak"] or 0)
        while time.monotonic() < until:
            cache.append(tokens[: self._llama.ubatch])
            cache.clear()
        self._report({"timing_begins": True})

    def prefill(self, step: Json) -> Json:
        """Times a prompt on an empty cache, to its first token, with a reading at each of `marks`.

        Each point of the curve is tokens, seconds, and the peak memory so far. The questions that follow
        will go back to `anchors`.
        """
        if self._cache.tokens:
            raise EngineError("the cache is not empty")
        tokens = self._resolve(step["prompt"])
        of_text = [token for token in tokens if token < prompts.FIRST_IMAGE_TOKEN]
        text = self._llama.text_of(of_text)
        if step["cool_to"] or step["heat_soak"]:
            self._reach_temperature(step, of_text)
        self._begin()
        self._llama.tokenize(text)
        tokenize_s = time.perf_counter() - self._began
        goals = sorted({*step["marks"], len(tokens)})
        anchors = sorted(set(step["anchors"]) - {0}) if self._cache.wants_checkpoints else []
        curve, stopped = [[0, tokenize_s, self._meter.read()["peak_bytes"]]], None
        is_image = False
        while goals and not stopped:
            end = min([worth_reading(step, curve, goals[0], is_image), *anchors[:1]])
            is_image = tokens[len(self._cache.tokens)] >= prompts.FIRST_IMAGE_TOKEN
            self._cache.advance(tokens, end, [goals[0] - 1], afresh=True)
            if len(self._cache.tokens) == goals[0]:
                self._llama.logits().argmax()
                del goals[0]
            if anchors and anchors[0] <= len(self._cache.tokens):
                # The clock runs on: a pause that is left out would let the board cool for nothing.
                with self._meter.excluded_from_peak():
                    self._cache.checkpoint()
                anchors = [anchor for anchor in anchors if anchor > len(self._cache.tokens)]
            elapsed_s = round(time.perf_counter() - self._began, 6)
            curve.append([len(self._cache.tokens), elapsed_s, self._meter.read()["peak_bytes"]])
            stopped = crossed_limit(step, curve, goals[0], is_image) if goals else None
        return {
            "curve": curve,
            "tokenize_s": tokenize_s,
            "stopped": stopped,
            "timed_at": _timed_at("prefill", self._began),
            **self._spent(),
            "memory": self._meter.read(),
        }

    def generate(self, step: Json) -> Json:
        """Greedy decoding. It goes on past the answer's end until `least` tokens have been timed.

        A quick board goes on for `timed_s`, as far as `room` tokens; with `until_steady`, only while its
        speed varies. Those tokens are timed, and not kept.
        """
        prompt = self._resolve(step["prompt"])
        self._begin()
        if self._cache.tokens != prompt:
            self._cache.seek(prompt[:-1], step["anchor"])
            self._cache.append(prompt[-1:], [0])
        spent = self._spent()
        began = time.perf_counter()
        tokens: list[int] = []
        times_s = []
        ended_at, finite = None, True
        while True:
            logits = self._llama.logits()
            tokens.append(int(logits.argmax()))
            times_s.append(time.perf_counter() - began)
            finite = finite and math.isfinite(logits[tokens[-1]])
            if ended_at is None and self._llama.ends_answer(tokens[-1]):
                ended_at = len(tokens) - 1
            if len(tokens) >= (step["most"] if ended_at is None else step["least"]):
                break
            self._cache.append(tokens[-1:], [0])
        token = tokens[-1]
        while len(times_s) < step.get("room", 0) and times_s[-1] < step["timed_s"]:
            if step["until_steady"] and is_steady(times_s):
                break
            self._cache.append([token], [0])
            token = int(self._llama.logits().argmax())
            times_s.append(time.perf_counter() - began)
        return {
            "decode_tps": (len(times_s) - 1) / times_s[-1],
            "timed_at": _timed_at("decode", began),
            "tokens": tokens,
            "ended_at": ended_at,
            "finite": finite,
            **spent,
            "memory": self._meter.read(),
        }

    def answer(self, step: Json) -> Json:
        prompt = self._resolve(step["prompt"])
        self._begin()
        answer = self._questions.answer(prompt, step["most"], step["listed"], step["reuse"])
        return {**answer, **self._spent(), "memory": self._meter.read()}

    def turn(self, step: Json) -> Json:
        """The prompt is the first `shared` tokens of the last turn's, and then `prompt`."""
        self._last_turn = prompt = self._last_turn[: step["shared"]] + self._resolve(step["prompt"])
        forced = self._resolve(step["forced"])
        if step["cold"]:
            self._cache.clear()
        self._begin()
        try:
            result = turns.take_turn(self._llama, self._cache, prompt, step["most"], forced, step["listed"])
        except CacheFullError:
            result = {"refused": "llama.cpp finds no room in the cache"}
        return {**result, **self._spent(), "memory": self._meter.read()}

    def soak(self, step: Json) -> Json:
        opening, prose = self._resolve(step["opening"]), self._resolve(step["prose"])
        self._begin()
        converse = partial(turns.converse, self._llama, self._cache, step, opening, prose)
        result = run_round(converse, step["number"], step["seconds"])
        return {**result, **self._spent(), "memory": {**self._meter.read(), "held_bytes": held_bytes()}}

    def score(self, step: Json) -> Json:
        """The log-probabilities of the tokens at `targets`, evaluated in batches from `start` on.

        No more than `rows` rows of logits exist at once, whatever the length. See `Watcher` for the rest.
        """
        tokens = self._resolve(step["prompt"])
        self._begin()
        self._cache.seek(tokens[: step["start"]], step["anchor"])
        waiting = [target - 1 for target in step["targets"]]
        scored: list[tuple[float | None, float | None]] = []
        watcher = distributions.Watcher(
            {name: prompts.resolve(quoted) for name, quoted in step.get("watch", {}).items()},
            step.get("choose"),
        )
        while waiting:
            start = len(self._cache.tokens)
            end = _batch_end(start, waiting, self._llama.ubatch, step["rows"])
            self._cache.advance(tokens, end, waiting)
            rows = [position - start for position in waiting if position < len(self._cache.tokens)]
            scored += [_log_probabilities(self._llama.logits(row), tokens[start + row + 1]) for row in rows]
            for row in rows if watcher.is_wanted else ():
                watcher.see(self._llama.logits(row))
            del waiting[: len(rows)]
        return {
            "logprobs": [own for own, _ in scored],
            "best_logprobs": [best for _, best in scored],
            **(watcher.result() if watcher.is_wanted else {}),
            **self._spent(),
        }
