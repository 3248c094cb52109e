"""Everything that decides a run's result, checked and with the defaults filled in."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from edgectx.util import units
from edgectx.util.schema import Checked, Lowered, Seconds, TimeLimit

DEFAULT_LENGTHS = (2048, 4096, 8192)
CacheType = Annotated[
    Literal["f32", "f16", "bf16", "q8_0", "q5_1", "q5_0", "q4_1", "q4_0", "iq4_nl"], Lowered
]
Threads = Annotated[int, Field(ge=1, le=512)]
BatchSize = Annotated[int, Field(ge=1, le=2**20)]
ImageTokens = Annotated[int, Field(ge=1, le=2**16)]


def _parse_cpus(value: Any) -> Any:
    if not isinstance(value, str | int):
        return value
    cpus: set[int] = set()
    for part in str(value).replace(" ", "").split(","):
        match = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else ()
        if not span:
            raise ValueError(f"{value!r} is not a list of CPUs such as 4-7 or 0,2")
        cpus.update(span)
    return sorted(cpus)


def _parse_tokens(value: Any) -> Any:
    """A plain number is kept as it is, where a length would be rounded up."""
    return units.parse_length(value) if isinstance(value, str) and not value.strip().isdigit() else value


def items(value: Any) -> list[Any]:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else list(value)


class Runtime(Checked):
    """The engine's settings. The defaults are llama.cpp's, which firmware ships, not llama-cpp-python's."""

    threads: Threads | None = None
    threads_batch: Threads | None = None
    cpus: Annotated[tuple[Annotated[int, Field(ge=0)], ...] | None, BeforeValidator(_parse_cpus)] = None
    cache_type_k: CacheType = "f16"
    cache_type_v: CacheType = "f16"
    flash_attn: bool = True
    batch: BatchSize = 2048
    ubatch: BatchSize = 512
    gpu_layers: int = Field(default=0, ge=-1, le=2**20)
    rope_freq_base: float | None = Field(default=None, gt=0)
    # None leaves each of these three to the model's header.
    rope_scaling: Annotated[Literal["none", "linear", "yarn"] | None, Lowered] = None
    rope_scale: float | None = Field(default=None, ge=1, le=1024)
    yarn_orig_ctx: Annotated[
        Annotated[int, Field(ge=1, le=units.MAX_LENGTH)] | None, BeforeValidator(_parse_tokens)
    ] = None
    mmap: bool = True
    swa_full: bool = False
    # None leaves an image's size to the projector, and puts the projector where the layers are.
    image_min_tokens: ImageTokens | None = None
    image_max_tokens: ImageTokens | None = None
    mmproj_offload: bool | None = None


class Settings(Checked):
    """Stored with a run. A field added later needs a default that means what older runs did."""

    lengths: tuple[int, ...] = DEFAULT_LENGTHS
    refine: bool = True
    cold: bool = False
    beyond_claimed: bool = False
    question: str | None = None
    system: str | None = None
    image_tokens: ImageTokens | None = None
    answer_tokens: int = Field(default=64, ge=16, le=2**16)
    # Of the names in --checks, those that are made on the timed prompt.
    checks: tuple[str, ...] = ()
    # A check that the user named must be measured; a default one may be left out, with its reason.
    checks_named: bool = False
    # Those of `checks` that the user did not name, and that another flag relies on.
    implied_checks: tuple[str, ...] = ()
    # Of the limits on quality and answer_tokens, those that the user gave. Only a default may yield.
    named: tuple[str, ...] = ()
    # The other names in --checks: tasks, suites and the perplexity curve.
    tasks: tuple[str, ...] = ()
    budget: TimeLimit = None
    language: Annotated[Literal["en", "zh"] | None, Lowered] = None
    seed: int = 0
    allow_swap: bool = False
    cool_to: float | None = Field(default=None, gt=0, lt=150)
    heat_soak: TimeLimit = None
    # The size of a user's message in a built conversation.
    turn_tokens: int = Field(default=128, ge=32, le=2**16)
    soak: TimeLimit = None
    slots: int | None = Field(default=None, ge=2, le=64)
    fresh_boot: bool = False
    expect_firmware: Annotated[str, Field(pattern=r"\S")] | None = None
    # Set for a gate.
    require: Annotated[int, BeforeValidator(units.parse_length)] | None = None
    # Whether the run is to be exported, and so may become a baseline.
    exported: bool = False
    runtime: Runtime = Runtime()
    # Of a server, which has defaults of its own: the names of those that the user gave.
    runtime_named: tuple[str, ...] = ()
    # By the key of a `Setting`, through which they are read.
    limits: dict[str, int | float | None] = {}
    thresholds: dict[str, int | float | None] = {}
    tolerances: dict[str, int | float | None] = {}
    allow_change: Annotated[tuple[Literal["model", "board"], ...], BeforeValidator(items)] = ()

    @property
    def limits_set(self) -> dict[str, float]:
        return {name: value for name, value in self.limits.items() if value is not None}

    @property
    def named_runtime(self) -> dict[str, Any]:
        return self.runtime.model_dump(include=set(self.runtime_named), exclude_none=True)

    @field_validator("lengths", mode="before")
    @classmethod
    def _parse_lengths(cls, value: Any) -> list[int]:
        lengths = sorted({units.parse_length(item) for item in items(value)})
        if not lengths:
            raise ValueError("give at least one length, such as 2k")
        return lengths


class Timeouts(Checked):
    """How long to wait. It changes no figure, so a resumed run may set it anew."""

    stall_timeout: Seconds = 600.0
    lease: Seconds = 600.0
    reconnect: Seconds = 90.0
    wait: TimeLimit = None
    queue: TimeLimit = None
    # Consent to a long transfer, given beforehand.
    yes: bool = False
