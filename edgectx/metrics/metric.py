"""A figure that is measured at each length.

One definition gives it its flag, its limit, its tolerance against a baseline, its trend, and its place in
every report.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from edgectx.core.figures import Figures
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.results import LengthResult
from edgectx.core.samples import Unmeasured
from edgectx.core.setting import Setting
from edgectx.util.cells import cell
from edgectx.util.units import MIB, format_size, format_time

if TYPE_CHECKING:
    from edgectx.core.settings import Settings

# The verdict itself is held against the baseline too.
CONTEXT_TOLERANCE = Setting(
    "tolerances", "context_tolerance", "SHARE", "Less context than the baseline.", default=0.1, ge=0, le=1
)
# Says whether a length is likely to be within a limit.
Fits = Callable[[int], bool]


@dataclass(frozen=True)
class Unit:
    # In a sentence, and in a table's cell.
    words: Callable[[float], str]
    cell: Callable[[float], str]
    # What one step of a chart's axis stands for.
    scale: float = 1.0


SECONDS = Unit(format_time, format_time)
BYTES = Unit(format_size, lambda size: f"{size / MIB:.1f}", MIB)
SCORE = Unit("{:.2f}".format, "{:.2f}".format)


class Metric:
    # In `failed`, `limits` and `regressions`.
    name: str
    # In JSON and CSV, with its unit: `ttft_s`.
    field: str
    # In a sentence.
    label: str
    # Its column in the tables of lengths, trends and benches; and its chart, which metrics may share.
    column: str | None = None
    chart: str | None = None
    unit: Unit
    more_is_worse: bool = True
    limit: Setting | None = None
    # A SHARE is relative to the baseline, and any other tolerance is an amount.
    tolerance: Setting | None = None
    # True if a length that was read off a longer one's pass has the figure, and can fail by it there.
    from_a_shared_pass: bool = False
    # True if most boards can't give the figure. A report then shows it only where there is one.
    needs_a_sensor: bool = False
    # The failures that a load alone can show, after which a prompt would be wasted.
    fails_at_load: tuple[str, ...] = ()
    # Set for a timing, which other processes can disturb: the kind of step that is timed.
    timed: Kind[Any] | None = None
    # Of a figure that is judged against a control: the ratio's name in JSON, and the limit on the ratio.
    ratio_field: str | None = None
    ratio_limit: Setting | None = None
    # Above 0 for a measure of a model's quality as a whole. `compare` plots the highest that all runs have.
    tells_quality = 0

    def read(self, index: SampleIndex, row: LengthResult) -> float | Unmeasured | None:
        """The figure from the samples. None if the run has not got that far."""
        return None

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        """Enters the figure in the row, and fails the row if that is beyond the limit."""
        value, limit = self.read(index, row), self.limit_in(index.settings)
        if isinstance(value, Unmeasured):
            row.leave_unmeasured(self.field, value.reason, f"a {self.label} limit" if limit else None)
        elif value is not None:
            row.enter(self.field, value)
            if limit and self.is_beyond(value, limit):
                row.fail(self.name, self.beyond_words(value, limit))

    def judge_follow_ups(self, index: SampleIndex, row: LengthResult) -> None:
        """For a figure that the requests after the timed prompt can make worse."""

    def limit_in(self, settings: "Settings") -> Any:
        return self.limit and self.limit.of(settings)

    def is_beyond(self, value: float, line: float) -> bool:
        return value > line if self.more_is_worse else value < line

    def beyond_words(self, value: float, limit: float, when: str = "") -> str:
        side = "over the limit" if self.more_is_worse else "under the floor"
        return f"{self.unit.words(value)}{when} is {side} of {self.unit.words(limit)}"

    def move_words(self, length: int, before: float, now: float) -> str:
        return f"{self.label} at {length} went from {self.unit.words(before)} to {self.unit.words(now)}"

    def regression_words(self, length: int, before: float, now: float) -> str:
        return self.move_words(length, before, now)

    def worst_tolerated(self, before: float, tolerance: float) -> float:
        """The line beyond which the figure has got worse. Gates, trends, benches and `compare` all use it."""
        slack = before * tolerance if self.tolerance and self.tolerance.metavar == "SHARE" else tolerance
        return before + slack if self.more_is_worse else before - slack

    def has_moved(self, before: float, now: float) -> bool:
        """True if either figure is worse than the other by more than the default tolerance."""
        if not self.tolerance or (tolerance := self.tolerance.default) is None:
            return False
        return any(
            self.is_beyond(b, self.worst_tolerated(a, tolerance)) for a, b in ((before, now), (now, before))
        )

    def paired(self, index: SampleIndex, row: LengthResult) -> dict[Any, float]:
        """Of a figure that is a mean over tokens or questions: each value, by what was scored."""
        return {}

    def of_mean(self, mean: float) -> float:
        """The figure, from the mean of those values."""
        return mean

    def basis(self, index: SampleIndex) -> Any:
        """What must be the same in two runs for their figures to be compared."""
        return None

    def in_baseline(self, index: SampleIndex, row: LengthResult) -> float | None:
        """The baseline's figure that this row is held against, if there is one."""
        figures = baseline_figures(index, row.context, longest_only=self.timed is not None)
        return figures.get(self.field) if figures else None

    def may_be_absent(self, index: SampleIndex, row: LengthResult) -> bool:
        """False if a passing row that lacks the baseline's figure has regressed."""
        return not (row.cold or self.from_a_shared_pass)

    def ratio(self, row: LengthResult) -> float | None:
        return row.get(self.ratio_field) if self.ratio_field else None

    def cell(self, row: LengthResult) -> str:
        ratio = self.ratio(row)
        return cell(row.get(self.field), self.unit.cell) + ("" if ratio is None else f" ({ratio:.2f}x)")

    def timings(self, row: LengthResult) -> list[float]:
        """Of a timing: each one that was taken."""
        return []

    def may_be_noise(self, row: LengthResult, line: float, margin: float) -> bool:
        """Of a timing: True if another one could put the row on the other side of its baseline's line."""
        return False

    def likely_to_fit(self, index: SampleIndex, failing: LengthResult) -> Fits | None:
        """A forecast for the lengths below one that failed by this metric. It only guides the search."""
        return None


def baseline_figures(index: SampleIndex, length: int, *, longest_only: bool = False) -> Figures | None:
    """Timings are compared only at the longest length in common, where they are steadiest."""
    figures = index.plan.baseline.figures if index.plan.baseline else {}
    common = [target.length for target in index.plan.targets if target.length in figures]
    return figures.get(length) if not longest_only or common[-1:] == [length] else None


def regression_line(metric: Metric, index: SampleIndex, row: LengthResult) -> float | None:
    """The value beyond which this row has regressed from the gate's baseline."""
    tolerance = metric.tolerance.of(index.settings) if metric.tolerance else None
    before = None if tolerance is None else metric.in_baseline(index, row)
    return None if before is None or tolerance is None else metric.worst_tolerated(before, tolerance)
