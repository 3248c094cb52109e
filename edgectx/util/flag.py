"""A field of an options class that is also a flag of the command line."""

import importlib
from collections.abc import Iterable
from dataclasses import Field, field, fields
from enum import IntEnum
from os import PathLike
from typing import Any

from edgectx.util.errors import InputError

FilePath = str | PathLike[str]


class Scope(IntEnum):
    """Which commands take a flag. Each takes the flags of the scopes before its own."""

    # `rescore`: it can be applied again to stored samples.
    LIMIT = 0
    RUN = 1
    GATE = 2


def flag(
    group: str, metavar: str | None, text: str, default: Any = None, *, scope: Scope = Scope.RUN, **more: Any
) -> Any:
    return field(
        default=default, metadata={"group": group, "metavar": metavar, "help": text, "scope": scope, **more}
    )


def dashed(name: str) -> str:
    return "--" + name.replace("_", "-")


def flags_of(options: Any) -> list[Field[Any]]:
    """The fields of an options class or instance that are in its `SCOPE`."""
    scope = getattr(options, "SCOPE", Scope.GATE)
    return [each for each in fields(options) if each.metadata.get("scope", Scope.RUN) <= scope]


def is_given(value: Any) -> bool:
    return value is not False and value not in (None, (), [])


def refuse_idle(options: Any, names: Iterable[str], needs: str) -> None:
    """Raises if one of these flags was given. It would do nothing, and the user would think that it had."""
    for name in names:
        if is_given(getattr(options, name)):
            raise InputError(f"{dashed(name)} needs {needs}.", "Add that, or leave it out.")


def registered(registry: type, name: str) -> tuple[Any, ...]:
    """What the module of each of a registry's base classes holds under this name.

    A base class names that module in `MODULE` if it is not its own, so that `--help` need not import it.
    """
    modules = (vars(base).get("MODULE", base.__module__) for base in registry.__bases__)
    return tuple(getattr(importlib.import_module(module), name) for module in modules)


def check_count(name: str, count: int | None, most: int) -> None:
    if count is not None and not 1 <= count <= most:
        raise InputError(f"{name} is {count}.", f"Give 1 or more, and no more than {most}.")
