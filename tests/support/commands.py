"""Every command and its parameters, as typer knows them, so that one added later is found too."""

from functools import cache

import typer.main

from edgectx import cli


@cache
def root():
    """A command gets its flags only once it is named, and the bare app has all the names."""
    names = list(typer.main.get_command(cli.make_app([])).commands)
    return typer.main.get_command(cli.make_app(names))


def commands(group=None, words=()):
    """By the words that name each."""
    found = {}
    for name, command in (group or root()).commands.items():
        nested = hasattr(command, "commands")
        found |= commands(command, (*words, name)) if nested else {(*words, name): command}
    return found


def invoke(*arguments):
    """In this process. Returns the exit code."""
    try:
        root().main(list(map(str, arguments)), prog_name="edgectx")
    except SystemExit as ending:
        return ending.code or 0
    raise AssertionError("a command ends by SystemExit")
