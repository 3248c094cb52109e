"""The public functions that need a model or a board."""

import os
import shutil
from pathlib import Path

from edgectx.core.results import Result
from edgectx.model.source import locate_model
from edgectx.options import BenchOptions, GateOptions, Options
from edgectx.run.request import make_request
from edgectx.run.session import execute
from edgectx.store.bench import BenchResult
from edgectx.store.export import PassKeptError
from edgectx.store.records import export_run
from edgectx.util.errors import InputError
from edgectx.util.flag import FilePath
from edgectx.util.paths import user_path
from edgectx.util.progress import Progress
from edgectx.util.textfile import require_writable


def measure(options: Options, progress: Progress | None = None) -> Result:
    """What `edgectx run` does; or, given GateOptions, `edgectx gate`.

    Wrong input raises InputError. A fault of the board, link or engine comes back as a result whose status
    is "error", with the finished samples in it.
    """
    request = make_request(options)
    if isinstance(options, GateOptions) and options.export:
        require_writable(user_path(options.export))
    progress = progress or Progress()
    result = execute(request, progress)
    if isinstance(options, GateOptions) and options.export and result.run_id:
        try:
            export_run(result.run_id, options.export)
        except PassKeptError as kept:
            progress.note(f"{kept.cause} {kept.remedy}")
    return result


def run_bench(
    suite: FilePath, options: BenchOptions | None = None, progress: Progress | None = None
) -> BenchResult:
    """What `edgectx bench` does. A job that could not be measured is in the result, and raises nothing."""
    # Here and below, imported on use: a run has no need to wait for them.
    from edgectx.workflows.bench.session import execute_bench

    return execute_bench(user_path(suite), options or BenchOptions(), progress or Progress())


def write_report(run_id: str, out: FilePath) -> None:
    """Of a run or a bench, in the format that the file's ending names: .html, .csv, .md or .xml."""
    from edgectx.workflows import reports as formats

    formats.write_report(run_id, user_path(out))


def prepare_model(
    model: FilePath, quant: str | None = None, out: FilePath | None = None, progress: Progress | None = None
) -> Path:
    """The GGUF file for a model, fetched, converted and quantized as needed, and copied to `out` if given."""
    path = locate_model(os.fspath(model), quant, progress or Progress())
    if out is None:
        return path
    try:
        return Path(shutil.copy(path, user_path(out)))
    except OSError as error:
        raise InputError(
            f"cannot write {out}: {error.strerror or error}.", "Choose another --out."
        ) from error
