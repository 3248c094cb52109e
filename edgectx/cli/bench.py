import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import Told, exit_codes, print_bench
from edgectx.cli.reports import HtmlFlag, JunitFlag, MarkdownFlag, ReportFiles
from edgectx.options import BenchOptions

if TYPE_CHECKING:
    from edgectx.core.results import Result
    from edgectx.store.bench import BenchResult


@takes(BenchOptions)
def bench(
    options: BenchOptions,
    suite: Annotated[
        Path, typer.Argument(metavar="SUITE", help="A TOML file of boards, models and settings.")
    ],
    junit: JunitFlag = None,
    markdown: MarkdownFlag = None,
    html: HtmlFlag = None,
    as_json: JsonFlag = False,
) -> None:
    files = ReportFiles(junit, markdown, html)

    def write_no_verdict(result: "Result") -> None:
        from edgectx.workflows.reports import render_no_verdict

        files.write(lambda kind: render_no_verdict(kind, result.error or f"the bench was {result.status}"))

    def write_files(result: "BenchResult") -> None:
        files.write(lambda kind: render_bench(kind, result))

    with exit_codes(as_json, write_no_verdict):
        from edgectx.workflows.reports import render_bench, render_no_verdict

        files.write(lambda kind: render_no_verdict(kind, "the bench was interrupted"))

        from edgectx.api import run_bench
        from edgectx.cli.display import shown_progress
        from edgectx.workflows.bench.session import BenchCancelled

        try:
            with shown_progress() as progress:
                result = run_bench(suite, options, progress)
        except BenchCancelled as cancelled:
            write_files(cancelled.bench)
            print_bench(cancelled.bench, as_json)
            print(f"Stopped. To go on, add --bench-id {cancelled.bench.bench_id}", file=sys.stderr)
            raise Told from None
        write_files(result)
        print_bench(result, as_json)
    raise typer.Exit(result.exit_code)
