import shlex
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag, switch, takes
from edgectx.cli.output import exit_codes, print_document
from edgectx.options import BoardOptions


@takes(BoardOptions)
def init(
    options: BoardOptions,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the profile goes.")] = Path("board.toml"),
    force: Annotated[bool, switch("--force", "Replace that file if it exists.")] = False,
    threads: Annotated[
        int | None,
        typer.Option(metavar="N", help="As the firmware runs the engine. Default: the fast cores."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.cli.display import shown_progress
        from edgectx.run.request import make_board_request
        from edgectx.util.cells import printable
        from edgectx.util.paths import user_path
        from edgectx.workflows.setup.init import write_profile

        request, path = make_board_request(options), user_path(out)
        with shown_progress() as progress, closing(request.board_with_a_shell(progress)) as board:
            text = write_profile(board, path, force, threads)
        if as_json:
            print_document({"path": str(path), "profile": text})
        else:
            print(printable(text), flush=True)
            print(
                f"Written to {path}. Next: edgectx doctor --board {shlex.quote(str(path))}", file=sys.stderr
            )
