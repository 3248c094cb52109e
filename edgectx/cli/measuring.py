"""What `run` and `gate` both do."""

from typing import TYPE_CHECKING

import typer

from edgectx.cli.output import exit_codes, print_result
from edgectx.cli.reports import ReportFiles
from edgectx.options import Options

if TYPE_CHECKING:
    from edgectx.core.results import Result


def _rendered(kind: str, result: "Result") -> bytes:
    from edgectx.workflows.reports import render_result

    return render_result(kind, result)


def measure_and_report(options: Options, files: ReportFiles, as_json: bool, verbose: bool) -> None:
    def write_files(result: "Result") -> None:
        files.write(lambda kind: _rendered(kind, result))

    with exit_codes(as_json, write_files):
        from edgectx.core.results import Result, Status

        # Now, so that a wrong path costs no board time, and a run that is killed leaves no earlier pass.
        write_files(Result(run_id=None, status=Status.INTERRUPTED))

        from edgectx.api import measure
        from edgectx.cli.display import shown_progress

        with shown_progress() as progress:
            result = measure(options, progress)
        write_files(result)
        print_result(result, as_json, verbose)
    raise typer.Exit(result.exit_code)
