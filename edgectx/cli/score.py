from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_document
from edgectx.errors import EdgectxError
from edgectx.exchange.options import ScoreOptions


@takes(ScoreOptions)
def score(
    options: ScoreOptions,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Predictions, or folders of them.")],
    as_json: JsonFlag = False,
) -> None:
    """Score another harness's predictions on RULER, LongBench, L-Eval or edgectx's own prompts."""
    with exit_codes(as_json):
        from edgectx.exchange.scorecard import render_scores
        from edgectx.exchange.scores import score_files

        scores = score_files(files, options)
        if as_json:
            print_document(scores)
        else:
            print(render_scores(scores))
    if not scores["scored"]:
        raise typer.Exit(EdgectxError.exit_code)
