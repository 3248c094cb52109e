"""What a reference model makes of a run's scored tokens: read from a file, or computed and cached."""

import hashlib
import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import psutil
from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from edgectx.agent.distributions import unpack
from edgectx.checks.fidelity.divergence import divergence, lower_bound
from edgectx.checks.fidelity.worker import ROWS, CannotComputeError, Worker, WorkerDiedError
from edgectx.core.image import CountedImage
from edgectx.core.prompt import Tokens
from edgectx.core.requests import Scoring
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.facts import Model
from edgectx.model.kv import refusal
from edgectx.model.memory import memory_forecast
from edgectx.util.errors import BoardError, InputError
from edgectx.util.paths import cache_dir
from edgectx.util.progress import Progress
from edgectx.util.textfile import write_file
from edgectx.util.units import MIB, format_size, round_up_length

# The settings that are meant to change a model's output. Any other must leave it within the floor.
OF_ROPE = ("rope_freq_base", "rope_scaling", "rope_scale", "yarn_orig_ctx")
DECLARED = ("cache_type_k", "cache_type_v", *OF_ROPE)
# These change an image's tokens, and so the prompt itself.
OF_IMAGES = ("image_min_tokens", "image_max_tokens")
# Python, the libraries and the tokenizer, which a forecast leaves out.
_PROCESS_BYTES = 200 * MIB
# Far too little to matter to a model, and enough to send every later rounding another way.
_NUDGE = 1 + 1e-5
_TRIES, _POLL_S = 2, 0.05
FILE_REMEDY = "run `edgectx reference` on another machine, and give its file as --reference"


@dataclass(frozen=True)
class Reading:
    """The reference at each scored token of one prompt."""

    logprobs: list[float]
    best_logprobs: list[float]
    best_tokens: list[int]
    # Of the watched tokens, packed. Empty where only the text's own tokens were scored.
    watched: str = ""
    # Of a control: the tokens to watch at every length; and the floor, in full and as a lower bound.
    chosen: Tokens = ()
    floors: tuple[float, float] | None = None


@dataclass(frozen=True)
class Job:
    scoring: Scoring
    # The control whose chosen tokens are watched. A control is its own. None watches nothing.
    control: Scoring | None

    @property
    def length(self) -> int:
        return round_up_length(len(self.scoring.prompt))

    @property
    def key(self) -> str:
        parts = (
            self.scoring.prompt.sha256,
            self.scoring.targets,
            self.control and self.control.prompt.sha256,
        )
        return _digest(parts)


_READING = TypeAdapter(Reading)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def identity(model: Model, runtime: Runtime) -> Json:
    """What decides a reference's readings, the prompts aside."""
    files = [file.sha256 for file in model.files]
    return {"name": model.name, "sha256": files, "settings": runtime.model_dump(include=set(DECLARED))}


class Reference(ABC):
    identity: Json

    @abstractmethod
    def reading(self, job: Job) -> Reading | Unmeasured:
        """What has been computed so far."""

    def start(self, jobs: Sequence[Job]) -> None:  # noqa: B027
        """Begins to compute these, in the background."""

    def finish(self, jobs: Sequence[Job], meanwhile: Callable[[], None] = lambda: None) -> None:  # noqa: B027
        """Waits for these, and for no others."""

    def drop_above(self, length: int) -> None:  # noqa: B027
        """Takes longer jobs out of the queue."""

    def close(self) -> None: ...  # noqa: B027


@cache
def _engine_version() -> str:
    return version("llama-cpp-python")


