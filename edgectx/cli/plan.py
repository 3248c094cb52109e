import contextlib
import dataclasses

from edgectx.cli.flags import JsonFlag, takes
from edgectx.cli.output import exit_codes, print_document
from edgectx.util.progress import Progress
from edgectx.workflows.plan.options import PlanOptions


def _progress(options: PlanOptions) -> contextlib.AbstractContextManager[Progress]:
    """Only a board can keep a plan waiting, and the display is slow to load."""
    if options.board is None:
        return contextlib.nullcontext(Progress())
    from edgectx.cli.display import shown_progress

    return shown_progress()


@takes(PlanOptions)
def plan(options: PlanOptions, as_json: JsonFlag = False) -> None:
    with exit_codes(as_json):
        from edgectx.workflows.plan import session

        with _progress(options) as progress:
            planned = session.plan(options, progress)
        if as_json:
            print_document({"forecast": True, **dataclasses.asdict(planned)})
        else:
            from edgectx.workflows.plan.text import render_plan

            print(render_plan(planned))
