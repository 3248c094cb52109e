"""The functions that the command line calls. Those that the package exports are public."""

import os
import shutil
from contextlib import closing
from pathlib import Path

from edgectx.errors import InputError
from edgectx.model.facts import open_model
from edgectx.model.source import locate_model
from edgectx.options import BoardOptions, FilePath, GateOptions, Options
from edgectx.progress import Progress
from edgectx.results import Result, RunSummary
from edgectx.run.records import find_record, result_of
from edgectx.run.request import make_board_request, make_request
from edgectx.run.session import execute
from edgectx.samples import Sample
from edgectx.store.export import write_export
from edgectx.store.store import open_store
from edgectx.upkeep import clean, doctor, provision


def measure(options: Options, progress: Progress | None = None) -> Result:
    """What `edgectx run` does; or, given GateOptions, `edgectx gate`.

    Wrong input raises InputError. A fault of the board, link or engine comes back as a result whose status
    is "error", with the finished samples in it.
    """
    result = execute(make_request(options), progress or Progress())
    if isinstance(options, GateOptions) and options.export and result.run_id:
        # A gate that did not pass can't be a baseline, and must not destroy the one there is.
        export, baseline = (
            Path(path or "").expanduser().resolve() for path in (options.export, options.baseline)
        )
        if not (result.exit_code and export == baseline):
            export_run(result.run_id, options.export)
    return result


def load_result(run_id: str) -> Result:
    """A run's result, derived from its samples. Takes an id, its start, "latest", or an exported file."""
    return result_of(find_record(run_id))


def load_samples(run_id: str) -> list[Sample]:
    return find_record(run_id).samples


def export_run(run_id: str, path: FilePath) -> None:
    record = find_record(run_id)
    write_export(Path(path).expanduser(), record, result_of(record))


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
