"""What the engine's library can't do."""

from __future__ import annotations

from typing import Any


class EngineError(Exception):
    pass


class CacheFullError(EngineError):
    """The engine has turned a batch away, and is as sound as before."""


def assign(params: Any, **values: Any) -> None:
    """ctypes takes an unknown field in silence, and the setting would stay at its default."""
    fields = {field[0] for field in params._fields_}
    for name, value in values.items():
        if name not in fields:
            raise EngineError(f"this llama-cpp-python has no setting {name}")
        setattr(params, name, value)
