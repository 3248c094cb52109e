"""Checks the flags that take text, which people also give a file's name."""

import os
import re
import shlex
from dataclasses import Field, fields
from typing import Any

from edgectx.util.errors import InputError

# Of a flag, or of one text in a case. A tokenizer takes about a hundred times the text's size in memory.
MAX_TEXT_CHARACTERS = 2**20
# The right answer to a question may well be a file's name. The model is never sent one alone.
_SENT_TO_THE_MODEL = ("--system", "--question", "--needle", "QUESTION")
# Empty, these mean that there is none.
_MAY_BE_EMPTY = ("system", "question")
_LIKE_A_FILE = re.compile(
    r"[\w@~./\\:-]{1,1000}\.(?:txt|text|md|rst|jsonl?|ya?ml|toml|j2|jinja2?|prompt|pdf|docx|html?)",
    re.ASCII | re.IGNORECASE,
)


def looks_like_a_file(text: str) -> bool:
    return bool(_LIKE_A_FILE.fullmatch(text))


def check_text(flag: str, text: str, folder: str = "") -> None:
    """Raises InputError if the text is too long, or is a file's name, which would be tested in its place."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{flag} is longer than {MAX_TEXT_CHARACTERS:,} characters.", "Give a part of it.")
    path = os.path.join(folder, os.path.expanduser(text.removeprefix("@")))
    # A shell's <(...) is a pipe, so this asks for more than a regular file.
    is_a_file = os.path.exists(path) and not os.path.isdir(path)
    if is_a_file or (flag in _SENT_TO_THE_MODEL and looks_like_a_file(text)):
        pasted = f'the text in that file: "$(cat {shlex.quote(path)})" in a shell; in a suite, paste it in'
        raise InputError(
            f"{flag} takes the text itself, and {text!r} is the name of a file.",
            f"Give {'it as --system-file, or ' * (flag == '--system')}{pasted}. "
            "If you do mean these words, put a space after them.",
        )


def check_text_field(field: Field[Any], given: Any, folder: str = "") -> None:
    """Checks one option, if it is a TEXT flag. A file is looked for in `folder`."""
    # A firmware's image file is often named after the version that is expected.
    if field.metadata.get("metavar") == "TEXT" and field.name != "expect_firmware":
        for text in [given] if isinstance(given, str) else given or ():
            check_text("--" + field.name.replace("_", "-"), text, folder)


def check_text_flags(options: Any) -> None:
    """Checks every TEXT flag of an options class."""
    for field in fields(options):
        check_text_field(field, getattr(options, field.name))


def refuse_empty_flags(options: Any) -> None:
    """An unset variable in a pipeline gives an empty value, which must not switch a check off."""
    for field in fields(options):
        given = getattr(options, field.name)
        values = given if isinstance(given, list | tuple) else [given]
        if field.name not in _MAY_BE_EMPTY and any(isinstance(v, str) and not v.strip() for v in values):
            flag = "--" + field.name.replace("_", "-")
            raise InputError(f"{flag} is empty.", "Check that the variable it comes from is set.")
