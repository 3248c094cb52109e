import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag, switch, takes
from edgectx.cli.output import exit_codes, print_document
from edgectx.options import BoardOptions


@takes(BoardOptions)
def provision(
    options: BoardOptions,
    wheels: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Install the engine's wheel from here.")
    ] = None,
    rebuild: Annotated[bool, switch("--rebuild", "Build on the board, though the host has a wheel.")] = False,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.cli.display import shown_progress
        from edgectx.workflows.setup.commands import provision_board

        with shown_progress() as progress:
            done = provision_board(options, wheels, rebuild, progress)
        if as_json:
            print_document(dataclasses.asdict(done))
        else:
            print(f"The board is ready. The engine is in {done.environment}.")
            print(f"Its wheels are kept in {done.wheels}, for reflashes and boards of the same kind.")
