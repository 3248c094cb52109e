"""Makes a command's flags from the fields of an options class, so that the two can't drift apart."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args

import typer

from edgectx.util.flag import dashed, flags_of


def switch(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


RunArgument = Annotated[
    str, typer.Argument(metavar="RUN", help="A run's id, its start, `latest`, or an exported file.")
]
JsonFlag = Annotated[bool, switch("--json", "Print one JSON document.")]
VerboseFlag = Annotated[
    bool,
    typer.Option("--verbose", "-v", help="Print every table: headroom, memory, sensors, the cases' layers."),
]


def _board_names(incomplete: str) -> list[str]:
    from edgectx.util.paths import shipped_dir

    names = ["local", *sorted(path.stem for path in shipped_dir("boards").glob("*.toml"))]
    # Where none fits, the shell goes on to offer files.
    return [name for name in names if name.startswith(incomplete)]


def _completer(metavar: str | None) -> Callable[[str], list[str]] | None:
    def choices(incomplete: str) -> list[str]:
        return [word for word in (metavar or "").split("|") if word.islower() and word.startswith(incomplete)]

    return _board_names if metavar == "BOARD" else choices if "|" in (metavar or "") else None


def _parameter(field: dataclasses.Field[Any]) -> inspect.Parameter:
    kinds = get_args(field.type) or (field.type,)
    # Text with a unit is parsed by edgectx, whose messages give examples.
    kind: Any = next(kind for kind in (str, bool, int, float, kinds[0]) if kind in kinds)
    default = inspect.Parameter.empty if field.default is dataclasses.MISSING else field.default
    if default == ():
        kind, default = list[str], []
    option = typer.Option(
        dashed(field.name),
        help=field.metadata["help"],
        metavar=field.metadata["metavar"],
        rich_help_panel=field.metadata["group"],
        show_default=False,
        autocompletion=_completer(field.metadata["metavar"]),
    )
    kind = kind | None if default is None else kind
    annotation = Annotated[kind, option]
    return inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def takes(options_class: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """For a command whose first parameter is an instance of the class."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        # A class's own flags come before those it inherits.
        fields = sorted(flags_of(options_class), key=lambda f: f.name not in options_class.__annotations__)
        _, *own = inspect.signature(command).parameters.values()

        def with_flags(**values: Any) -> None:
            command(options_class(**{field.name: values.pop(field.name) for field in fields}), **values)

        parameters = [*map(_parameter, fields), *(p.replace(kind=p.KEYWORD_ONLY) for p in own)]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        with_flags.__doc__ = command.__doc__
        return with_flags

    return decorate
