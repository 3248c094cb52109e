"""A reference as a file, made on a large machine for a runner that has no room for the weights."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from edgectx.checks.fidelity.reference import Job, Reading, Reference
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text, write_file

_FORMAT, FORMAT_VERSION = "edgectx reference", 1
_MAX_BYTES = 64 * 2**20
REMEDY = "Make it again with `edgectx reference`, and the flags of this run."


@dataclass(frozen=True)
class _Identity:
    name: str
    sha256: list[str]
    settings: Json


@dataclass(frozen=True)
class _Content:
    model: _Identity
    vocabulary: str
    readings: dict[str, Reading]


_CONTENT = TypeAdapter(_Content)


def _digest(content: _Content) -> str:
    """Of the values, so that a formatter or other line ends change nothing."""
    return hashlib.sha256(
        json.dumps(_CONTENT.dump_python(content, mode="json"), sort_keys=True).encode()
    ).hexdigest()


def write_reference(path: Path, identity: Json, vocabulary: str, readings: Mapping[str, Reading]) -> None:
    content = _Content(_Identity(**identity), vocabulary, dict(readings))
    head = {"format": _FORMAT, "version": FORMAT_VERSION, "sha256": _digest(content)}
    write_file(path, json.dumps(head | _CONTENT.dump_python(content, mode="json")).encode())


class FileReference(Reference):
    def __init__(self, path: Path) -> None:
        text = read_text(path, _MAX_BYTES)
        try:
            document = json.loads(text)
            if document["format"] != _FORMAT:
                raise InputError(
                    f"{path} is neither a model nor a reference.", "Make one with `edgectx reference`."
                )
            if document["version"] > FORMAT_VERSION:
                raise InputError(f"{path} has format {document['version']}.", "Upgrade edgectx.")
            content = _CONTENT.validate_python(document)
            if document["sha256"] != _digest(content):
                raise ValueError("it does not match its own SHA-256")
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{path} is damaged, or is no reference ({cause}).", REMEDY) from error
        self.path, self.identity, self.vocabulary = path, vars(content.model), content.vocabulary
        self._readings = content.readings
        # One that was made with --reference has none, and can only stand for a better model.
        self.has_floors = any(each.floors for each in content.readings.values())

    def reading(self, job: Job) -> Reading | Unmeasured:
        return self._readings.get(job.key) or Unmeasured(f"{self.path.name} holds nothing for this prompt")
