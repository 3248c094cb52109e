"""A gate's result as JUnit XML: a case for each length and check, with failures and errors apart."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from edgectx.report.sentence import sentence
from edgectx.report.text import printable, render
from edgectx.results import LengthResult, Result

Outcome = Failure | Error | Skipped | None
_FIGURES = {
    "ttft": "ttft_s",
    "decode": "decode_tps",
    "kv": "kv_bytes",
    "memory": "peak_memory_bytes",
    "free": "peak_memory_bytes",
    "perplexity": "perplexity_ratio",
    "needle": "needle",
}


def _text(text: str) -> str:
    """XML has no way to write control characters, or these."""
    return re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", printable(text))


def _checks(result: Result, row: LengthResult) -> Iterator[tuple[str, Outcome]]:
    names = [*result.verdict.limits, *result.settings["checks"]]
    # Deaths, swapping and broken decoding: what can go wrong though no limit is set.
    others = [f"{name}: {row.reasons[name]}" for name in row.failed if name not in names]
    if others:
        yield "runs", Failure(_text("; ".join(others)))
    elif row.status == "error":
        yield "runs", Error(_text(row.reasons["error"]))
    else:
        yield "runs", Skipped(_text(row.unmeasured["decode_tps"])) if row.decode_tps is None else None
    for name in names:
        if name in row.failed:
            yield name, Failure(_text(row.reasons[name]))
        else:
            reason = row.unmeasured.get(_FIGURES[name])
            yield name, Skipped(_text(reason)) if reason else None


def _case(classname: str, name: str, outcome: Outcome, seconds: float = 0.0) -> TestCase:
    case = TestCase(name, _text(classname), seconds)
    if outcome is not None:
        # GitLab shows the element's text, and Jenkins its message.
        outcome.text = outcome.message
        case.result = [outcome]
    return case


def render_junit(result: Result, board: str) -> bytes:
    board = result.board.get("name", board)
    suite = TestSuite(_text(f"edgectx gate on {board}"))
    # One case stands for the whole gate, so that no report with only skipped cases reads as a pass.
    outcome: Outcome = None
    if result.exit_code == 1:
        outcome = Failure(_text(sentence(result)))
    elif result.exit_code:
        outcome = Error(_text(result.error or f"the gate was {result.status}"))
    suite.add_testcase(gate := _case(board, "gate", outcome, result.cost.wall_s))
    if result.model:
        gate.system_out = _text(render(result))
        facts = {
            "run_id": result.run_id,
            "model": result.model["name"],
            "firmware": result.board.get("firmware"),
        }
        for name, value in facts.items():
            suite.add_property(name, _text(value or "unknown"))
    for row in result.lengths:
        suite.add_testcases(
            [_case(board, f"{row.context} {name}", each) for name, each in _checks(result, row)]
        )
    if result.verdict.baseline and result.exit_code in (0, 1):
        worse = "; ".join(regression["detail"] for regression in result.verdict.regressions)
        suite.add_testcase(_case(board, "baseline", Failure(_text(worse)) if worse else None))
    document = JUnitXml("edgectx")
    document.add_testsuite(suite)
    document.update_statistics()
    return bytes(
        ElementTree.tostring(ElementTree.fromstring(document.tostring()), "utf-8", xml_declaration=True)
    )
