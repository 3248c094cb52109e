import dataclasses
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_document
from edgectx.options import BoardOptions
from edgectx.util.errors import BoardError


@takes(BoardOptions)
def doctor(
    options: BoardOptions,
    model: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Check that this model has room there.")
    ] = None,
    bundle: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write what the board exposes here, for a bug report.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.cli.display import shown_progress
        from edgectx.util.cells import printable
        from edgectx.util.paths import user_path
        from edgectx.workflows.setup.commands import examine_board

        with shown_progress() as progress:
            findings = examine_board(options, model, progress, None if bundle is None else user_path(bundle))
        ready = all(finding.level != "problem" for finding in findings)
        if as_json:
            print_document(
                {"ready": ready, "findings": [dataclasses.asdict(finding) for finding in findings]}
            )
        else:
            for finding in findings:
                remedy = f"\n{'':23}{finding.remedy}" if finding.remedy else ""
                print(printable(f"{finding.level:9}{finding.check:14}{finding.detail}{remedy}"))
            print("\nThe board is ready." if ready else "\nThe board is not ready.")
    raise typer.Exit(0 if ready else BoardError.exit_code)
