from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag
from edgectx.cli.output import exit_codes, print_document


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A run's id, or an exported file.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.report import comparison
        from edgectx.store.records import load_result

        found = comparison.compare(load_result(a), load_result(b))
        if as_json:
            print_document(found)
        else:
            print(comparison.render_comparison(found))
