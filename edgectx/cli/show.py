import dataclasses
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag, switch
from edgectx.cli.output import exit_codes, print_document, print_result


def show(
    run: Annotated[
        str, typer.Argument(metavar="RUN", help="A run's id, its start, `latest`, or an exported file.")
    ],
    as_json: JsonFlag = False,
    samples: Annotated[bool, switch("--samples", "Print the JSON with every raw sample.")] = False,
) -> None:
    """Print a stored run."""
    with exit_codes(as_json or samples):
        from edgectx.api import load_result, load_samples

        result = load_result(run)
        if samples:
            raw = load_samples(run)
            print_document(result.to_json() | {"samples": [dataclasses.asdict(sample) for sample in raw]})
        else:
            print_result(result, as_json)
