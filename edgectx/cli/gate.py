from typing import TYPE_CHECKING

import typer

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_result
from edgectx.cli.reports import HtmlFlag, JunitFlag, MarkdownFlag, ReportFiles
from edgectx.options import GateOptions

if TYPE_CHECKING:
    from edgectx.core.results import Result


@takes(GateOptions)
def gate(
    options: GateOptions,
    junit: JunitFlag = None,
    markdown: MarkdownFlag = None,
    html: HtmlFlag = None,
    as_json: JsonFlag = False,
) -> None:

    def write_files(result: "Result") -> None:
        from edgectx.workflows.reports import render_result

        ReportFiles(junit, markdown, html).write(lambda kind: render_result(kind, result))

    with exit_codes(as_json, write_files):
        from edgectx.core.results import Result, Status

        # Now, so that a wrong path costs no board time, and a gate that is killed leaves no earlier pass.
        write_files(Result(run_id=None, status=Status.INTERRUPTED))

        from edgectx.api import measure
        from edgectx.cli.display import shown_progress

        with shown_progress() as progress:
            result = measure(options, progress)
        write_files(result)
        print_result(result, as_json)
    raise typer.Exit(result.exit_code)
