"""The functions that need a model or a board. Those that the package exports are public."""

import os
import shutil
from contextlib import closing
from pathlib import Path

from edgectx.bench.session import execute_bench
from edgectx.errors import InputError
from edgectx.flag import FilePath
from edgectx.model.source import load_model, locate_model
from edgectx.options import BenchOptions, BoardOptions, GateOptions, Options
from edgectx.paths import user_path
from edgectx.progress import Progress
from edgectx.report import formats
from edgectx.results import Result
from edgectx.run.records import export_run
from edgectx.run.request import make_board_request, make_request
from edgectx.run.session import execute
from edgectx.trends.bench import BenchResult
from edgectx.upkeep import clean, doctor, provision


def measure(options: Options, progress: Progress | None = None) -> Result:
    """What `edgectx run` does; or, given GateOptions, `edgectx gate`.

    Wrong input raises InputError. A fault of the board, link or engine comes back as a result whose status
    is "error", with the finished samples in it.
    """
    result = execute(make_request(options), progress or Progress())
    if isinstance(options, GateOptions) and options.export and result.run_id:
        # A gate that did not pass can't be a baseline, and must not destroy the one there is.
        export, baseline = (user_path(path or "").resolve() for path in (options.export, options.baseline))
        if not (result.exit_code and export == baseline):
            export_run(result.run_id, options.export)
    return result


def run_bench(
    suite: FilePath, options: BenchOptions | None = None, progress: Progress | None = None
) -> BenchResult:
    """What `edgectx bench` does. A job that could not be measured is in the result, and raises nothing."""
    return execute_bench(user_path(suite), options or BenchOptions(), progress or Progress())


def write_report(run_id: str, out: FilePath) -> None:
    """Of a run or a bench, in the format that the file's ending names: .html, .csv, .md or .xml."""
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


def examine_board(options: BoardOptions, model: str | None, progress: Progress) -> list[doctor.Finding]:
    with closing(make_board_request(options).board_with_a_shell(progress)) as board:
        return doctor.examine(
            board, load_model(model, None, progress, bool(board.profile.server)) if model else None
        )


def provision_board(
    options: BoardOptions, wheels: Path | None, rebuild: bool, progress: Progress
) -> provision.Provisioned:
    if wheels and rebuild:
        raise InputError(
            "--wheels installs a finished wheel, and --rebuild makes a new one.", "Give one of them."
        )
    with closing(make_board_request(options).board_with_a_shell(progress)) as board:
        return provision.provision(board, wheels, rebuild)


def clean_board(
    options: BoardOptions, keep_models: bool, engine_too: bool, progress: Progress
) -> clean.Cleaned:
    with closing(make_board_request(options).board_with_a_shell(progress)) as board:
        board.connect()
        return clean.clean(board, keep_models, engine_too)
