"""The largest context that really works on a board. The names in `__all__` are the whole public API."""

import importlib
from typing import TYPE_CHECKING, Any

from edgectx.errors import BoardError, EdgectxError, InputError
from edgectx.options import GateOptions, Options
from edgectx.progress import Progress
from edgectx.version import __version__

if TYPE_CHECKING:
    from edgectx.api import list_runs, load_result, measure, prepare_model
    from edgectx.results import LengthResult, Result, RunSummary, Verdict

__all__ = [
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
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `edgectx --help` doesn't wait for numpy and the engine.
    if name not in __all__:
        raise AttributeError(f"module 'edgectx' has no attribute {name!r}")
    return getattr(importlib.import_module("edgectx.results" if name[0].isupper() else "edgectx.api"), name)
