"""Checked values, and errors about them in a user's words."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from edgectx.util import units
from edgectx.util.errors import InputError


class Checked(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def or_none(parse: Callable[[Any], Any]) -> BeforeValidator:
    return BeforeValidator(lambda value: None if str(value).strip().lower() == "none" else parse(value))


Seconds = Annotated[float, BeforeValidator(units.parse_time)]
TimeLimit = Annotated[float | None, or_none(units.parse_time)]
Lowered = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)

Model = TypeVar("Model", bound=BaseModel)
Location = tuple[str, ...]


def suggestion(word: str, known: Iterable[str], otherwise: str | None = None) -> str:
    """`otherwise` stands in for a list of choices that would be too long."""
    choices = list(known)
    nearest = difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.5)
    return f"Did you mean {nearest[0]}?" if nearest else otherwise or f"Choose from {', '.join(choices)}."


def _keys(model: type[BaseModel], prefix: str = "") -> Iterable[str]:
    for name, info in model.model_fields.items():
        yield prefix + name
        for kind in (info.annotation, *get_args(info.annotation)):
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from _keys(kind, f"{prefix}{name}.")


def validate(model: type[Model], values: Mapping[str, Any], name_of: Callable[[Location], str]) -> Model:
    """`name_of` says how the user wrote the value at a location: a flag, or a key in a file."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key also leaves its right spelling missing; the misspelling is the news.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    location = tuple(part for part in fault["loc"] if isinstance(part, str))
    name = name_of(location)
    if fault["type"] == "extra_forbidden":
        raise InputError(f"{name} is not a known key.", suggestion(".".join(location), _keys(model)))
    if fault["type"] == "missing":
        raise InputError(f"{name} is missing.", "Add it.")
    if fault["type"] == "value_error":
        raise InputError(f"{name}: {fault['ctx']['error']}.", "Correct it and run again.")
    expected = fault["msg"].removeprefix("Input ").removeprefix("String ")
    raise InputError(f"{name} {expected}, not {fault['input']!r}.", "Correct it and run again.")
