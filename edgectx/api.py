"""The functions that the command line calls. Those that the package exports are public."""

import os
import shutil
from contextlib import closing
from pathlib import Path

from edgectx.errors import InputError
from edgectx.model.facts import open_model
from edgectx.model.source import locate_model
from edgectx.options import BoardOptions, FilePath, Options
from edgectx.progress import Progress
from edgectx.results import Result, RunSummary
from edgectx.run.request import make_board_request, make_request
from edgectx.run.session import execute
from edgectx.samples import Sample
from edgectx.search.verdict import derive
from edgectx.store.store import Store, open_store
from edgectx.upkeep import clean, doctor, provision


def measure(options: Options, progress: Progress | None = None) -> Result:
    """What `edgectx run` does; or, given GateOptions, `edgectx gate`.

    Wrong input raises InputError. A fault of the board, link or engine comes back as a result whose status
    is "error", with the finished samples in it.
    """
    return execute(make_request(options), progress or Progress())


def _run_id(store: Store, name: str) -> str:
    if store.find(name):
        return name
    ids = [summary.run_id for summary in store.summaries()]
    matches = ids[:1] if name == "latest" else [run_id for run_id in ids if run_id.startswith(name)]
    if len(matches) != 1:
        cause = f"{len(matches)} runs begin with {name!r}." if matches else f"there is no run {name!r}."
        raise InputError(cause, "`edgectx runs` lists them.")
    return matches[0]


def load_result(run_id: str) -> Result:
    """A stored run's result, derived again from its samples. Takes an id, its start, or "latest"."""
    with open_store() as store:
        run = store.find(_run_id(store, run_id))
        assert run
        return derive(run, store.samples(run.run_id))


def load_samples(run_id: str) -> list[Sample]:
    with open_store() as store:
        return store.samples(_run_id(store, run_id))


def list_runs(most: int | None = None) -> list[RunSummary]:
    """Newest first."""
    with open_store() as store:
        return store.summaries(most)


def prepare_model(
    model: FilePath, quant: str | None = None, out: FilePath | None = None, progress: Progress | None = None
) -> Path:
    """The GGUF file for a model, fetched, converted and quantized as needed, and copied to `out` if given."""
    path = locate_model(os.fspath(model), quant, progress or Progress())
    if out is None:
        return path
    try:
        return Path(shutil.copy(path, out))
    except OSError as error:
        raise InputError(
            f"cannot write {out}: {error.strerror or error}.", "Choose another --out."
        ) from error


def examine_board(options: BoardOptions, model: str | None, progress: Progress) -> list[doctor.Finding]:
    with closing(make_board_request(options).board(progress)) as board:
        return doctor.examine(board, open_model(locate_model(model, None, progress)) if model else None)


def provision_board(
    options: BoardOptions, wheels: Path | None, rebuild: bool, progress: Progress
) -> provision.Provisioned:
    if wheels and rebuild:
        raise InputError(
            "--wheels installs a finished wheel, and --rebuild makes a new one.", "Give one of them."
        )
    with closing(make_board_request(options).board(progress)) as board:
        return provision.provision(board, wheels, rebuild)


def clean_board(
    options: BoardOptions, keep_models: bool, engine_too: bool, progress: Progress
) -> clean.Cleaned:
    with closing(make_board_request(options).board(progress)) as board:
        board.connect()
        return clean.clean(board, keep_models, engine_too)
