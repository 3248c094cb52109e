"""A field of an options class that is also a flag of the command line."""

from dataclasses import field
from os import PathLike
from typing import Any

FilePath = str | PathLike[str]


def flag(group: str, metavar: str | None, text: str, default: Any = None) -> Any:
    return field(default=default, metadata={"group": group, "metavar": metavar, "help": text})
