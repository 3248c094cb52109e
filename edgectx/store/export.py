"""A whole run as one JSON file. Its `result` is there for readers without edgectx, which derives it anew."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from edgectx.errors import InputError
from edgectx.results import Result
from edgectx.samples import Run, Sample
from edgectx.textfile import read_text, write_file

_FORMAT, FORMAT_VERSION = "edgectx run", 1
# It holds the prompt of every question, and so may outgrow any text that a user gives.
_MOST_BYTES = 2**30


@dataclass(frozen=True)
class Record:
    run: Run
    samples: list[Sample]
    # The prompts as text, by the `prompt_sha256` of the samples.
    texts: dict[str, str] = field(default_factory=dict)


_RECORD = TypeAdapter(Record)


def write_export(path: Path, record: Record, result: Result) -> None:
    document = {"format": _FORMAT, "version": FORMAT_VERSION, "result": result.to_json()}
    write_file(path, json.dumps(document | _RECORD.dump_python(record, mode="json"), indent=1).encode())


def read_export(path: Path) -> Record:
    remedy = "Give a file that `edgectx export` or `gate --export` wrote."
    try:
        document = json.loads(read_text(path, _MOST_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not whole JSON: {error}.", remedy) from error
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise InputError(f"{path} is not an exported run.", remedy)
    if (version := document.get("version")) not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{path} has format {version}; this edgectx reads up to {FORMAT_VERSION}.", "Upgrade edgectx."
        )
    try:
        return _RECORD.validate_python(document)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"{path} is damaged at {where}.", remedy) from error
