import typer

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_result
from edgectx.options import Options


@takes(Options)
def run(options: Options, as_json: JsonFlag = False) -> None:
    with exit_codes(as_json):
        from edgectx.api import measure
        from edgectx.cli.display import shown_progress

        with shown_progress() as progress:
            result = measure(options, progress)
        print_result(result, as_json)
    raise typer.Exit(result.exit_code)
