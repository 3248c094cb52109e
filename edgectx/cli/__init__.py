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
from typer.core import TyperGroup

from edgectx.cli.help import arrange_help, examples
from edgectx.cli.reports import ReportFiles, void_named_reports
from edgectx.util.version import __version__

# By job. Each is the function of that name in the module of that name, whose docstring follows this summary.
_JOBS = {
    "Measure": {
        "run": "Measure a model on a board, and say which context works and what stops it there.",
        "gate": "Pass or fail a board on one question: does the required context work?",
        "bench": "Measure every board, model and setting of a suite, the boards side by side.",
    },
    "Get more context": {
        "plan": "Forecast KV and total memory from a GGUF's header, before you measure.",
        "tune": "Find the engine settings that give the context you need.",
    },
    "Set up a board or a model": {
        "init": "Write a board's profile, by asking the board about itself.",
        "provision": "Install the engine on a board, in a virtual environment in its work folder.",
        "doctor": "Find in seconds what would make a run on this board fail.",
        "clean": "Stop edgectx's jobs on a board, and remove its files there. Nothing else is touched.",
        "reference": "Run a model on this machine, and keep what it gives as a file for --reference.",
        "model": "Get models ready.",
    },
    "Your own questions": {
        "ask": "Follow one question: its candidates, what was packed and cut, the answer, and each check.",
        "cases": "Keep your own questions: add, edit, list, check, import, export.",
    },
    "Look at results": {
        "runs": "List the stored runs, newest first.",
        "show": "Print a stored run, or a bench.",
        "report": "Write a run or a bench as one HTML page that opens offline; or as CSV, Markdown or JUnit.",
        "compare": "Show how runs differ from the first, and which of them no other beats.",
        "history": "Show how each board and model has fared, and the firmware at which a step happened.",
        "leaderboard": "Rank runs on SuperCLUE-RAG: total, document contribution and each ability.",
        "rescore": "Judge a stored run under other limits, with no board. The old run stays as it is.",
    },
    "Exchange files": {
        "export": "Write a whole run, with its raw samples, to one file.",
        "import": "Add an exported run to this host's store, and print its id.",
        "prompts": "Write long-context prompts that fill each length, for another harness to run.",
        "score": "Score predictions on RULER, LongBench, L-Eval or edgectx's prompts, or answers to cases.",
    },
}
# These have commands of their own, in their module's `app`.
_GROUPS = ("cases", "model")
_ABOUT = f"""Find the largest context that really works on a board, and the limit that binds.

{examples("")}

Most people need only these flags: `--model`, `--board`, `--lengths`, `--max-ttft`, `--max-memory`,
`--require`, `--baseline`, `--cases`, `--docs` and `--html`. `edgectx run --help` and `edgectx gate --help`
explain them first."""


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
    pass


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        arrange_help(self, ctx, args)
        return super().parse_args(ctx, args)


def make_app(arguments: Sequence[str]) -> typer.Typer:
    """Only a command that is named is imported and given its flags, which would all take a while."""
    app = typer.Typer(
        cls=_Commands,
        callback=_edgectx,
        help=_ABOUT,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    completing = "_EDGECTX_COMPLETE" in os.environ
    for job, commands in _JOBS.items():
        for name, summary in commands.items():
            named = completing or name in arguments
            if name in _GROUPS:
                group = importlib.import_module(f"edgectx.cli.{name}").app if named else typer.Typer()
                app.add_typer(group, name=name, help=summary, rich_help_panel=job)
            else:
                command = _load(name) if named else lambda: None
                text = "\n\n".join(filter(None, (summary, inspect.getdoc(command), examples(name))))
                app.command(name, help=text, rich_help_panel=job)(command)
    return app


def main() -> None:
    arguments = sys.argv[1:]
    try:
        make_app(arguments)(prog_name="edgectx")
    except SystemExit as ending:
        if ending.code and not ReportFiles.begun:
            void_named_reports(arguments)
        raise
