import shutil
from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag
from edgectx.cli.output import exit_codes, print_document
from edgectx.util.errors import InputError

app = typer.Typer(no_args_is_help=True)


def _copied_beside(projector: Path, model: Path) -> Path:
    if (copy := model.with_name(projector.name)) == model:
        raise InputError(f"{model.name} is the name of the model's projector.", "Choose another --out.")
    try:
        return Path(shutil.copyfile(projector, copy))
    except shutil.SameFileError:
        return copy
    except OSError as error:
        raise InputError(
            f"cannot write {copy}: {error.strerror or error}.", "Choose another --out."
        ) from error


@app.command()
def prepare(
    source: Annotated[
        str | None, typer.Argument(metavar="MODEL", help="A checkpoint folder, or hf:ORG/REPO.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="MODEL", help="The same, as `run` takes it.")] = None,
    quant: Annotated[
        str | None, typer.Option(metavar="TYPE", help="Q4_0 (default), Q4_K_M, Q8_0, F16, ...")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Copy the GGUF here, and any projector beside it.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Convert a Llama or SmolVLM checkpoint to a quantized GGUF, and print its path."""
    with exit_codes(as_json):
        from edgectx.api import prepare_model
        from edgectx.cli.display import shown_progress
        from edgectx.model.source import checkpoint_projector

        if bool(source) == bool(model):
            raise InputError("name one model.", "For example: edgectx model prepare hf:ORG/REPO --quant Q4_0")
        with shown_progress() as progress:
            path = prepare_model(spec := source or model or "", quant, out, progress)
            if projector := checkpoint_projector(spec, progress):
                projector = _copied_beside(projector, path) if out else projector
                # Standard output stays one path, for scripts that capture it.
                progress.note(f"Its vision projector is {projector}")
        if as_json:
            print_document({"path": str(path), "projector": str(projector) if projector else None})
        else:
            print(path)
