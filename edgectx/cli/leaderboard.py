from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag
from edgectx.cli.output import exit_codes, print_document
from edgectx.util.errors import InputError


def leaderboard(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="RUN", help="Runs, or the JSON of `score`. Default: every stored run."),
    ] = None,
    length: Annotated[
        str | None, typer.Option(metavar="N", help="Default: the longest that most of the runs have.")
    ] = None,
    ratings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own ratings, to set against the judge's.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page, with the quadrant plot.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.util.textfile import write_file
        from edgectx.util.units import parse_length
        from edgectx.workflows.leaderboard.entries import load_entries
        from edgectx.workflows.leaderboard.ranking import leaderboard as rank
        from edgectx.workflows.leaderboard.text import render_leaderboard

        if out and out.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--out: {out.name} does not end in .html.", "Name a page; --json has the data.")
        try:
            tokens = parse_length(length) if length else None
        except ValueError as error:
            raise InputError(f"--length: {error}.", "Correct it and run again.") from None
        board = rank(load_entries(sources or ()), tokens, ratings)
        if out:
            from edgectx.workflows.leaderboard.page import render_leaderboard_page

            write_file(out, render_leaderboard_page(board).encode(errors="replace"))
        if as_json:
            print_document(board)
        else:
            print(render_leaderboard(board))
