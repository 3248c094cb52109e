"""The command line: a module a command, each of which parses, calls one function and prints.

Commands import the rest of edgectx only when they run, so that `--help` answers at once.
"""

from typing import Annotated

import typer

from edgectx.cli import clean, compare, doctor, export, gate, model, provision, run, runs, show
from edgectx.version import __version__

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown")
app.command("run")(run.run)
app.command("gate")(gate.gate)
app.command("show")(show.show)
app.command("runs")(runs.runs)
app.command("compare")(compare.compare)
app.command("export")(export.export)
app.command("import")(export.import_)
app.command("doctor")(doctor.doctor)
app.command("provision")(provision.provision)
app.command("clean")(clean.clean)
app.add_typer(model.app, name="model")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"edgectx {__version__}")
        raise typer.Exit


@app.callback()
def _edgectx(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the largest context that really works on a board, and the limit that binds."""


def main() -> None:
    app(prog_name="edgectx")
