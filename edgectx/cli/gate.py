import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_result
from edgectx.options import GateOptions
from edgectx.textfile import write_file

if TYPE_CHECKING:
    from edgectx.results import Result


@takes(GateOptions)
def gate(
    options: GateOptions,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML here.")] = None,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a Markdown summary here.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Pass or fail a board on one question: does the required context work?"""

    def write_files(result: "Result") -> None:
        from edgectx.report.junit import render_junit
        from edgectx.report.markdown import render_markdown

        if junit:
            # Not the address itself, which is refused precisely when it holds a password.
            write_file(junit, render_junit(result, Path(os.fspath(options.board).rpartition("@")[2]).stem))
        if markdown:
            write_file(markdown, render_markdown(result).encode(errors="replace"))

    with exit_codes(as_json, write_files):
        from edgectx.api import measure
        from edgectx.cli.display import shown_progress
        from edgectx.results import Result
        from edgectx.samples import Status

        # Now, so that a wrong path costs no board time, and a gate that is killed leaves no earlier pass.
        write_files(Result(run_id=None, status=Status.INTERRUPTED))
        with shown_progress() as progress:
            result = measure(options, progress)
        write_files(result)
        print_result(result, as_json)
    raise typer.Exit(result.exit_code)
