import dataclasses
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag
from edgectx.cli.output import exit_codes, print_document


def runs(
    limit: Annotated[int, typer.Option(min=0, max=10**9, metavar="N", help="How many; 0 is all.")] = 50,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.report.runs import render_runs
        from edgectx.store.records import list_runs

        summaries = list_runs(limit)
        if as_json:
            print_document({"runs": [dataclasses.asdict(run) for run in summaries]})
        else:
            print(render_runs(summaries))
