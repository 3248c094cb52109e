import typer

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_document
from edgectx.options import TuneOptions


@takes(TuneOptions)
def tune(options: TuneOptions, as_json: JsonFlag = False) -> None:
    with exit_codes(as_json):
        from edgectx.cli.display import shown_progress
        from edgectx.workflows.tune import session, text

        with shown_progress() as progress:
            tuning = session.tune(options, progress)
        if as_json:
            print_document(text.tuning_json(tuning))
        else:
            print(text.render_tuning(tuning))
    raise typer.Exit(tuning.exit_code)
