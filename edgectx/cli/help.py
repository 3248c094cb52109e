"""What `--help` leads with: examples, and the flags that most people need."""

from typing import Any

from typer.core import TyperArgument

_BOARD = "--board ssh://pi@pi5.lab --model model.gguf"
# By command, pairs of a comment and a command line. "" is edgectx itself.
EXAMPLES: dict[str, list[tuple[str, str]]] = {
    "run": [
        (
            "The largest context that works on a board, within your limits",
            f"run {_BOARD} \\\n    --max-ttft 30s --max-memory 3GiB --html report.html",
        ),
        (
            "The same for your own questions and manuals",
            f"run {_BOARD} \\\n    --cases cases.yaml --docs manuals/",
        ),
    ],
    "gate": [
        (
            "Pass or fail a release, and keep the run as the next baseline",
            f"gate {_BOARD} \\\n    --require 4k --max-ttft 30s --junit gate.xml --export 1.4.json",
        ),
        (
            "Also fail on a regression from the last release",
            f"gate {_BOARD} \\\n    --require 4k --max-ttft 30s --baseline 1.4.json",
        ),
    ],
    "bench": [("Every board and model of a suite", "bench suite.toml --html nightly.html")],
    "tune": [
        (
            "Settings with which 8k fits",
            f"tune {_BOARD} \\\n    --require 8k --max-ttft 60s --max-memory 2GiB",
        )
    ],
    "plan": [("What would fit, with no board", "plan --model model.gguf --max-memory 2GiB")],
    "report": [("The last run as a page", "report latest --out report.html")],
    "rescore": [("The last run under another limit", "rescore latest --max-ttft 20s")],
}
EXAMPLES[""] = [EXAMPLES[name][0] for name in ("run", "gate", "bench")]

MOST_USED = {
    "run": "model board lengths max_ttft max_memory cases docs threads html as_json",
    "gate": "model board require max_ttft max_memory baseline export cases docs junit",
    "tune": "model board require max_ttft max_memory other_model cache_types thread_counts",
}
_MOST_USED, _OUTPUT = "Most used", "Output"
# None stands for every panel that is not named here.
_PANELS = (
    *(_MOST_USED, "What to vary", "What to measure", "Limits", "Gate", "Board", "Quality"),
    *(None, "Engine settings", "The run", _OUTPUT),
)


def examples(name: str) -> str:
    """As Markdown, or nothing."""
    lines = "\n\n".join(f"# {what}\nedgectx {line}" for what, line in EXAMPLES.get(name, ()))
    return lines and f"Examples:\n\n```\n{lines}\n```"


def _lead_with_the_most_used(command: Any, context: Any) -> None:
    """typer prints the panels in the order of their first flags, after the flags that have no panel."""
    names = MOST_USED[command.name].split()
    for parameter in command.get_params(context):
        panel = parameter.rich_help_panel or _OUTPUT
        parameter.rich_help_panel = _MOST_USED if parameter.name in names else panel

    def place(parameter: Any) -> tuple[int, int]:
        panel = parameter.rich_help_panel
        rank = _PANELS.index(panel if panel in _PANELS else None)
        return rank, names.index(parameter.name) if panel == _MOST_USED else 0

    command.params.sort(key=place)


def arrange_help(command: Any, context: Any, arguments: list[str]) -> None:
    """For a group, and the commands in it that are named."""
    # typer has no setting against the <bool> beside a switch, or the <list[Path]> beside an argument.
    for parameter in command.get_params(context):
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
    if command.name in MOST_USED and "--help" in arguments:
        _lead_with_the_most_used(command, context)
    for name, inner in getattr(command, "commands", {}).items():
        if name in arguments:
            arrange_help(inner, context, arguments)
