from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag
from edgectx.cli.output import exit_codes, print_document
from edgectx.util.errors import InputError

app = typer.Typer(no_args_is_help=True)


@app.command()
def prepare(
    source: Annotated[
        str | None, typer.Argument(metavar="MODEL", help="A checkpoint folder, or hf:ORG/REPO.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="MODEL", help="The same, as `run` takes it.")] = None,
    quant: Annotated[
        str | None, typer.Option(metavar="TYPE", help="Q4_0 (default), Q4_K_M, Q8_0, F16, ...")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Copy the GGUF here.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Convert a Llama checkpoint to a quantized GGUF, and print its path."""
    with exit_codes(as_json):
        from edgectx.api import prepare_model
        from edgectx.cli.display import shown_progress

        if bool(source) == bool(model):
            raise InputError("name one model.", "For example: edgectx model prepare hf:ORG/REPO --quant Q4_0")
        with shown_progress() as progress:
            path = prepare_model(source or model or "", quant, out, progress)
        if as_json:
            print_document({"path": str(path)})
        else:
            print(path)
