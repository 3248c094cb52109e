"""A whole run as one JSON file: its evidence, the `result` that was derived from it, and their digest."""

import hashlib
import json
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from edgectx.core.results import Result
from edgectx.core.run import Run
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample
from edgectx.store.format import RUN, StoredRun, StoredSample, sample_from, sample_to_json
from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text, write_file

_FORMAT, FORMAT_VERSION = "edgectx run", 2
# It holds the prompt of every question, and so may outgrow any text that a user gives.
_MAX_BYTES = 2**30


@dataclass(frozen=True)
class Record:
    run: Run
    samples: list[Sample]
    # The prompts as text, by the `prompt_sha256` of the samples.
    texts: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Export:
    record: Record
    # As the edgectx that wrote the file derived it.
    result: Json
    # False if the file differs from its digest. Format 1 has none.
    digest_matches: bool


class PassKeptError(InputError):
    """A run that can't be a baseline was not exported over one that can."""


@dataclass(frozen=True)
class _Content:
    run: StoredRun
    samples: list[StoredSample]
    texts: dict[str, str] = field(default_factory=dict)


_CONTENT = TypeAdapter(_Content)
_REMEDY = "Give a file that `edgectx export` or `gate --export` wrote."


def _digest(document: Json) -> str:
    """Of the values, since a formatter may reorder keys or write 30.0 as 30. Prompts may be taken out."""
    parts = json.dumps([document.get(name) for name in ("result", "run", "samples")])
    return hashlib.sha256(json.dumps(json.loads(parts, parse_int=float), sort_keys=True).encode()).hexdigest()


def _read_document(path: Path) -> Json:
    try:
        document = json.loads(read_text(path, _MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not whole JSON: {error}.", _REMEDY) from error
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise InputError(f"{path} is not an exported run.", _REMEDY)
    return document


def says_it_passed(result: Json) -> bool:
    """True if an export's own result is that of a run with exit code 0."""
    verdict = result["verdict"]
    reached = (verdict["max_context"] or 0) >= (verdict.get("required") or 1)
    return bool(result["status"] == "completed" and reached and not verdict["regressions"])


def _can_be_a_baseline(result: Json) -> bool:
    exams = (exam for row in result["lengths"] for exam in row.get("exams", {}).values())
    return says_it_passed(result) and not any(exam.get("stopped_early") for exam in exams)


def _baseline_in(path: Path) -> str | None:
    try:
        # Reading a pipe or a terminal would wait.
        result = _read_document(path)["result"] if path.is_file() else None
        return str(result["run_id"]) if result and _can_be_a_baseline(result) else None
    except (InputError, LookupError, TypeError, AttributeError):
        return None


def write_export(path: Path, record: Record, result: Result) -> None:
    """Writes the file whole or not at all. It may hold the only baseline, so only another replaces that."""
    said = result.to_json()
    if not _can_be_a_baseline(said) and (kept := _baseline_in(path)) is not None:
        fault = (
            "did not" if result.exit_code else "stopped before its last question, so it can't be a baseline"
        )
        raise PassKeptError(
            f"{path} is kept as it was: it holds run {kept}, which passed, and run {result.run_id} {fault}.",
            "That run is in this host's store. To have it as a file: "
            f"edgectx export {shlex.quote(str(result.run_id))} --out ANOTHER_FILE",
        )
    content = {"result": said, "run": RUN.dump_python(record.run, mode="json")}
    content |= {"samples": list(map(sample_to_json, record.samples)), "texts": record.texts}
    document = {"format": _FORMAT, "version": FORMAT_VERSION, "sha256": _digest(content)} | content
    write_file(path, json.dumps(document, indent=1).encode())


def read_export(path: Path) -> Export:
    document = _read_document(path)
    if (version := document.get("version")) not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{path} has format {version}; this edgectx reads up to {FORMAT_VERSION}.", "Upgrade edgectx."
        )
    if not isinstance(result := document.get("result"), dict):
        raise InputError(f"{path} is damaged at result.", _REMEDY)
    try:
        content = _CONTENT.validate_python(document)
        record = Record(content.run, list(map(sample_from, content.samples)), content.texts)
    except KeyError as error:
        raise InputError(f"{path} has samples of the unknown kind {error}.", "Upgrade edgectx.") from error
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"{path} is damaged at {where}.", _REMEDY) from error
    return Export(record, result, version == 1 or document.get("sha256") == _digest(document))
