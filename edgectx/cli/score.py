from pathlib import Path
from typing import Annotated

import typer

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_document, print_error
from edgectx.util.errors import EdgectxError
from edgectx.workflows.offline.options import ScoreOptions


def _grade(options: ScoreOptions, files: list[Path], as_json: bool) -> None:
    with exit_codes(as_json):
        from edgectx.cli.display import shown_progress
        from edgectx.workflows.offline.gradecard import render_grades
        from edgectx.workflows.offline.grades import grade_files

        with shown_progress() as progress:
            grades = grade_files(files, options, progress)
        if as_json:
            print_document(grades)
        else:
            print(render_grades(grades))
        if grades["error"]:
            print_error(grades["error"])
    if grades["error"]:
        raise typer.Exit(EdgectxError.exit_code)


@takes(ScoreOptions)
def score(
    options: ScoreOptions,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Predictions, or folders of them.")],
    as_json: JsonFlag = False,
) -> None:
    if options.format.strip().lower() == "cases":
        _grade(options, files, as_json)
        return
    with exit_codes(as_json):
        from edgectx.workflows.offline.scorecard import render_scores
        from edgectx.workflows.offline.scores import score_files

        scores = score_files(files, options)
        if as_json:
            print_document(scores)
        else:
            print(render_scores(scores))
    if not scores["scored"]:
        raise typer.Exit(EdgectxError.exit_code)
