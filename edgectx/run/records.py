"""Finds a run by what a user calls it: its id, the start of one, `latest`, or an exported file."""

from pathlib import Path

from edgectx.errors import InputError
from edgectx.results import Result
from edgectx.search.verdict import derive
from edgectx.store.export import Record, read_export
from edgectx.store.store import Store, open_store


def _run_id(store: Store, name: str) -> str:
    ids = [summary.run_id for summary in store.summaries()]
    matches = ids[:1] if name == "latest" else [run_id for run_id in ids if run_id.startswith(name)]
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
        if run is None and (path := Path(name).expanduser()).is_file():
            return record_in_file(path)
        if run is None and not (exactly and name != "latest"):
            run = store.find(_run_id(store, name))
        if run is None:
            raise InputError(f"there is no run {name!r}, and no such file.", "`edgectx runs` lists them.")
        return Record(run, store.samples(run.run_id))


def result_of(record: Record) -> Result:
    return derive(record.run, record.samples)


def import_record(path: Path) -> Result:
    record = record_in_file(path)
    run_id, result = record.run.run_id, result_of(record)
    with open_store() as store:
        if (stored := store.find(run_id)) is None:
            store.add_whole(record.run, record.samples, result)
        elif (stored.job_key, store.samples(run_id)) != (record.run.job_key, record.samples):
            raise InputError(
                f"another run is stored as {run_id}.", "Use the file itself wherever a run is named."
            )
    return result
