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
class EarlierAnswer:
    """How one of a run's cases did in an earlier run. `number` is its place in the later one."""

    number: int
    question: str
    score: float
    # The earlier answer's hash, if the case is now graded otherwise: by another judge, or other keywords.
    regraded: str | None = None

    def counted(self, score: float, answer_hash: str) -> float:
        """The later score as it is compared. A change of grading alone is neither a gain nor a loss."""
        if self.regraded is None:
            return score
        return self.score if answer_hash == self.regraded else min(score, self.score)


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
    # By length, the names of the figures that were measured on other prompts, and so are not compared.
    uncompared: dict[int, tuple[str, ...]] = field(default_factory=dict)
    # By the name of a group of cases, and then by length. None in a gate that had to have the same cases.
    cases: dict[str, dict[int, tuple[EarlierAnswer, ...]]] | None = None
    # What was added, removed or changed since, a sentence each.
    changes: tuple[str, ...] = ()

    def compares(self, name: str, length: int) -> bool:
        return name not in self.uncompared.get(length, ())
