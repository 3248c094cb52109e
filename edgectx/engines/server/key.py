"""Keeps a server's API key out of every command line, where any user of the machine could read it."""

import itertools
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

from edgectx.board.shell import Script
from edgectx.util.errors import InputError

_SEPARATORS = ";&|()\n"
# What these are given stays inside the shell.
_BUILT_INS = ("export", "echo", "printf", "test", "[")
_BEFORE_THE_PROGRAM = re.compile(r"\w+=.*|[{!]|if|then|else|elif|while|until|do", re.DOTALL)


@dataclass(frozen=True)
class ApiKey:
    variable: str
    value: str = field(repr=False)

    def exported_to(self, command: str) -> Script:
        """The command, with the key in its environment. The key crosses the link as standard input."""
        read = f'IFS= read -r EDGECTX_API_KEY && export EDGECTX_API_KEY {self.variable}="$EDGECTX_API_KEY"'
        return Script(f"{read} && {command}", secret=self.value)


def _simple_commands(command: str) -> Iterator[list[str]]:
    """Each from its program's name on."""
    lexer = shlex.shlex(command.replace("\\\n", ""), posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    try:
        words = list(lexer)
    except ValueError:
        words = command.split()
    for is_separator, group in itertools.groupby(
        words, lambda word: not word.strip(_SEPARATORS) and word != ""
    ):
        if not is_separator:
            yield list(itertools.dropwhile(_BEFORE_THE_PROGRAM.fullmatch, group))


def require_out_of_arguments(variable: str, setting: str, command: str | None) -> None:
    """Refuses a profile's command that hands the key to a program as an argument."""
    shown = re.compile(rf"\$\{{?({variable}|EDGECTX_API_KEY)\b|^--api-key(=|$)")
    for words in _simple_commands(command or ""):
        if words and words[0] not in _BUILT_INS and any(map(shown.search, words)):
            raise InputError(
                f"{setting} gives the API key as an argument, which would show in the board's process list.",
                f'Give it in the environment, as in LLAMA_API_KEY="${variable}" llama-server ..., or in a '
                f'pipe, as in echo "Authorization: Bearer ${variable}" | curl -H @- ...',
            )
