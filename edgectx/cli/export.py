from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import RunArgument
from edgectx.cli.output import exit_codes


def export(
    run: RunArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The JSON file to write.")],
) -> None:
    with exit_codes():
        from edgectx.store.records import export_run

        export_run(run, out)


def import_(file: Annotated[Path, typer.Argument(metavar="FILE", help="An exported run.")]) -> None:
    with exit_codes():
        from edgectx.store.records import import_record
        from edgectx.util.cells import printable

        print(printable(str(import_record(file).run_id)))
