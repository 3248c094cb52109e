"""What to do after a verdict."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from edgectx.core.blocks import Depth
from edgectx.core.results import Result, Status
from edgectx.report.blocks import sections


@dataclass(frozen=True)
class Step:
    text: str
    command: str | None = None


def _of_a_run(result: Result) -> Iterator[Step]:
    verdict = result.verdict
    if not verdict.at_least or not verdict.max_context or any(row.prompt for row in result.lengths):
        return
    if not verdict.limits:
        yield Step("Add your product's limits, such as --max-ttft 30s and --max-memory 2GiB.")
    if verdict.fails_at is None and verdict.max_context < (verdict.claimed_context or 0):
        yield Step(f"To look further, add longer --lengths, up to {verdict.claimed_context}.")


def next_steps(result: Result, name: str | None = None) -> Iterator[Step]:
    """`name` is what the user calls the run, if that is not its id: an exported file, for example."""
    verdict = result.verdict
    yield from (Step(each["text"], each.get("command")) for each in verdict.advice)
    if result.status is not Status.COMPLETED:
        return
    if any(one.outcome == "FAIL" for each in sections(result, Depth.TERMINAL) for one in each.questions):
        yield Step(
            "To follow a failed case from retrieval to answer:",
            "edgectx ask --model MODEL --cases FILE --docs FOLDER --case ID",
        )
    if not verdict.required:
        yield from _of_a_run(result)
    elif verdict.regressions and (run := name or result.run_id):
        yield Step(
            "To see what changed, compare the two runs. BASELINE is what you gave as --baseline:",
            f"edgectx compare BASELINE {shlex.quote(run)}",
        )


def report_step(result: Result, name: str | None, verbose: bool) -> Iterator[Step]:
    if run := name or result.run_id:
        command = f"edgectx report {shlex.quote(run)} --out report.html"
        more = "" if verbose else "For more tables, add --verbose. "
        yield Step(f"{more}For charts and every answer:", command)
