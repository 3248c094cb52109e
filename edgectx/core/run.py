"""Everything about a run but its samples. The fields are stored: see docs/formats.md."""

from dataclasses import dataclass, field

from edgectx.core.plan import Plan
from edgectx.core.results import Status
from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings


@dataclass
class Run:
    run_id: str
    # Names the run's job on the board, where another host may use the same run id.
    job_key: str
    started_at: str
    edgectx_version: str
    settings: Settings
    plan: Plan
    model: Json
    prompts: Json
    board: Json
    runtime: Json = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    status: Status = Status.RUNNING
    error: str | None = None
    wall_s: float = 0.0
    # The run whose samples these are, where they were judged again under other limits.
    rescored_from: str | None = None
    # The verdict's advice is derived from these three, which an older run lacks. See run/origin.py.
    flags: dict[str, list[str]] = field(default_factory=dict)
    # The engine settings that stand as placeholders in the command line of a server or a program.
    placeholders: list[str] = field(default_factory=list)
    header: Json = field(default_factory=dict)


def model_hashes(model: Json) -> list[str]:
    """A model that only its server has goes by its name."""
    return [file["sha256"] for file in model["files"]] or [model["name"]]
