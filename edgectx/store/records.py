"""Finds a run by what a user calls it: its id, the start of one, `latest`, or an exported file."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from edgectx.core.results import Result, RunSummary, Status
from edgectx.search.points import TrendPoint
from edgectx.search.verdict import derive
from edgectx.store.agreement import disagreements
from edgectx.store.bench import BenchResult
from edgectx.store.export import Record, read_export, write_export
from edgectx.store.store import DamagedRowError, Store, damaged, open_store, summarize
from edgectx.util.errors import InputError
from edgectx.util.flag import FilePath
from edgectx.util.paths import user_path

# What deriving a result raises on samples that lack a field, or have one of another type.
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


def _run_id(store: Store, name: str) -> str:
    matches = list(store.summaries(1)) if name == "latest" else store.ids_from(name)
    if len(matches) != 1:
        cause = (
            f"{len(matches)} runs begin with {name!r}."
            if matches
            else f"there is no run {name!r}, and no such file."
        )
        raise InputError(cause, "`edgectx runs` lists them.")
    return matches[0]


def record_in_file(path: Path) -> Record:
    export = read_export(path)
    remedy = "Use the file as it was written, or export the run again."
    try:
        result = derive(export.record.run, export.record.samples)
    except _MALFORMED as error:
        raise InputError(f"{path} is damaged in its samples ({error!r}).", remedy) from error
    try:
        difference = next(disagreements(export, result), None)
    except _MALFORMED as error:
        raise InputError(f"{path} is damaged in its result ({error!r}).", remedy) from error
    if difference:
        raise InputError(f"{path} was changed after it was exported: {difference}.", remedy)
    return export.record


def stored_result(store: Store, run_id: str) -> Result | None:
    """The result of the run with exactly this id, if there is one."""
    run = store.find(run_id)
    return result_of(Record(run, store.samples(run_id))) if run else None


def derive_again(store: Store, run_ids: Iterable[str]) -> dict[str, tuple[RunSummary, TrendPoint]]:
    """Makes and stores the summaries and points of these runs, leaving out any run that is damaged."""
    derived = {}
    for run_id in run_ids:
        with suppress(DamagedRowError):
            if result := stored_result(store, run_id):
                derived[run_id] = summarize(result), TrendPoint.of(result)
    if derived:
        store.save_derived(derived.values())
    return derived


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
    try:
        return derive(record.run, record.samples)
    except _MALFORMED as error:
        raise damaged(record.run.run_id, f"samples ({error!r})") from error


def load_result(run_id: str) -> Result:
    """A run's result, derived from its samples. Takes an id, its start, "latest", or an exported file."""
    return result_of(find_record(run_id))


def _summary_of_damaged(run_id: str) -> RunSummary:
    return RunSummary(
        run_id=run_id,
        started_at="",
        status=Status.ERROR,
        model="(damaged in the store)",
        board="",
        max_context=None,
        at_least=False,
        limited_by=[],
    )


def list_runs(most: int | None = None) -> list[RunSummary]:
    """Newest first, in the store's own order, whatever the host's clock said."""
    with open_store() as store:
        summaries = store.summaries(most)
        derived = derive_again(store, [run_id for run_id, summary in summaries.items() if summary is None])
    summaries |= {run_id: summary for run_id, (summary, _) in derived.items()}
    return [summary or _summary_of_damaged(run_id) for run_id, summary in summaries.items()]


def export_run(run_id: str, path: FilePath) -> None:
    record = find_record(run_id)
    write_export(user_path(path), record, result_of(record))


def import_record(path: Path) -> Result:
    record = record_in_file(path)
    run_id, result = record.run.run_id, result_of(record)
    with open_store() as store:
        if (stored := store.find(run_id)) is None:
            store.add_whole(record, result, imported=True)
        elif (stored.job_key, store.samples(run_id)) != (record.run.job_key, record.samples):
            raise InputError(
                f"another run is stored as {run_id}.", "Use the file itself wherever a run is named."
            )
    return result
