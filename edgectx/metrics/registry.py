"""Every metric. To add one, add its flags class to `MetricFlags`."""

from dataclasses import dataclass

from edgectx.metrics.decode import DecodeFlags
from edgectx.metrics.energy import EnergyFlags
from edgectx.metrics.free import FreeFlags
from edgectx.metrics.kv import KvFlags
from edgectx.metrics.memory import MemoryFlags
from edgectx.metrics.metric import Metric
from edgectx.metrics.ttft import TtftFlags
from edgectx.metrics.turn_ttft import TURN_TTFT
from edgectx.util.flag import registered


@dataclass(frozen=True, kw_only=True)
class MetricFlags(
    TtftFlags,
    DecodeFlags,
    KvFlags,
    FreeFlags,
    MemoryFlags,
    EnergyFlags,
):
    """The metrics are judged and shown in this order."""


METRICS: tuple[Metric, ...] = registered(MetricFlags, "METRIC")
# A profile may set any of these. The last is entered in a row by its check.
LIMITS = tuple(metric.limit for metric in (*METRICS, TURN_TTFT) if metric.limit)
