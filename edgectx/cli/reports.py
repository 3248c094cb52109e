"""The files that a pipeline reads. They must never be left holding an earlier pass."""

import contextlib
import os
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from edgectx.util.errors import EdgectxError
from edgectx.util.textfile import write_file

JunitFlag = Annotated[Path | None, typer.Option("--junit", metavar="FILE", help="Write JUnit XML here.")]
MarkdownFlag = Annotated[
    Path | None, typer.Option("--markdown", metavar="FILE", help="Write a Markdown summary here.")
]
HtmlFlag = Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Write the HTML report here.")]
_FLAGS = ("--junit", "--markdown", "--html")


def _void(path: Path) -> None:
    """Neither way needs free space. One needs the right to write the file, the other its folder."""
    if os.path.isfile(path):
        with contextlib.suppress(OSError):
            os.truncate(path, 0)
        with contextlib.suppress(OSError):
            path.unlink()


class ReportFiles:
    # Whether a command has got as far as taking charge of its files.
    begun = False

    def __init__(self, junit: Path | None, markdown: Path | None, html: Path | None) -> None:
        self._paths = {"junit": junit, "markdown": markdown, "html": html}

    def write(self, render: Callable[[str], bytes]) -> None:
        """`render` takes a format's name. One file that can't be written doesn't spare the others."""
        ReportFiles.begun, faults = True, []
        for kind, path in self._paths.items():
            try:
                if path:
                    write_file(path, render(kind))
            except EdgectxError as fault:
                faults.append(fault)
                assert path
                _void(path)
        if faults:
            raise faults[0]


def void_named_reports(arguments: Sequence[str]) -> None:
    """For a command line that could not be parsed."""
    words = [
        part for word in arguments for part in (word.split("=", 1) if word.startswith(_FLAGS) else [word])
    ]
    named = dict(pairwise(words))
    paths = [Path(named[flag]) if not named.get(flag, "-").startswith("-") else None for flag in _FLAGS]
    if not any(paths):
        return
    from edgectx.workflows.reports import render_no_verdict

    with contextlib.suppress(EdgectxError):
        ReportFiles(*paths).write(lambda kind: render_no_verdict(kind, "the command line is wrong"))
