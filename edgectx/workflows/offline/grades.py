"""Grades files of cases with their answers. Keywords, behaviour, GSES and the rubric are never merged."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from edgectx.checks.questions.groups import score_groups
from edgectx.checks.questions.task import ANSWERABLE, REFUSAL
from edgectx.checks.rag.cases.wording import language_of
from edgectx.checks.rag.grading.gses import NO_POINTS, Gses, Point, key_points
from edgectx.checks.rag.grading.gses_code import observed, review_code
from edgectx.checks.rag.grading.judge import JUDGE_FAILED, Judge, Submission
from edgectx.checks.rag.grading.refusal import REFUSAL_VERSION
from edgectx.checks.rag.grading.superclue import rate_answer, rubric_json
from edgectx.checks.rag.grading.superclue_totals import Rated, summarise
from edgectx.checks.rag.judges import judge_for
from edgectx.checks.rag.judges.checks import CheckedAnswer, check_answer
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.model.turns import turn_marker_in
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.util.units import counted
from edgectx.workflows.offline.answers import Answered, read_answers
from edgectx.workflows.offline.options import ScoreOptions

_NO_ANSWER = Unmeasured("it has no answer")
_CHECKS = ("keywords_pass", "behaviour_pass", "gses")


def _points(line: Answered, judge: Judge) -> tuple[Point, ...] | Unmeasured:
    """Empty for code, which its checklist grades."""
    case = line.case
    found = () if line.reply.checklist else key_points(case.question, case.reference, case.points, judge)
    return () if found == NO_POINTS else found


def _checked(line: Answered, answer: str, judge: Judge) -> CheckedAnswer:
    case, points = line.case, _points(line, judge)
    checked = check_answer(
        case, () if isinstance(points, Unmeasured) else points, answer, judge, marker=turn_marker_in(answer)
    )
    if line.reply.checklist:
        review = review_code(case.question, answer, line.reply.checklist, judge)
        checks = checked.checks | ({"gses": review.passed} if isinstance(review, Gses) else {})
        return replace(checked, gses=review, checks=checks)
    return replace(checked, gses=points) if isinstance(points, Unmeasured) else checked


def _rubric(line: Answered, answer: str | None, judge: Judge, online: bool) -> Json | None:
    if (ability := (case := line.case).ability) is None:
        return None
    if answer is None:
        return rubric_json(ability, _NO_ANSWER)
    documents = tuple(passage.text for passage in case.passages)
    submission = Submission(
        ability=ability,
        question=case.question,
        answer=answer,
        reference=case.reference or "",
        documents=documents,
    )
    return rubric_json(
        ability,
        rate_answer(submission, judge, keywords=case.keywords, points=case.points, offline=not online),
    )


def _grade(line: Answered, judge: Judge, options: ScoreOptions) -> Json:
    case, online = line.case, options.online
    answer, alone = (
        "<think>" + text if text is not None and options.starts_in_thinking else text
        for text in (line.reply.answer, line.reply.answer_without_documents)
    )
    row: Json = {"id": line.id, "language": language_of(case.question), "tags": list(case.tags)}
    row |= dict.fromkeys(["pass", *_CHECKS, "keywords", "refused"]) | {"diagnosis": []}
    checked = None if answer is None else _checked(line, answer, judge)
    row["superclue"] = _rubric(line, "" if checked and checked.void else answer, judge, online)
    row["superclue_without_documents"] = None if alone is None else _rubric(line, alone, judge, online)
    if answer is None or checked is None:
        return row | {"unscored": _NO_ANSWER.reason, "unmeasured": dict.fromkeys(_CHECKS, _NO_ANSWER.reason)}
    unmeasured = {"keywords_pass": "the case has no keywords", "behaviour_pass": "the case has no `expect`"}
    row |= {"refused": checked.behaviour == "refuse", "diagnosis": list(checked.flags)}
    if match := checked.keywords:
        missing = [list(group) for group, found in zip(case.keywords, match.found, strict=True) if not found]
        keywords = {"recall": match.recall, "missing": missing, "withheld": match.withheld}
        row |= {"keywords_pass": match.passed, "keywords": keywords}
    if line.has_behaviour:
        row["behaviour_pass"] = checked.checks["behaviour"] and not checked.void
    if isinstance(gses := checked.gses or NO_POINTS, Unmeasured):
        unmeasured["gses"] = gses.reason
    else:
        row["gses"] = gses.to_json() | ({"observed": observed(answer)} if line.reply.checklist else {})
    if _decidable(line) and not isinstance(checked.gses, Unmeasured):
        row["pass"] = all(checked.checks.values())
    row["unmeasured"] = {name: reason for name, reason in unmeasured.items() if row[name] is None}
    return row | {"unscored": _why_unscored(row)}


def _decidable(line: Answered) -> bool:
    return line.case.gradable or bool(line.reply.checklist)


def _why_unscored(row: Json) -> str | None:
    if (reason := row["unmeasured"].get("gses", NO_POINTS.reason)) != NO_POINTS.reason:
        return str(reason)
    if row["superclue"] and row["superclue"]["score"] is None:
        return str(row["superclue"]["reason"])
    graded = row["superclue"] or any(row[name] is not None for name in _CHECKS)
    return None if graded else "the case has nothing to check an answer against"


def _mean(values: Sequence[float | None], asked: int | None = None) -> Json:
    known = [value for value in values if value is not None]
    unscored = {} if asked is None else {"unscored": asked - len(known)}
    return {"mean": fmean(known) if known else None, "scored": len(known), **unscored}


def _summary(lines: Sequence[Answered], rows: Sequence[Json]) -> Json:
    grades = [row["gses"] for row in rows if row["gses"]]
    with_points = sum(each.case.has_points or bool(each.reply.checklist) for each in lines)

    def behaviour(answerable: bool) -> Json:
        pairs = zip(lines, rows, strict=True)
        own = [
            row["behaviour_pass"]
            for each, row in pairs
            if each.has_behaviour and each.case.answerable == answerable
        ]
        return _mean(own, len(own))

    return {
        "keywords_pass": _mean(
            [row["keywords_pass"] for row in rows], sum(bool(each.case.keywords) for each in lines)
        ),
        "answered": behaviour(True),
        "refused": behaviour(False),
        "gses_pass": _mean([grade["pass"] for grade in grades], with_points),
        "gses_score": _mean([grade["score"] for grade in grades], with_points),
        "exact_match": _mean([grade["exact_match"] for grade in grades]),
        "bleu": _mean([grade["bleu"] for grade in grades]),
    }


def _groups(lines: Sequence[Answered], rows: Sequence[Json]) -> Json:
    """The cases to answer and those to refuse stay apart, as in a run."""
    decidable = [
        (line.case.answerable, row) for line, row in zip(lines, rows, strict=True) if _decidable(line)
    ]
    return {
        name: score_groups((row, row["pass"]) for answerable, row in decidable if answerable == kind)
        for name, kind in ((ANSWERABLE, True), (REFUSAL, False))
    }


def _error(rows: Sequence[Json]) -> str | None:
    """Some unscored cases are part of a result. A judge that graded none is not."""
    failures = [row["unscored"] for row in rows if (row["unscored"] or "").startswith(JUDGE_FAILED)]
    judged = any(
        (row["superclue"] and row["superclue"]["score"])
        or (
            row["gses"] and any(each["decided_by"] in ("nli", "endpoint") for each in row["gses"]["verdicts"])
        )
        for row in rows
    )
    return f"{failures[0]}.\nCheck --judge, and run again." if failures and not judged else None


def grade_files(paths: Sequence[Path], options: ScoreOptions, progress: Progress) -> Json:
    if options.dataset or options.control or options.threshold is not None or options.mode != "compatible":
        raise InputError("--dataset, --mode, --threshold and --control are not for cases.", "Leave them out.")
    lines = [line for path in dict.fromkeys(paths) for line in read_answers(path)]
    cases = [line.case for line in lines]
    judge = judge_for(cases, options.judge, options.judge_model, progress, in_a_run=False)
    rows, began = [], time.monotonic()
    if judge.semantic:
        progress.stage(f"Grading {counted(len(lines), 'answer')} with {judge.describe()['name']}")
    for done, line in enumerate(lines, 1):
        rows.append(_grade(line, judge, options))
        if judge.semantic:
            left_s = (time.monotonic() - began) / done * (len(lines) - done)
            progress.advance(done / len(lines), f"{done} of {len(lines)}", left_s)
    reasons = Counter(row["unscored"] for row in rows if row["unscored"])
    rated = [
        Rated(
            str(row["id"]), row["superclue"]["ability"], row["superclue"], row["superclue_without_documents"]
        )
        for row in rows
        if row["superclue"]
    ]
    return {
        "format": "cases",
        "scored": len(rows) - reasons.total(),
        "unscored": reasons.total(),
        "unscored_reasons": dict(reasons),
        "error": _error(rows),
        "judge": judge.describe(),
        "semantic_support_evaluated": judge.semantic,
        "refusal_version": REFUSAL_VERSION,
        "summary": _summary(lines, rows),
        "groups": _groups(lines, rows),
        "superclue": summarise(rated) if rated else None,
        "cases": rows,
    }
