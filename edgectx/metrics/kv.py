"""The size of the KV cache, as the engine allocated it."""

from dataclasses import dataclass

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Unmeasured
from edgectx.core.setting import Setting
from edgectx.metrics.memory import MEMORY_TOLERANCE
from edgectx.metrics.memory_steps import timed_steps
from edgectx.metrics.metric import BYTES, Metric

MAX_KV = Setting("limits", "max_kv", "SIZE", "Largest KV cache.")


@dataclass(frozen=True, kw_only=True)
class KvFlags:
    max_kv: str | int | None = MAX_KV.flag()


class Kv(Metric):
    name, field, label = "kv", "kv_bytes", "KV"
    column, chart, unit = "KV MiB", "Memory, MiB", BYTES
    limit, tolerance = MAX_KV, MEMORY_TOLERANCE
    fails_at_load = ("kv",)

    def read(self, index: SampleIndex, row: LengthResult) -> float | Unmeasured | None:
        if (steps := timed_steps(index, row.target)) is None:
            return None
        size = steps.load["kv_bytes"]
        return Unmeasured("no log of the engine gives the cache's size") if size is None else size


METRIC = Kv()
