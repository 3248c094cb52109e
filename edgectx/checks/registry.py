"""Every check. To add one, add its flags class to `CheckFlags`."""

from dataclasses import dataclass

from edgectx.checks.benchmarks.flags import BenchmarkFlags
from edgectx.checks.chat.flags import ChatFlags
from edgectx.checks.consistency import ConsistencyFlags
from edgectx.checks.curve.flags import CurveFlags
from edgectx.checks.end_of_turn import EndOfTurnFlags
from edgectx.checks.fidelity.flags import FidelityFlags, ReferenceFlags
from edgectx.checks.needle.flags import NeedleFlags
from edgectx.checks.perplexity.flags import PerplexityFlags
from edgectx.checks.rag.flags import RagFlags
from edgectx.checks.slots.flags import SlotsFlags
from edgectx.checks.soak.flags import SoakFlags
from edgectx.checks.truncation import TruncationFlags
from edgectx.checks.vision.flags import VisionFlags


@dataclass(frozen=True, kw_only=True)
class CheckFlags(
    TruncationFlags,
    ConsistencyFlags,
    PerplexityFlags,
    NeedleFlags,
    FidelityFlags,
    ReferenceFlags,
    EndOfTurnFlags,
    VisionFlags,
    BenchmarkFlags,
    RagFlags,
    CurveFlags,
    SlotsFlags,
    ChatFlags,
    SoakFlags,
):
    """Within a stage the checks are asked, judged and shown in this order."""
