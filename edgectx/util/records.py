"""Reads the benchmarks' JSON files, a record a line or one list of them, and checks each record's fields."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from edgectx.util.errors import InputError
from edgectx.util.textfile import MAX_TEXT_BYTES, read_text

_CHUNK_CHARACTERS = 2**23
# Far above any record of these benchmarks. It keeps a damaged file from being read whole into memory.
_LONGEST_RECORD = 2**28
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff\x1a]*")


class Row(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore", coerce_numbers_to_str=True, allow_inf_nan=False)


# Harnesses write a lone answer with or without its list.
Texts = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str | int | float) else value)
]
AnyRow = TypeVar("AnyRow", bound=BaseModel)


@dataclass(frozen=True)
class JsonRecord:
    # The file and the line, for messages.
    place: str
    fields: dict[str, Any]

    def read(self, model: type[AnyRow], remedy: str) -> AnyRow:
        try:
            return model.model_validate(self.fields)
        except ValidationError as error:
            fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"]))
        wrong = "is missing" if fault["type"] == "missing" else f"is wrong ({fault['msg'].lower()})"
        raise InputError(f"{self.place}: the field {name!r} {wrong}.", remedy)


def _chunks(path: Path) -> Iterator[str]:
    if not path.is_file() or path.stat().st_size <= MAX_TEXT_BYTES:
        yield read_text(path)
        return
    # LongBench v2's data and RULER's predictions run to hundreds of megabytes, and no editor saved them.
    try:
        with path.open(encoding="utf-8") as file:
            while chunk := file.read(_CHUNK_CHARACTERS):
                yield chunk
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.", "Check the path.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text.", "Save it as plain UTF-8 text.") from error


class _RepeatedKeyError(Exception):
    pass


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise _RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return table


def _number_as_written(text: str) -> float | str:
    """Keeps a number such as 1.10 as text, since as a float it would be printed 1.1."""
    return number if repr(number := float(text)) == text else text


_DECODER = json.JSONDecoder(object_pairs_hook=_table, parse_float=_number_as_written)
_WITH_FLOATS = json.JSONDecoder(object_pairs_hook=_table)


def decode_value(text: str, start: int, place: str, *, numbers_as_written: bool = True) -> tuple[Any, int]:
    """Reads one JSON value, and says where it ends. It drops no repeated key."""
    try:
        return (_DECODER if numbers_as_written else _WITH_FLOATS).raw_decode(text, start)
    except _RepeatedKeyError as key:
        raise InputError(f"{place}: {key} is given twice.", "Keep one, with all of its values.") from None


def _values(chunks: Iterator[str], path: Path) -> Iterator[tuple[int, Any]]:
    """Each with the line that it starts on."""
    text, counted, end, line = "", 0, 0, 1
    while True:
        start = between.end() if (between := _BETWEEN_RECORDS.match(text, end)) else end
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decode_value(text, start, f"{path}, line {line}")
        except (ValueError, RecursionError) as error:
            if len(text) - start < _LONGEST_RECORD and (more := next(chunks, "")):
                text, counted, end = text[start:] + more, 0, 0
                continue
            if start == len(text):
                return
            # A record cut short at the end of its line is only noticed on the next.
            line += text[start : getattr(error, "pos", start)].rstrip().count("\n")
            raise InputError(
                f"{path}, line {line}: not valid JSON ({getattr(error, 'msg', 'too large a value')}).",
                "Give JSON Lines or a JSON list. If the file was cut short, make it again.",
            ) from None
        yield line, value


def read_records(path: Path) -> Iterator[JsonRecord]:
    return parse_records(_chunks(path), path)


def parse_records(chunks: Iterable[str], path: Path) -> Iterator[JsonRecord]:
    line = 0
    for line, value in _values(iter(chunks), path):
        if not isinstance(value, dict):
            raise InputError(f"{path}, line {line}: not a JSON object.", "Give one {...} for each sample.")
        yield JsonRecord(f"{path}, line {line}", value)
    if not line:
        raise InputError(f"{path} holds no records.", "Give a file with a JSON object on each line.")
