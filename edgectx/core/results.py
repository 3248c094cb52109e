"""What a run found. The fields are those of the JSON document, which scripts rely on."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Literal

from edgectx.core.figures import Figures
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target

JSON_SCHEMA = 1


class Status(StrEnum):
    RUNNING = "running"
    COMPLETED = "completed"
    ERROR = "error"
    CANCELLED = "cancelled"
    # Never stored: a run that is stored as running, and whose host has gone.
    INTERRUPTED = "interrupted"


@dataclass(kw_only=True)
class LengthResult:
    """A figure that is None has its reason in `unmeasured`."""

    context: int
    status: Literal["pass", "fail", "error", "not_run"] = "not_run"
    failed: list[str] = field(default_factory=list)
    marginal: list[str] = field(default_factory=list)
    # For each name in `failed`, the figure and the line it crossed; for an error, `error`.
    reasons: dict[str, str] = field(default_factory=dict)
    cold: bool = False
    # The file's name, where the prompt is the user's own.
    prompt: str | None = None
    prompt_tokens: int | None = None
    prompt_sha256: str | None = None
    load_s: float | None = None
    ttft_s: float | None = None
    decode_tps: float | None = None
    # Every timing behind those two. None is a prefill that was stopped at a limit.
    ttft_samples_s: list[float | None] = field(default_factory=list)
    decode_samples_tps: list[float] = field(default_factory=list)
    kv_bytes: int | None = None
    peak_memory_bytes: int | None = None
    memory: Json | None = None
    # From the model's header: `kv_bytes`, and `memory_bytes` without the process's own.
    forecast: Json | None = None
    perplexity: float | None = None
    perplexity_ratio: float | None = None
    scores: dict[str, float | None] = field(default_factory=dict)
    controls: dict[str, float] = field(default_factory=dict)
    needles: Json | None = None
    # By the name of a task, a suite or a kind of cases: its score, and each question with its answer.
    exams: dict[str, Json] = field(default_factory=dict)
    # Of the user's cases: retrieval, orchestration, citations and support, each apart.
    layers: Json | None = None
    answer: str | None = None
    # Whether the answer was still going when its room ran out.
    answer_cut: bool = False
    conditions: Json | None = None
    # Of a server: where TTFT was timed, its own figures, and how each part was shown to be read.
    server: Json | None = None
    deaths: list[Json] = field(default_factory=list)
    unmeasured: dict[str, str] = field(default_factory=dict)
    # What metrics and checks add to the fields above. In JSON these stand beside the others.
    more: Json = field(default_factory=dict)

    def get(self, name: str) -> Any:
        """A figure or a score by its name in JSON."""
        return (vars(self) | self.scores | self.more).get(name)

    def enter(self, name: str, value: Any) -> None:
        (vars(self) if name in vars(self) else self.more)[name] = value
        self.unmeasured.pop(name, None)

    @property
    def target(self) -> Target:
        return Target(self.context, self.prompt or "")

    @property
    def partial_scores(self) -> list[str]:
        """The names of those where a gate stopped asking. They decide that gate, and compare with nothing."""
        return [name for name, exam in self.exams.items() if exam.get("stopped_early")]

    @property
    def figures(self) -> Figures:
        needle, apart = self.scores.get("needle"), ("needle", *self.partial_scores)
        exams = {
            name: score for name, score in self.scores.items() if name not in apart and score is not None
        }
        tasks = tuple(name for name, exam in self.exams.items() if exam["score"] is not None)
        measured = (self.ttft_s, self.kv_bytes, self.peak_memory_bytes, self.perplexity)
        more = {name: value for name, value in self.more.items() if isinstance(value, int | float)}
        return Figures(*measured, needle, exams, tasks, self.decode_tps, self.disturbance, more)

    @property
    def disturbance(self) -> str | None:
        return (self.conditions or {}).get("disturbance")

    def fail(self, name: str, reason: str) -> None:
        if name not in self.failed:
            self.failed.append(name)
            self.reasons[name] = reason

    def leave_unmeasured(self, figure: str, reason: str, needed_by: str | None) -> None:
        """`needed_by` names the limit that the user has set on the figure, which makes this an error."""
        self.unmeasured[figure] = reason
        if needed_by:
            self.reasons["error"] = f"{needed_by} is set, and {reason}"


@dataclass(frozen=True, kw_only=True)
class Verdict:
    max_context: int | None = None
    at_least: bool = False
    limited_by: list[str] = field(default_factory=list)
    claimed_context: int | None = None
    limits: dict[str, float] = field(default_factory=dict)
    unchecked: dict[str, str] = field(default_factory=dict)
    regressions: list[Json] = field(default_factory=list)
    # What fails nothing and yet bears on the verdict: the engine's doubts, and a disturbed baseline.
    warnings: list[str] = field(default_factory=list)
    # The shortest length that fails, where `limited_by` was seen.
    fails_at: int | None = None
    text_only: bool = False
    # Of a gate: the length that had to work.
    required: int | None = None
    baseline: str | None = None
    # Of a rescored run: a longer length that passes on a shared pass, and was never run cold.
    unconfirmed: int | None = None
    # What was added, removed or changed since the baseline, and so was not compared: a sentence each.
    baseline_changes: list[str] = field(default_factory=list)
    # Forecasts of what would lift the limit that binds: each a sentence as `text`, and a `command` to try it.
    advice: list[Json] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Cost:
    prefill_tokens: int = 0
    # What another machine read in the board's place, with --answer-on.
    host_prefill_tokens: int = 0
    wall_s: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Result:
    run_id: str | None
    status: Status
    error: str | None = None
    verdict: Verdict = Verdict()
    lengths: list[LengthResult] = field(default_factory=list)
    cost: Cost = Cost()
    notes: list[str] = field(default_factory=list)
    started_at: str | None = None
    edgectx_version: str | None = None
    model: Json = field(default_factory=dict)
    board: Json = field(default_factory=dict)
    engine: str | None = None
    runtime: Json = field(default_factory=dict)
    prompts: Json = field(default_factory=dict)
    settings: Json = field(default_factory=dict)
    # The settings as the engine read them back.
    effective: Json = field(default_factory=dict)
    rescored_from: str | None = None
    # By task or suite: its averages over the lengths, and its effective length.
    benchmarks: dict[str, Json] = field(default_factory=dict)
    perplexity_curve: Json | None = None
    # What other checks add. In JSON these stand beside the fields above.
    more: Json = field(default_factory=dict)
    # Whether the command that returned it found it complete, and measured nothing.
    replayed: bool = field(default=False, compare=False)

    @property
    def exit_code(self) -> int:
        """0 if some length passes (of a gate: the required one), 1 if not, 3 if it could not be measured."""
        if self.status is not Status.COMPLETED:
            return 3
        reached = (self.verdict.max_context or 0) >= (self.verdict.required or 1)
        return 0 if reached and not self.verdict.regressions else 1

    @property
    def power_mode(self) -> str | None:
        return next(filter(None, ((row.conditions or {}).get("power_mode") for row in self.lengths)), None)

    def to_json(self) -> Json:
        document = {"schema": JSON_SCHEMA, **asdict(self)}
        # A run's document is the same however often it is printed.
        del document["replayed"]
        for part in (document, *document["lengths"]):
            part |= part.pop("more")
        return document


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    run_id: str
    started_at: str
    status: Status
    model: str
    board: str
    max_context: int | None
    at_least: bool
    limited_by: list[str]
