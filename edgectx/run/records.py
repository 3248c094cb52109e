"""Finds a run by what a user calls it: its id, the start of one, `latest`, or an exported file."""

import secrets
from datetime import UTC, datetime
from pathlib import Path

from edgectx.errors import InputError
from edgectx.flag import FilePath
from edgectx.paths import user_path
from edgectx.results import Result, RunSummary
from edgectx.search.verdict import derive
from edgectx.store.export import Record, read_export, write_export
from edgectx.store.store import Store, open_store
from edgectx.trends.bench import BenchResult


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


def _run_id(store: Store, name: str) -> str:
    matches = [each.run_id for each in store.summaries(1)] if name == "latest" else store.ids_from(name)
    if len(matches) != 1:
        cause = (
            f"{len(matches)} runs begin with {name!r}."
            if matches
            else f"there is no run {name!r}, and no such file."
        )
        raise InputError(cause, "`edgectx runs` lists them.")
    return matches[0]


def record_in_file(path: Path) -> Record:
    record = read_export(path)
    try:
        result_of(record)
    except (KeyError, TypeError, ValueError, IndexError, AttributeError) as error:
        raise InputError(f"{path} is damaged in its samples ({error!r}).", "Export the run again.") from error
    return record


def find_record(name: str, *, exactly: bool = False) -> Record:
    """With `exactly`, release-1.4 can't turn out to be release-1.4-rc1."""
    with open_store() as store:
        run = store.find(name)
        if run is None and (path := user_path(name)).is_file():
            return record_in_file(path)
        if run is None and not (exactly and name != "latest"):
            run = store.find(_run_id(store, name))
        if run is None:
            raise InputError(f"there is no run {name!r}, and no such file.", "`edgectx runs` lists them.")
        samples = store.samples(run.run_id)
        return Record(run, samples, store.texts(samples))


def find_bench(name: str) -> BenchResult | None:
    with open_store() as store:
        return None if store.find(name) else store.find_bench(name)


def result_of(record: Record) -> Result:
    return derive(record.run, record.samples)


def load_result(run_id: str) -> Result:
    """A run's result, derived from its samples. Takes an id, its start, "latest", or an exported file."""
    return result_of(find_record(run_id))


def list_runs(most: int | None = None) -> list[RunSummary]:
    """Newest first."""
    with open_store() as store:
        return store.summaries(most)


def export_run(run_id: str, path: FilePath) -> None:
    record = find_record(run_id)
    write_export(user_path(path), record, result_of(record))


def import_record(path: Path) -> Result:
    record = record_in_file(path)
    run_id, result = record.run.run_id, result_of(record)
    with open_store() as store:
        if (stored := store.find(run_id)) is None:
            store.add_whole(record, result)
        elif (stored.job_key, store.samples(run_id)) != (record.run.job_key, record.samples):
            raise InputError(
                f"another run is stored as {run_id}.", "Use the file itself wherever a run is named."
            )
    return result
