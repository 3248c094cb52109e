import dataclasses
from typing import Annotated

from edgectx.cli.flags import JsonFlag, switch, takes
from edgectx.cli.output import exit_codes, print_document
from edgectx.options import BoardOptions


@takes(BoardOptions)
def clean(
    options: BoardOptions,
    keep_models: Annotated[bool, switch("--keep-models", "Leave the models that were sent.")] = False,
    engine: Annotated[bool, switch("--engine", "Remove what `provision` installed, too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.cli.display import shown_progress
        from edgectx.util.cells import printable
        from edgectx.workflows.setup.commands import clean_board

        with shown_progress() as progress:
            done = clean_board(options, keep_models, engine, progress)
        if as_json:
            print_document(dataclasses.asdict(done))
            return
        counts = ", ".join(f"{folder} ({count})" for folder, count in done.removed.items())
        lines = [f"Stopped {owner}." for owner in done.stopped]
        print(printable("\n".join([*lines, f"Removed from {done.workdir}: {counts or 'nothing'}."])))
