"""What a bench found. The fields are those of its JSON document, and are stored."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from edgectx.results import JSON_SCHEMA
from edgectx.samples import Json, Status
from edgectx.trends.changes import Change
from edgectx.trends.points import Point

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
    figures: Point | None = None
    baseline: str | None = None
    # Whether its run was already complete, as when a bench is repeated or resumed.
    replayed: bool = False
    # Since the last bench of this suite that measured the job.
    previous_bench: str | None = None
    changes: list[Change] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return "/".join(filter(None, (self.board, self.model, self.settings)))


@dataclass(frozen=True)
class BoardResult:
    board: str
    status: Outcome
    # The least that its measured jobs reached; 0 where one found no length that works.
    max_context: int | None


def _board(name: str, jobs: list[JobResult]) -> BoardResult:
    reached = [job.figures.max_context or 0 for job in jobs if job.figures and job.status in ("pass", "fail")]
    return BoardResult(
        name, min((job.status for job in jobs), key=_WORST_FIRST.index), min(reached, default=None)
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
        """Worst first: by outcome, then by context, then the slowest."""
        names = dict.fromkeys(job.board for job in self.jobs if job.status != "excluded")
        return sorted(
            (_board(name, [job for job in self.jobs if job.board == name]) for name in names),
            key=lambda each: (
                _WORST_FIRST.index(each.status),
                each.max_context or 0,
                -self._seconds_at_the_top(each.board),
            ),
        )

    @property
    def exit_code(self) -> int:
        """0 if every job passes, 1 if any fails, and else 3."""
        outcomes = {job.status for job in self.jobs} - {"excluded"}
        return 1 if "fail" in outcomes else 0 if outcomes == {"pass"} else 3

    def to_json(self) -> Json:
        boards = self.boards
        return {
            "schema": JSON_SCHEMA,
            **asdict(self),
            "boards": [asdict(board) for board in boards],
            "worst_board": boards[0].board if boards else None,
        }
