"""The command line: a module a command, each of which parses, calls one function and prints.

Commands import the rest of edgectx only when they run, so that `--help` answers at once.
"""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperGroup

from edgectx.cli import (
    ask,
    bench,
    cases,
    clean,
    compare,
    doctor,
    export,
    gate,
    history,
    init,
    leaderboard,
    model,
    plan,
    prompts,
    provision,
    report,
    rescore,
    run,
    runs,
    score,
    show,
    tune,
)
from edgectx.cli.reports import ReportFiles, void_named_reports
from edgectx.util.version import __version__

_COMMANDS: dict[str, Callable[..., None]] = {
    "run": run.run,
    "gate": gate.gate,
    "plan": plan.plan,
    "bench": bench.bench,
    "ask": ask.ask,
    "report": report.report,
    "history": history.history,
    "rescore": rescore.rescore,
    "show": show.show,
    "runs": runs.runs,
    "compare": compare.compare,
    "leaderboard": leaderboard.leaderboard,
    "export": export.export,
    "import": export.import_,
    "tune": tune.tune,
    "prompts": prompts.prompts,
    "score": score.score,
    "init": init.init,
    "doctor": doctor.doctor,
    "provision": provision.provision,
    "clean": clean.clean,
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"edgectx {__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")


def _edgectx(version: Annotated[bool, _VERSION] = False) -> None:
    """Find the largest context that really works on a board, and the limit that binds."""


def _hide_python_types(command: Any, context: Any, arguments: Sequence[str]) -> None:
    """typer has no setting against the <bool> beside a switch, or the <list[Path]> beside an argument."""
    for parameter in command.get_params(context):
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
    for name, inner in getattr(command, "commands", {}).items():
        if name in arguments:
            _hide_python_types(inner, context, arguments)


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _hide_python_types(self, ctx, args)
        return super().parse_args(ctx, args)


def make_app(arguments: Sequence[str]) -> typer.Typer:
    """Only a command that is named gets its flags: typer takes a millisecond or two over each of them."""
    app = typer.Typer(
        cls=_Commands,
        callback=_edgectx,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    completing = "_EDGECTX_COMPLETE" in os.environ
    for name, command in _COMMANDS.items():
        app.command(name, help=command.__doc__)(command if completing or name in arguments else lambda: None)
    app.add_typer(
        cases.app if completing or "cases" in arguments else typer.Typer(help=cases.HELP), name="cases"
    )
    app.add_typer(model.app, name="model")
    return app


def main() -> None:
    arguments = sys.argv[1:]
    try:
        make_app(arguments)(prog_name="edgectx")
    except SystemExit as ending:
        if ending.code and not ReportFiles.begun:
            void_named_reports(arguments)
        raise
