"""A gate or a bench as JUnit XML: a case for each length and check, with failures and errors apart."""

import re
from collections.abc import Iterable, Iterator, Mapping
from xml.etree import ElementTree

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from edgectx.checks.loaded import CHECKS, FIGURES, quality_names, words_of
from edgectx.core.results import LengthResult, Result
from edgectx.report.sentence import sentence
from edgectx.report.text import render
from edgectx.store.bench import BenchResult
from edgectx.util.cells import printable

Outcome = Failure | Error | Skipped | None
# By the name under which a figure fails, the name under which it is unmeasured.
_FIELDS = {metric.name: metric.field for metric in FIGURES}


def _text(text: str) -> str:
    """XML has no way to write control characters, or these."""
    return re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", printable(text))


def _checks(result: Result, row: LengthResult) -> Iterator[tuple[str, Outcome]]:
    names = [*result.verdict.limits, *quality_names(words_of(result), row)]
    names += [name for check in CHECKS if check.fails_as and row.get(check.name) for name in check.fails_as]
    # Deaths, swapping and broken decoding: what can go wrong though no limit is set.
    others = [f"{name}: {row.reasons[name]}" for name in row.failed if name not in names]
    if others:
        yield "runs", Failure(_text("; ".join(others)))
    elif row.status == "error":
        yield "runs", Error(_text(row.reasons["error"]))
    else:
        yield "runs", Skipped(_text(row.unmeasured["decode_tps"])) if row.answer is None else None
    for name in names:
        if name in row.failed:
            yield name, Failure(_text(row.reasons[name]))
        else:
            reason = row.unmeasured.get(_FIELDS.get(name, name))
            yield name, Skipped(_text(reason)) if reason else None


def _case(classname: str, name: str, outcome: Outcome, seconds: float = 0.0) -> TestCase:
    case = TestCase(name, _text(classname), seconds)
    if outcome is not None:
        # GitLab shows the element's text, and Jenkins its message.
        outcome.text = outcome.message
        case.result = [outcome]
    return case


def _details(result: Result) -> str:
    answers = [
        f"Answer at {row.context}: {row.answer}" for row in result.lengths if row.answer and not row.prompt
    ]
    return _text("\n".join([render(result), *answers]))


def _suite(name: str, classname: str, whole: Outcome, result: Result | None) -> TestSuite:
    suite = TestSuite(_text(name))
    # One case stands for the whole answer, so that no report with only skipped cases reads as a pass.
    suite.add_testcase(gate := _case(classname, "gate", whole, result.cost.wall_s if result else 0.0))
    if result is None or not result.model:
        return suite
    gate.system_out = _details(result)
    facts = {"run_id": result.run_id, "model": result.model["name"], "firmware": result.board.get("firmware")}
    facts |= {"started_at": result.started_at, "replayed": str(result.replayed).lower()}
    for fact, value in facts.items():
        suite.add_property(fact, _text(value or "unknown"))
    for row in result.lengths:
        # Where a length that passes is enough, the search's failures above it are its finding, and no fault.
        if whole is not None or row.context <= (result.verdict.max_context or 0):
            label = _text(f"{row.context} {row.prompt}" if row.prompt else str(row.context))
            suite.add_testcases([_case(classname, f"{label} {n}", each) for n, each in _checks(result, row)])
    if result.verdict.baseline and result.exit_code in (0, 1):
        worse = "; ".join(regression["detail"] for regression in result.verdict.regressions)
        suite.add_testcase(_case(classname, "baseline", Failure(_text(worse)) if worse else None))
    return suite


def _document(suites: Iterable[TestSuite]) -> bytes:
    document = JUnitXml("edgectx")
    for suite in suites:
        document.append(suite)
    document.update_statistics()
    return bytes(
        ElementTree.tostring(ElementTree.fromstring(document.tostring()), "utf-8", xml_declaration=True)
    )


def render_junit(result: Result) -> bytes:
    board = result.board.get("name", "edgectx")
    whole: Outcome = None
    if result.exit_code == 1:
        whole = Failure(_text(sentence(result)))
    elif result.exit_code:
        whole = Error(_text(result.error or f"the gate was {result.status}"))
    return _document([_suite(f"edgectx gate on {board}", board, whole, result)])


def render_bench_junit(bench: BenchResult, results: Mapping[str, Result]) -> bytes:
    kinds = {"fail": Failure, "error": Error, "not_run": Error, "excluded": Skipped}
    suites = [
        _suite(
            job.name,
            job.name,
            kinds[job.status](_text(job.reason or "")) if job.status in kinds else None,  # type: ignore[arg-type]
            results.get(job.name),
        )
        for job in bench.jobs
    ]
    # Every job may have passed in a bench that can't, as when an earlier pass was not confirmed.
    if bench.exit_code and all(job.status in ("pass", "excluded") for job in bench.jobs):
        suites.append(_suite(bench.suite, bench.suite, Error(f"the bench's status is {bench.status}"), None))
    return _document(suites)
