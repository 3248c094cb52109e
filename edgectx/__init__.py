"""The largest context that really works on a board. The names in `__all__` are the whole public API."""

import importlib
from typing import TYPE_CHECKING, Any

from edgectx.util.errors import BoardError, EdgectxError, InputError
from edgectx.util.progress import Progress
from edgectx.util.version import __version__

if TYPE_CHECKING:
    from edgectx.api import measure, prepare_model, run_bench, write_report
    from edgectx.core.results import LengthResult, Result, RunSummary, Verdict
    from edgectx.options import BenchOptions, GateOptions, Options
    from edgectx.store.bench import BenchResult
    from edgectx.store.records import list_runs, load_result

__all__ = [
    "BenchOptions",
    "BenchResult",
    "BoardError",
    "EdgectxError",
    "GateOptions",
    "InputError",
    "LengthResult",
    "Options",
    "Progress",
    "Result",
    "RunSummary",
    "Verdict",
    "__version__",
    "list_runs",
    "load_result",
    "measure",
    "prepare_model",
    "run_bench",
    "write_report",
]
_HOMES = {
    "api": ("measure", "prepare_model", "run_bench", "write_report"),
    "core.results": ("LengthResult", "Result", "RunSummary", "Verdict"),
    "options": ("BenchOptions", "GateOptions", "Options"),
    "store.records": ("list_runs", "load_result"),
    "store.bench": ("BenchResult",),
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `edgectx --help` doesn't wait for numpy and the engine.
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"edgectx.{module}"), name)
    raise AttributeError(f"module 'edgectx' has no attribute {name!r}")
