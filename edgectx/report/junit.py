"""A run or a bench as JUnit XML: a case for each length, check and question. Errors are not failures."""

import re
from collections.abc import Iterable, Iterator, Mapping
from xml.etree import ElementTree

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from edgectx.checks.loaded import CHECKS, FIGURES, quality_names, words_of
from edgectx.core.blocks import Depth, Question
from edgectx.core.results import LengthResult, Result
from edgectx.metrics.memory_steps import MemoryMetric
from edgectx.report.blocks import question_lines, sections
from edgectx.report.rows import is_bound, regressions_at
from edgectx.report.sentence import sentence
from edgectx.report.text import render
from edgectx.report.words import in_words, reason_words
from edgectx.store.bench import BenchResult
from edgectx.util.cells import printable

Outcome = Failure | Error | Skipped | None
_METRICS = {metric.name: metric for metric in FIGURES}


def _text(text: str) -> str:
    """XML has no way to write control characters, or these."""
    return re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", printable(text))


def _why_skipped(result: Result, row: LengthResult, name: str) -> str | None:
    metric = _METRICS.get(name)
    field = metric.field if metric else name
    if isinstance(metric, MemoryMetric) and is_bound(metric, row):
        return "the prompt was stopped before its end"
    absent = row.get(field) is None
    return row.unmeasured.get(field) or (result.verdict.unchecked.get(name) if absent else None)


def _checks(result: Result, row: LengthResult) -> Iterator[tuple[str, Outcome]]:
    worse = regressions_at(result, row)
    names = [*result.verdict.limits, *quality_names(words_of(result), row)]
    names += [name for check in CHECKS if check.fails_as and row.get(check.name) for name in check.fails_as]
    names = list(dict.fromkeys([*names, *worse]))
    # Deaths, swapping and broken decoding: what can go wrong though no limit is set.
    others = [f"{in_words(name)}: {row.reasons[name]}" for name in row.failed if name not in names]
    if others:
        yield "runs", Failure(_text("; ".join(others)))
    elif row.status == "error":
        yield "runs", Error(_text(row.reasons["error"]))
    else:
        reason = row.unmeasured["decode_tps"] if row.answer is None else None
        yield "runs", Skipped(_text(reason_words(reason))) if reason else None
    for name in names:
        faults = [row.reasons[name]] if name in row.failed else []
        if faults := faults + ([worse[name]] if name in worse else []):
            yield name, Failure(_text("; ".join(faults)))
        else:
            reason = _why_skipped(result, row, name)
            yield name, Skipped(_text(reason_words(reason))) if reason else None


def _question(classname: str, asked: Question, passes: bool) -> TestCase:
    """Under a gate that passes, a failure would turn the pipeline red. pytest's xfail is skipped too."""
    outcome: Outcome = None
    if asked.outcome == "not asked":
        outcome = Skipped(_text(f"not asked: {asked.why}"))
    elif asked.outcome != "pass" and passes:
        what = "wrong" if asked.outcome == "FAIL" else asked.outcome
        outcome = Skipped(_text(f"{what}, but enough other cases pass: {asked.why}"))
    elif asked.outcome != "pass":
        outcome = (Failure if asked.outcome == "FAIL" else Error)(_text(asked.why))
    name = " ".join(f"{asked.context} case {asked.name or asked.question}".split())
    case = _case(classname, _text(name), outcome)
    if asked.outcome != "not asked":
        case.system_out = _text("\n".join(map(": ".join, question_lines(asked).items())))
    return case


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
    return _text("\n".join([render(result, verbose=True), *answers]))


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
    questions = [asked for each in sections(result, Depth.PAGE) for asked in each.questions]
    for row in result.lengths:
        # Where a length that passes is enough, the search's failures above it are its finding, and no fault.
        if whole is not None or row.context <= (result.verdict.max_context or 0):
            label = _text(f"{row.context} {row.prompt}" if row.prompt else str(row.context))
            suite.add_testcases([_case(classname, f"{label} {n}", each) for n, each in _checks(result, row)])
            here = (asked for asked in questions if asked.context == row.context)
            suite.add_testcases([_question(classname, asked, whole is None) for asked in here])
    if result.verdict.baseline and result.exit_code in (0, 1):
        worse = "; ".join(regression["detail"] for regression in result.verdict.regressions)
        suite.add_testcase(_case(classname, "baseline", Failure(_text(worse)) if worse else None))
    if changes := result.verdict.baseline_changes:
        # What has changed was not compared, which a green case would hide.
        suite.add_testcase(_case(classname, "baseline changes", Skipped(_text("\n".join(changes)))))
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
