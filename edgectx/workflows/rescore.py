"""Judges a run's samples again under other limits, as a new run."""

from dataclasses import replace

from edgectx.core.results import Result, Status
from edgectx.options import LimitOptions
from edgectx.run.origin import given_flags
from edgectx.run.request import check_id
from edgectx.run.settings import with_limits
from edgectx.store.records import find_record, new_id, result_of, timestamp
from edgectx.store.store import open_store
from edgectx.util.errors import InputError


def rescore(name: str, limits: LimitOptions, run_id: str | None) -> Result:
    check_id(run_id, "--run-id")
    record = find_record(name)
    old = record.run
    if old.status is not Status.COMPLETED:
        raise InputError(
            f"run {old.run_id} did not finish, so it has no verdict to judge again.",
            f"Finish it first: repeat its command with --run-id {old.run_id}",
        )
    run = replace(
        old,
        run_id=run_id or new_id(),
        started_at=timestamp(),
        settings=with_limits(old.settings, old.plan, limits),
        rescored_from=old.rescored_from or old.run_id,
        flags=old.flags and old.flags | given_flags(limits),
    )
    record = replace(record, run=run)
    result = result_of(record)
    with open_store() as store, store.claim(run.run_id):
        if store.find(run.run_id):
            raise InputError(f"run {run.run_id} exists.", "Choose another --run-id, or leave it out.")
        store.add_whole(record, result)
    return result
