"""Everything that decides a run's result, checked and with the defaults filled in."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from edgectx.util import units
from edgectx.util.schema import Checked, Lowered, RateLimit, Seconds, SizeLimit, TimeLimit

DEFAULT_LENGTHS = (2048, 4096, 8192)
CHECKS = ("perplexity", "needle")
CURVE = "perplexity_curve"
# The flags that set a limit on quality, each with what must be measured for it.
QUALITY_LIMITS = {
    "max_perplexity_ratio": "perplexity",
    "min_needle_ratio": "needle",
    "min_task_ratio": "tasks",
    "min_task_score": "tasks",
    "min_case_pass": "cases",
}
# A verdict says so if it rests on fewer, and a budget that leaves fewer decides nothing.
MIN_ANSWERS = 12
# Below this, a difference is the scheduler's doing.
MIN_TTFT_CHANGE_S = 0.05
MIN_TOKEN_CHANGE_S = 0.001

CacheType = Annotated[
    Literal["f32", "f16", "bf16", "q8_0", "q5_1", "q5_0", "q4_1", "q4_0", "iq4_nl"], Lowered
]
Threads = Annotated[int, Field(ge=1, le=512)]
BatchSize = Annotated[int, Field(ge=1, le=2**20)]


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
    mmap: bool = True
    swa_full: bool = False


class Limits(Checked):
    ttft: TimeLimit = None
    memory: SizeLimit = None
    kv: SizeLimit = None
    free: SizeLimit = None
    decode: RateLimit = None


class Thresholds(Checked):
    ttft_margin: float = Field(default=0.15, ge=0, lt=1)
    max_other_cpu: float = Field(default=0.1, ge=0, le=1)
    max_perplexity_ratio: float = Field(default=1.5, gt=0)
    max_control_perplexity: float = Field(default=0.01, gt=0)
    min_needle_ratio: float = Field(default=0.85, gt=0, le=1)
    min_needle_control: float = Field(default=0.5, gt=0, le=1)
    max_decoding_gap: float = Field(default=1.0, gt=0)
    min_task_ratio: float = Field(default=0.85, gt=0, le=1)
    min_task_control: float = Field(default=0.5, gt=0, le=1)
    min_task_score: float | None = Field(default=None, ge=0, le=1)
    min_case_pass: float = Field(default=0.8, ge=0, le=1)


class Tolerances(Checked):
    """How much worse than its baseline a gate may be."""

    context_tolerance: float = Field(default=0.1, ge=0, le=1)
    ttft_tolerance: float = Field(default=0.3, ge=0)
    decode_tolerance: float = Field(default=0.3, ge=0, le=1)
    memory_tolerance: Annotated[int, BeforeValidator(units.parse_size)] = 32 * units.MIB
    perplexity_tolerance: float = Field(default=0.05, ge=0)
    needle_tolerance: float = Field(default=0.1, ge=0, le=1)
    score_tolerance: float = Field(default=0.1, ge=0, le=1)


class Settings(Checked):
    """Stored with a run. A field added later needs a default that means what older runs did."""

    lengths: tuple[int, ...] = DEFAULT_LENGTHS
    refine: bool = True
    cold: bool = False
    beyond_claimed: bool = False
    question: str | None = None
    system: str | None = None
    answer_tokens: int = Field(default=64, ge=16, le=2**16)
    checks: tuple[str, ...] = CHECKS
    # A check that the user named must be measured; a default one may be left out, with its reason.
    checks_named: bool = False
    # Of QUALITY_LIMITS and answer_tokens, those that the user gave. Only a default may yield.
    named: tuple[str, ...] = ()
    # The other names in --checks: tasks, suites and the perplexity curve.
    tasks: tuple[str, ...] = ()
    budget: TimeLimit = None
    language: Annotated[Literal["en", "zh"] | None, Lowered] = None
    seed: int = 0
    allow_swap: bool = False
    cool_to: float | None = Field(default=None, gt=0, lt=150)
    heat_soak: TimeLimit = None
    fresh_boot: bool = False
    expect_firmware: Annotated[str, Field(pattern=r"\S")] | None = None
    # Set for a gate.
    require: Annotated[int, BeforeValidator(units.parse_length)] | None = None
    # Whether the run is to be exported, and so may become a baseline.
    exported: bool = False
    runtime: Runtime = Runtime()
    # Of a server, which has defaults of its own: the names of those that the user gave.
    runtime_named: tuple[str, ...] = ()
    limits: Limits = Limits()
    thresholds: Thresholds = Thresholds()
    tolerances: Tolerances = Tolerances()
    allow_change: Annotated[tuple[Literal["model", "board"], ...], BeforeValidator(items)] = ()

    def must_measure(self, check: str) -> bool:
        return self.checks_named or any(QUALITY_LIMITS.get(name) == check for name in self.named)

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

    @field_validator("checks", mode="before")
    @classmethod
    def _parse_checks(cls, value: Any) -> list[str]:
        names = [str(name).lower() for name in items(value)]
        if names == ["none"]:
            return []
        for name in names:
            if name not in CHECKS:
                raise ValueError(f"{name!r} is not a check; give {', '.join(CHECKS)}, or none alone")
        return [check for check in CHECKS if check in names]


class Timeouts(Checked):
    """How long to wait. It changes no figure, so a resumed run may set it anew."""

    stall_timeout: Seconds = 600.0
    lease: Seconds = 600.0
    reconnect: Seconds = 90.0
    wait: TimeLimit = None
    queue: TimeLimit = None
    # Consent to a long transfer, given beforehand.
    yes: bool = False
