"""The command line: a module a command, each of which parses, calls one function and prints.

Commands import the rest of edgectx only when they run, so that `--help` answers at once.
"""

import importlib
import inspect
import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperGroup

from edgectx.cli.reports import ReportFiles, void_named_reports
from edgectx.util.version import __version__

# Each is the function of that name in the module of that name. Its docstring goes on from this summary.
_COMMANDS = {
    "run": "Measure a model on a board, and say which context works and what stops it there.",
    "gate": "Pass or fail a board on one question: does the required context work?",
    "plan": "Forecast KV and total memory from a GGUF's header, with no board.",
    "bench": "Measure every board, model and setting of a suite, the boards side by side.",
    "ask": "Follow one question: its candidates, what was packed and cut, the answer, and each check.",
    "report": "Write a run or a bench as one HTML page that opens offline; or as CSV, Markdown or JUnit.",
    "history": "Show how each board and model has fared, and the firmware at which a step happened.",
    "rescore": "Judge a stored run under other limits, with no board. The old run stays as it is.",
    "show": "Print a stored run, or a bench.",
    "runs": "List the stored runs, newest first.",
    "compare": "Show how runs differ from the first, and which of them no other beats.",
    "leaderboard": "Rank runs on SuperCLUE-RAG: total, document contribution and each ability.",
    "export": "Write a whole run, with its raw samples, to one file.",
    "import": "Add an exported run to this host's store, and print its id.",
    "tune": "Find engine settings with which the required context passes the gate.",
    "reference": "Run a model on this machine, and keep what it gives as a file for --reference.",
    "prompts": "Write long-context prompts that fill each length, for another harness to run.",
    "score": "Score predictions on RULER, LongBench, L-Eval or edgectx's prompts, or answers to your cases.",
    "init": "Write a board's profile, by asking the board about itself.",
    "doctor": "Find in seconds what would make a run on this board fail.",
    "provision": "Install the engine on a board, in a virtual environment in its work folder.",
    "clean": "Stop edgectx's jobs on a board, and remove its files there. Nothing else is touched.",
}
_GROUPS = {
    "cases": "Keep your own questions: add, edit, list, check, import, export.",
    "model": "Get models ready.",
}


def _load(name: str) -> Callable[..., None]:
    module, function = ("export", "import_") if name == "import" else (name, name)
    command: Callable[..., None] = getattr(importlib.import_module(f"edgectx.cli.{module}"), function)
    return command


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
    """Only a command that is named is imported and given its flags, which would all take a while."""
    app = typer.Typer(
        cls=_Commands,
        callback=_edgectx,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    completing = "_EDGECTX_COMPLETE" in os.environ
    for name, summary in _COMMANDS.items():
        command = _load(name) if completing or name in arguments else lambda: None
        app.command(name, help=f"{summary}\n\n{inspect.getdoc(command) or ''}".strip())(command)
    for name, summary in _GROUPS.items():
        named = completing or name in arguments
        group = importlib.import_module(f"edgectx.cli.{name}").app if named else typer.Typer()
        app.add_typer(group, name=name, help=summary)
    return app


def main() -> None:
    arguments = sys.argv[1:]
    try:
        make_app(arguments)(prog_name="edgectx")
    except SystemExit as ending:
        if ending.code and not ReportFiles.begun:
            void_named_reports(arguments)
        raise
