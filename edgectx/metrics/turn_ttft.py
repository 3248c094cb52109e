"""Time to the first token of a conversation's later turns. The chat check enters it in a row."""

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.setting import Setting
from edgectx.metrics import ttft
from edgectx.metrics.metric import SECONDS, Metric, baseline_figures

CONVERSATIONS = "Conversations"
MAX_TURN_TTFT = Setting(
    "limits", "max_turn_ttft", "TIME", "Longest TTFT of a turn after the first.", group=CONVERSATIONS
)
# The slowest of many turns varies more than one long prefill does.
TURN_TTFT_TOLERANCE = Setting(
    "tolerances", "turn_ttft_tolerance", "SHARE", "More TTFT in the slowest turn.", default=0.5, ge=0
)


class TurnTtft(Metric):
    name, field, label = "turn_ttft", "turn_ttft_s", "turn TTFT"
    column, unit = "turn TTFT", SECONDS
    limit, tolerance = MAX_TURN_TTFT, TURN_TTFT_TOLERANCE

    def worst_tolerated(self, before: float, tolerance: float) -> float:
        return ttft.METRIC.worst_tolerated(before, tolerance)

    def in_baseline(self, index: SampleIndex, row: LengthResult) -> float | None:
        figures = baseline_figures(index, row.context, longest_only=True)
        return figures.get(self.field) if figures else None

    def may_be_absent(self, index: SampleIndex, row: LengthResult) -> bool:
        # A recorded conversation may have no second turn that fits a short length.
        return True


TURN_TTFT = TurnTtft()
