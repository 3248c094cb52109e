"""A run and its samples as JSON, for the store and for exports. docs/formats.md describes each key.

A record of an earlier release is upgraded as it is read, and is never rewritten for that.
"""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, TypeAdapter

from edgectx.checks.loaded import KINDS
from edgectx.core.plan import Capability
from edgectx.core.run import Run
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample, Target
from edgectx.engines.registry import ENGINES


def _upgraded(run: Any) -> Any:
    if not (isinstance(run, dict) and isinstance(plan := run.get("plan"), dict)):
        return run
    # Before store 3 and export 2, a plan said only whether the engine was a server.
    if "engine" not in plan:
        agent = [Capability.LOGITS, Capability.ROLLBACK, Capability.VISIBLE_CACHE]
        engine, capabilities = ("server", []) if plan.get("server") else ("agent", agent)
        plan = plan | {"engine": engine, "capabilities": capabilities}
    if plan["engine"] not in list(ENGINES):
        raise ValueError("it names an engine that this edgectx does not know")
    return run | {"plan": plan}


StoredRun = Annotated[Run, BeforeValidator(_upgraded)]
RUN = TypeAdapter[Run](StoredRun)


@dataclass(frozen=True)
class StoredSample:
    target: Target
    kind: str
    attempt: int
    allocated: int
    data: Json


def sample_to_json(sample: Sample) -> Json:
    place = {"target": asdict(sample.target), "kind": str(sample.kind)}
    return place | {"attempt": sample.attempt, "allocated": sample.allocated, "data": sample.data}


def sample_from(stored: StoredSample) -> Sample:
    """Raises KeyError for a kind that no check of this edgectx has."""
    return Sample(stored.target, KINDS[stored.kind], stored.attempt, stored.allocated, stored.data)