class HostReference(Reference):
    def __init__(
        self,
        model: Model,
        declared: Runtime,
        progress: Progress,
        *,
        with_floor: bool,
        images: Mapping[int, CountedImage] | None = None,
    ) -> None:
        self._model, self._progress, self._with_floor = model, progress, with_floor
        self._images = dict(images or {})
        self._runtime = Runtime(**declared.model_dump(include={*DECLARED, *OF_IMAGES}))
        self.identity = identity(model, self._runtime)
        key = [self.identity["sha256"], self.identity["settings"], with_floor, _engine_version()]
        self._folder = cache_dir("references", _digest(key)[:32])
        self._thread, self._closed = ThreadPoolExecutor(1), threading.Event()
        self._running: list[Future[None]] = []
        self._wanted: dict[str, Job] = {}
        self._host_is_busy = False
        self._readings: dict[str, Reading | Unmeasured] = {}
        self._worker: Worker | None = None

    def too_large(self, length: int) -> str | None:
        """Says so if a context of this length would not fit the host's free memory."""
        weights_bytes = sum(file.size for file in self._model.files)
        forecast = memory_forecast(self._model.metadata, weights_bytes, length, self._runtime)
        needed = weights_bytes * 3 // 2 if isinstance(forecast, Unmeasured) else forecast.resident_bytes
        needed += _PROCESS_BYTES + 8 * ROWS * len(self._model.metadata.get("tokenizer.ggml.tokens", ()))
        # The encoder's buffers are about as large as its weights.
        needed += 2 * self._model.projector.size if self._model.projector and self._images else 0
        if needed <= (free := psutil.virtual_memory().available):
            return None
        return f"{self._model.name} needs {format_size(needed)} on the host, which has {format_size(free)}"

    def _path(self, job: Job) -> Path:
        return self._folder / f"{job.key}.json"

    def _cached(self, job: Job) -> Reading | Unmeasured | None:
        """An entry that is damaged is computed again."""
        if job.key not in self._readings:
            with suppress(OSError, ValidationError):
                digest, _, text = self._path(job).read_bytes().partition(b"\n")
                if digest == hashlib.sha256(text).hexdigest().encode():
                    self._readings[job.key] = _READING.validate_json(text)
        return self._readings.get(job.key)

    def _keep(self, job: Job, reading: Reading) -> None:
        self._readings[job.key], text = reading, _READING.dump_json(reading)
        # A full disk costs only the time to compute it again.
        with suppress(InputError):
            write_file(self._path(job), hashlib.sha256(text).hexdigest().encode() + b"\n" + text)

    def reading(self, job: Job) -> Reading | Unmeasured:
        return self._cached(job) or Unmeasured("the host has not computed it")

    def start(self, jobs: Sequence[Job]) -> None:
        if new := {job.key: job for job in jobs if job.key not in self._wanted and not self._cached(job)}:
            self._wanted = self._wanted | new
            self._running.append(self._thread.submit(self._compute))

    def drop_above(self, length: int) -> None:
        self._wanted = {key: job for key, job in self._wanted.items() if job.length <= length}

    def finish(self, jobs: Sequence[Job], meanwhile: Callable[[], None] = lambda: None) -> None:
        self.start(jobs)
        told = False
        while self._running and not all(job.key in self._readings for job in jobs):
            if wait(self._running[:1], _POLL_S).done:
                self._running.pop(0).result()
            if self._host_is_busy and not told:
                told = True
                self._progress.note("Waiting for another run's reference: this host makes one at a time.")
            meanwhile()

    def close(self) -> None:
        self._closed.set()
        if worker := self._worker:
            worker.kill()
        self._thread.shutdown(cancel_futures=True)

    def _open_worker(self, *, with_images: bool = False) -> Worker:
        self._worker = worker = Worker(self._images if with_images else None)
        if self._closed.is_set():
            worker.kill()
        return worker

    def _missing(self) -> list[Job]:
        return [job for job in self._wanted.values() if not self._cached(job)]

    def _compute(self) -> None:
        """One at a time on a host: a rack's jobs then share the work, and never its memory."""
        lock, deaths = FileLock(cache_dir("references") / "lock"), 0
        while self._missing() and not self._closed.is_set():
            try:
                with lock.acquire(timeout=0.5):
                    self._host_is_busy = False
                    self._run(self._that_fit(self._missing()))
            except Timeout:
                self._host_is_busy = True
            except CannotComputeError as error:
                for job in self._missing():
                    self._readings[job.key] = Unmeasured(f"the host could not compute it: {error}")
            except WorkerDiedError as error:
                # An accident must not turn the check off.
                if (deaths := deaths + 1) == _TRIES:
                    raise BoardError(
                        f"the host could not run {self._model.name} as the reference: {error}.",
                        f"Repeat the command, or {FILE_REMEDY}.",
                    ) from error

    def _that_fit(self, jobs: Sequence[Job]) -> list[Job]:
        for job in jobs:
            if reason := self.too_large(job.length):
                self._readings[job.key] = Unmeasured(f"{reason}; {FILE_REMEDY}")
        return [job for job in jobs if job.key not in self._readings]

    def _run(self, jobs: Sequence[Job]) -> None:
        for job in (job for job in jobs if job.scoring is job.control):
            self._keep(job, self._read_control(job.scoring))
        if not (others := [job for job in jobs if job.scoring is not job.control]):
            return
        with self._open_worker(with_images=True) as worker:
            worker.load(self._model, self._runtime, max(job.length for job in others))
            # Shortest first, so that each goes on from the last one's cache.
            for job in sorted(others, key=lambda each: each.scoring.start):
                control = job.control and self.reading(Job(job.control, job.control))
                assert not isinstance(control, Unmeasured)
                if job.key in self._wanted:
                    scored = worker.score(job.scoring, control.chosen if control else None)
                    self._keep(job, _as_reading(scored))

    def _read_control(self, control: Scoring) -> Reading:
        length = round_up_length(len(control.prompt))
        with self._open_worker() as worker:
            worker.load(self._model, self._runtime, length)
            scored = worker.score(control, choose=True)
        reading = _as_reading(scored)
        if not self._with_floor:
            return reading
        with self._open_worker() as worker:
            worker.load(self._model, self._other_way(), length, repack=False)
            again = _as_reading(worker.score(control, reading.chosen))
        one, other = unpack(reading.watched), unpack(again.watched)
        floors = float(divergence(one, other, one).mean()), float(lower_bound(one, other).mean())
        return _as_reading(scored, floors)

    def _other_way(self) -> Runtime:
        """Another sound way to compute the same model: other kernels, and other roundings."""
        base = self._runtime.rope_freq_base or self._model.parameter("rope.freq_base")
        nudged = self._runtime.model_copy(update={"rope_freq_base": base and base * _NUDGE})
        plain = nudged.model_copy(update={"flash_attn": False})
        return nudged if refusal(self._model.metadata, plain) else plain


def _as_reading(scored: Json, floors: tuple[float, float] | None = None) -> Reading:
    if None in scored["logprobs"]:
        raise CannotComputeError("the model's output is not finite there too")
    watched, chosen = next(iter(scored.get("watched", {}).values()), ""), tuple(scored.get("chosen", ()))
    return Reading(
        scored["logprobs"], scored["best_logprobs"], scored.get("best_tokens", []), watched, chosen, floors
    )
