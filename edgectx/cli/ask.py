from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_document, print_error
from edgectx.workflows.ask.options import AskOptions


@takes(AskOptions)
def ask(
    options: AskOptions,
    text: Annotated[str | None, typer.Argument(metavar="QUESTION", help="Or --cases FILE --case ID.")] = None,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.cli.display import shown_progress
        from edgectx.workflows.ask.inquiry import ask as inquire
        from edgectx.workflows.ask.text import ask_text

        with shown_progress() as progress:
            inquiry = inquire(options, text, progress)
        document = inquiry.to_json()
        if as_json:
            print_document(document)
        else:
            print(ask_text(inquiry))
        if document["error"]:
            print_error(document["error"])
    raise typer.Exit(inquiry.exit_code)
