"""Every metric. To add one, add its flags class to `MetricFlags`."""

from dataclasses import dataclass

from edgectx.metrics.decode import DecodeFlags
from edgectx.metrics.free import FreeFlags
from edgectx.metrics.kv import KvFlags
from edgectx.metrics.memory import MemoryFlags
from edgectx.metrics.metric import Metric
from edgectx.metrics.ttft import TtftFlags
from edgectx.util.flag import registered


@dataclass(frozen=True, kw_only=True)
class MetricFlags(
    TtftFlags,
    DecodeFlags,
    KvFlags,
    FreeFlags,
    MemoryFlags,
):
    """The metrics are judged and shown in this order."""


METRICS: tuple[Metric, ...] = registered(MetricFlags, "METRIC")
LIMITS = tuple(metric.limit for metric in METRICS if metric.limit)
