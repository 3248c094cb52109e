"""No run goes on across a change of settings, model, prompts, board, firmware or runtime."""

from collections.abc import Iterator
from typing import Any

from edgectx.util.errors import InputError


def differences(stored: Any, now: Any, name: str) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(now, dict):
        for key in stored | now:
            yield from differences(stored.get(key), now.get(key), f"{name} {key}".strip())
    elif stored != now and any(
        isinstance(each, list | tuple) and len(str(each)) > 200 for each in (stored, now)
    ):
        yield f"{name} has changed"
    elif stored != now:
        yield f"{name} was {stored}, and is now {now}"


def require_same(run_id: str, stored: Any, now: Any) -> None:
    if changes := list(differences(stored, now, "")):
        raise InputError(
            f"run {run_id} exists, and is another run: {'; '.join(changes[:4])}.",
            "Choose another --run-id, or leave it out.",
        )
