from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag, RunArgument, VerboseFlag, takes
from edgectx.cli.output import exit_codes, print_result
from edgectx.options import LimitOptions


@takes(LimitOptions)
def rescore(
    options: LimitOptions,
    run: RunArgument,
    run_id: Annotated[str | None, typer.Option(metavar="ID", help="Name the new run.")] = None,
    as_json: JsonFlag = False,
    verbose: VerboseFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.workflows import rescore as rescoring

        result = rescoring.rescore(run, options, run_id)
        print_result(result, as_json, verbose)
    raise typer.Exit(result.exit_code)
