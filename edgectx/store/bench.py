"""What a bench found. The fields are those of its JSON document, and are stored."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from edgectx.core.results import JSON_SCHEMA, Status
from edgectx.core.sample_data import Json
from edgectx.search.changes import Change
from edgectx.search.points import TrendPoint

Outcome = Literal["pass", "fail", "error", "not_run", "excluded"]
# A failure is an answer, and so comes before the want of one.
_WORST_FIRST: tuple[Outcome, ...] = ("fail", "error", "not_run", "pass", "excluded")


@dataclass(frozen=True, kw_only=True)
class JobResult:
    """One board, model and settings, by their names in the suite."""

    board: str
    model: str
    settings: str
    required: int | None = None
    status: Outcome = "not_run"
    # Why it did not pass.
    reason: str | None = None
    run_id: str | None = None
    figures: TrendPoint | None = None
    baseline: str | None = None
    # What was added, removed or changed since that baseline, a sentence each.
    baseline_changes: list[str] = field(default_factory=list)
    # Whether its run was already complete, as when a bench is resumed.
    replayed: bool = False
    # Since the last bench of this suite that measured the job.
    previous_bench: str | None = None
    changes: list[Change] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return "/".join(filter(None, (self.board, self.model, self.settings)))

    @property
    def worst_change(self) -> Change | None:
        """Of what got worse since the last bench, the figure that moved the furthest."""
        return max((each for each in self.changes if each.worse), key=lambda each: each.share, default=None)


@dataclass(frozen=True)
class BoardResult:
    board: str
    status: Outcome
    # The least that its measured jobs reached; 0 where one found no length that works.
    max_context: int | None
    worst_change: Change | None = None

    @property
    def trouble(self) -> tuple[int, float]:
        """Sorts the worst first: by outcome, then by how much worse it got since the last bench."""
        return _WORST_FIRST.index(self.status), -self.worst_change.share if self.worst_change else 1


def _board(name: str, jobs: list[JobResult]) -> BoardResult:
    reached = [job.figures.max_context or 0 for job in jobs if job.figures and job.status in ("pass", "fail")]
    return BoardResult(
        name,
        min((job.status for job in jobs), key=_WORST_FIRST.index),
        min(reached, default=None),
        max(filter(None, (job.worst_change for job in jobs)), key=lambda each: each.share, default=None),
    )


@dataclass(frozen=True, kw_only=True)
class BenchResult:
    bench_id: str
    suite: str
    started_at: str
    status: Status
    jobs: list[JobResult]

    def _seconds_at_the_top(self, board: str) -> float:
        tops = (job.figures.lengths for job in self.jobs if job.board == board and job.figures)
        return sum(lengths[max(lengths)].ttft_s or 0 for lengths in tops if lengths)

    @property
    def boards(self) -> list[BoardResult]:
        """Worst first: by outcome, then by what got worse, then by context, then the slowest."""
        names = dict.fromkeys(job.board for job in self.jobs if job.status != "excluded")
        return sorted(
            (_board(name, [job for job in self.jobs if job.board == name]) for name in names),
            key=lambda each: (
                each.trouble,
                each.max_context or 0,
                -self._seconds_at_the_top(each.board),
            ),
        )

    @property
    def jobs_worst_first(self) -> list[JobResult]:
        """The boards in trouble first. The others keep the suite's order, so that nights look alike."""
        trouble = {board.board: board.trouble for board in self.boards}
        return sorted(self.jobs, key=lambda job: trouble.get(job.board, (len(_WORST_FIRST), 0)))

    @property
    def worse_jobs(self) -> int:
        """How many jobs have a figure that got worse since the last bench."""
        return sum(job.worst_change is not None for job in self.jobs)

    @property
    def exit_code(self) -> int:
        """0 if the bench was completed and every job passes, 1 if any fails, and else 3."""
        outcomes = {job.status for job in self.jobs} - {"excluded"}
        if "fail" in outcomes:
            return 1
        return 0 if outcomes == {"pass"} and self.status is Status.COMPLETED else 3

    def to_json(self) -> Json:
        boards = self.boards
        return {
            "schema": JSON_SCHEMA,
            **asdict(self),
            "boards": [asdict(board) for board in boards],
            "worst_board": boards[0].board if boards else None,
            "worse_jobs": self.worse_jobs,
        }
