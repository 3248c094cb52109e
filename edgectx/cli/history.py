import dataclasses
import sys
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag
from edgectx.cli.output import exit_codes, print_document


def history(
    board: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this board: a name, a pattern or an address.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only models with this in their name.")
    ] = None,
    limit: Annotated[
        int, typer.Option(min=0, max=10**9, metavar="N", help="Runs to list of each series; 0 is all.")
    ] = 10,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.report.history import render_history
        from edgectx.store.history import load_history
        from edgectx.util.cells import printable

        def tell_of_damage(run_id: str) -> None:
            print(printable(f"Run {run_id} is damaged in the store, and is left out."), file=sys.stderr)

        found = load_history(board, model, limit, tell_of_damage)
        if as_json:
            print_document({"series": [dataclasses.asdict(series) for series in found]})
        else:
            print(render_history(found))
