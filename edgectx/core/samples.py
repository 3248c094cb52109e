"""A run's evidence: what was measured on what, and each raw sample."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from edgectx.core.settings import Settings

Json = dict[str, Any]


class Kind(StrEnum):
    """What a sample holds. The values are stored."""

    LOAD = "load"
    PREFILL = "prefill"
    ANSWER = "answer"
    DECODING = "decoding"
    # Evidence that a server read the whole prompt.
    WITNESS = "witness"
    PERPLEXITY = "perplexity"
    NEEDLE = "needle"
    PERPLEXITY_CONTROL = "perplexity_control"
    NEEDLE_CONTROL = "needle_control"
    # One question of a task or of the user's cases, with its answer and grade.
    QUESTION = "question"
    QUESTION_CONTROL = "question_control"
    # One stretch of the perplexity curve.
    WINDOW = "window"
    WINDOW_CONTROL = "window_control"


CHECK_KINDS = {"perplexity": Kind.PERPLEXITY, "needle": Kind.NEEDLE}
CONTROL_KINDS = (Kind.PERPLEXITY_CONTROL, Kind.NEEDLE_CONTROL)
# The case of the sample that loads the controls' process, which belongs to no length.
CONTROLS = "(controls)"
EXAM_KINDS = (Kind.QUESTION, Kind.QUESTION_CONTROL, Kind.WINDOW, Kind.WINDOW_CONTROL)
# The case of a sample that loads a process for those kinds.
EXAMS = "(questions)"


class FailureCause(StrEnum):
    """Why a step gave no result. The values are stored."""

    OOM = "oom"
    ALLOC = "alloc"
    KILLED = "killed"
    CRASH = "crash"
    TIMEOUT = "timeout"
    REBOOT = "reboot"
    PANIC = "panic"
    # A server turned the prompt away for its length.
    REFUSED = "refused"
    # The job was cancelled or its lease ran out, which says nothing about the length.
    GONE = "gone"


@dataclass(frozen=True, order=True)
class Target:
    """What gets a row in the result: a length, and the file's name where the prompt is the user's own."""

    length: int
    case: str = ""


@dataclass(frozen=True)
class Sample:
    """One step's outcome. `allocated` is the context that the engine held: the length itself when cold."""

    target: Target
    kind: Kind
    attempt: int
    allocated: int
    data: Json

    @property
    def cold(self) -> bool:
        return self.allocated == self.target.length

    @property
    def death(self) -> FailureCause | None:
        return FailureCause(self.data["death"]) if "death" in self.data else None

    @property
    def described_death(self) -> Json:
        return {"cause": self.data["death"], "during": self.kind.value, "detail": self.data["detail"]}

    @property
    def of_an_exam(self) -> bool:
        return self.kind in EXAM_KINDS or self.target.case == EXAMS


@dataclass(frozen=True)
class Figures:
    ttft_s: float | None
    kv_bytes: int | None
    peak_memory_bytes: int | None
    perplexity: float | None
    needle: float | None
    # By check: of the tasks, suites and cases.
    exams: dict[str, float] = field(default_factory=dict)
    # Those that were scored, the tasks of a suite included.
    tasks: tuple[str, ...] = ()
    decode_tps: float | None = None
    # What other processes took of the engine's processors during the timing, in words, if it was much.
    disturbance: str | None = None


@dataclass(frozen=True)
class Baseline:
    """What a gate is held against. Stored with the gate, since the baseline's file may not last."""

    run_id: str
    firmware: str
    max_context: int
    # By length, of those that passed.
    figures: dict[int, Figures]


@dataclass(frozen=True)
class TaskSpec:
    """One task, or one kind of the user's cases."""

    name: str
    # Questions at a length, and how many there are for a gate to go on to.
    count: int
    most: int
    # The length at which its controls are asked, if it has any.
    control_length: int | None = None
    # False for what a gate shows and does not rest on.
    decides: bool = True
    # Of a grid: how many depths it has.
    depths: int = 0

    def target(self, length: int, number: int) -> Target:
        return Target(length, f"{self.name}#{number}")


@dataclass(frozen=True)
class TaskGroup:
    """What passes or fails under one name. The parts of a suite weigh the same."""

    name: str
    parts: tuple[TaskSpec, ...]
    # Whether a length is held against the controls.
    relative: bool
    of_cases: bool = False


@dataclass(frozen=True)
class Plan:
    """What the prompts and the model mean for the search. Stored, so that a verdict needs neither."""

    targets: tuple[Target, ...]
    claimed_context: int | None
    vocab_size: int
    # The search goes no lower.
    floor: int
    shared_pass: bool
    # Checks that these prompts can't carry at any length, each with the reason.
    impossible: dict[str, str]
    text_only: bool = False
    baseline: Baseline | None = None
    # Whether the engine is the firmware's own server.
    server: bool = False
    exams: tuple[TaskGroup, ...] = ()
    # How many passages the perplexity curve reads.
    passages: int = 0
    # What llama.cpp on the host said of the model's quality while it loaded the tokenizer.
    warnings: tuple[str, ...] = ()
    # The token with which the chat template ends an answer, if llama.cpp would not stop at it.
    unheeded_end_of_turn: str | None = None

    @property
    def own_prompts(self) -> bool:
        return any(target.case for target in self.targets)


class Status(StrEnum):
    RUNNING = "running"
    COMPLETED = "completed"
    ERROR = "error"
    CANCELLED = "cancelled"
    # Never stored: a run that is stored as running, and whose host has gone.
    INTERRUPTED = "interrupted"


@dataclass
class Run:
    """Everything about a run but its samples."""

    run_id: str
    # Names the run's job on the board, where another host may use the same run id.
    job_key: str
    started_at: str
    edgectx_version: str
    settings: Settings
    plan: Plan
    model: Json
    prompts: Json
    board: Json
    runtime: Json = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    status: Status = Status.RUNNING
    error: str | None = None
    wall_s: float = 0.0
    # The run whose samples these are, where they were judged again under other limits.
    rescored_from: str | None = None


@dataclass(frozen=True)
class Unmeasured:
    """Stands where a figure is absent, so that it can't be taken for zero or for a pass."""

    reason: str


def model_hashes(model: Json) -> list[str]:
    """A model that only its server has goes by its name."""
    return [file["sha256"] for file in model["files"]] or [model["name"]]
