"""The grades of a file of cases, for a terminal."""

import textwrap
from collections.abc import Iterator

from edgectx.checks.rag.grading.diagnosis import DIAGNOSES, VOIDING
from edgectx.checks.rag.report.groups import group_rows
from edgectx.checks.rag.report.story import missing_keywords
from edgectx.checks.rag.report.superclue import superclue_notes, superclue_row
from edgectx.core.sample_data import Json
from edgectx.util.cells import cell, printable, table

_MEASURES = {
    "keywords_pass": ("keywords pass", "{:.0%}"),
    "answered": ("answered, where expected", "{:.0%}"),
    "refused": ("refused, where expected", "{:.0%}"),
    "gses_pass": ("GSES pass", "{:.0%}"),
    "gses_score": ("GSES score", "{:.2f}"),
    "exact_match": ("exact match", "{:.0%}"),
    "bleu": ("BLEU", "{:.1f}"),
}


def _outcome(passed: bool | None) -> str:
    return cell(passed, lambda value: "pass" if value else "FAIL")


def _row(case: Json) -> dict[str, str]:
    gses = case["gses"] or {}
    return {
        "case": " ".join(str(case["id"]).split()),
        "result": _outcome(case["pass"]),
        "keywords": _outcome(case["keywords_pass"]),
        "behaviour": _outcome(case["behaviour_pass"]),
        "GSES": _outcome(gses.get("pass")),
        "score": cell(gses.get("score"), "{:.2f}".format),
        "exact": cell(gses.get("exact_match"), lambda same: "yes" if same else "no"),
        "BLEU": cell(gses.get("bleu"), "{:.1f}".format),
        "rubric": cell((case["superclue"] or {}).get("score"), "{:.2f}".format),
    }


def _faults(case: Json) -> Iterator[str]:
    if case["unscored"]:
        yield f"unscored: {case['unscored']}"
    yield from (DIAGNOSES[name].observation for name in case["diagnosis"])
    if any(name in VOIDING for name in case["diagnosis"]):
        return
    if case["keywords_pass"] is False:
        missing = [" | ".join(group) for group in case["keywords"]["missing"]]
        yield "no keyword: " + missing_keywords(missing, case["keywords"]["withheld"])
    if case["behaviour_pass"] is False:
        yield "it refused" if case["refused"] else "it did not do as `expect` says"
    if gses := case["gses"]:
        for each in gses["verdicts"]:
            if each["remedy"]:
                yield f"{each['id']} {each['label']}: {each['reason']}"
                yield textwrap.indent(each["remedy"], "  ")
        if gses["in_order"] is False:
            yield "its points are out of order"


def render_grades(grades: Json) -> str:
    rows = list(map(_row, grades["cases"]))
    shown = [name for name in rows[0] if name == "case" or any(row[name] != cell(None) for row in rows)]
    blocks = [table([{name: row[name] for name in shown} for row in rows], ["case"])]
    for row, case in zip(rows, grades["cases"], strict=True):
        if faults := "\n".join(_faults(case)):
            blocks.append(f"{row['case']}:\n{textwrap.indent(faults, '  ')}")
    measures = [
        {"measure": title, "mean": cell(found["mean"], form.format), "scored": str(found["scored"])}
        | {"unscored": cell(found.get("unscored"))}
        for name, (title, form) in _MEASURES.items()
        if (found := grades["summary"][name])["scored"] or found.get("unscored")
    ]
    blocks += [table(measures, ["measure"])] if measures else []
    blocks += [table(groups, ["group"])] if (groups := group_rows({"passed": grades["groups"]})) else []
    if summary := grades["superclue"]:
        blocks += [table([superclue_row(summary)]), "\n".join(superclue_notes([summary]))]
    closing = f"{grades['scored']} scored, {grades['unscored']} unscored. Judge: {grades['judge']['name']}."
    if grades["summary"]["gses_pass"]["scored"] and not grades["semantic_support_evaluated"]:
        closing += (
            "\nRules compare words, and take a paraphrase for an omission. For meaning, give --judge nli."
        )
    return printable("\n\n".join(filter(None, [*blocks, closing])))
