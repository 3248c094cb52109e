from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import takes
from edgectx.cli.output import exit_codes
from edgectx.options import Options


@takes(Options)
def reference(
    options: Options, out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.")]
) -> None:
    """Give the flags of the run that is to use it. No board is touched."""
    with exit_codes(False):
        from edgectx.cli.display import shown_progress
        from edgectx.util.paths import user_path
        from edgectx.workflows.reference import make_reference

        with shown_progress() as progress:
            written = make_reference(options, user_path(out), progress)
        print(written)
