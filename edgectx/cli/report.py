from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.output import exit_codes


def report(
    run: Annotated[
        str, typer.Argument(metavar="RUN", help="A run's or a bench's id, `latest`, or an exported file.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .html, .csv, .md or .xml (JUnit).")],
) -> None:
    with exit_codes():
        from edgectx.workflows.reports import write_report

        write_report(run, out)
