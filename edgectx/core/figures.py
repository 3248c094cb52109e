"""One length's figures, as a baseline, a trend and a bench keep them."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Figures:
    ttft_s: float | None = None
    kv_bytes: int | None = None
    peak_memory_bytes: int | None = None
    perplexity: float | None = None
    needle: float | None = None
    # Every other score, by its name.
    exams: dict[str, float] = field(default_factory=dict)
    # The tasks that were scored, those of a suite included.
    tasks: tuple[str, ...] = ()
    decode_tps: float | None = None
    # What other processes took of the engine's processors during the timing, in words, if it was much.
    disturbance: str | None = None
    # The figures of the metrics that have no field above.
    more: dict[str, float] = field(default_factory=dict)

    def get(self, name: str) -> float | None:
        value: float | None = (vars(self) | self.exams | self.more).get(name)
        return value


@dataclass(frozen=True)
class Baseline:
    """What a gate is held against. Stored with the gate, since the baseline's file may not last."""

    run_id: str
    firmware: str
    max_context: int
    # By length, of those that passed.
    figures: dict[int, Figures]
    # Where its energy was read, and the power mode that it was timed in.
    power_source: str | None = None
    power_mode: str | None = None
