"""How often the default grading passes a wrong answer, and fails a right one.

Usage: .venv/bin/python -m scripts.evaluate_grading [--set held-out|tuning] [--judge rules] [--errors]

Each line of a file in answers/ is a case with model-labelled `right` and `wrong` answers. They are graded by
`score --format cases`. Tune on tuning.jsonl alone. After a change made for what held-out.jsonl showed, move
its lines to tuning.jsonl, and write it anew.
"""

import argparse
import json
import tempfile
from pathlib import Path

from tabulate import tabulate

from edgectx.checks.questions.interval import mean_with_interval
from edgectx.util.progress import Progress
from edgectx.workflows.offline.grades import grade_files
from edgectx.workflows.offline.options import ScoreOptions


def labelled_answers(name):
    for line in (
        (Path(__file__).parent / "answers" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    ):
        case = json.loads(line)
        answers = {label: case.pop(label) for label in ("right", "wrong")}
        yield from (case | {"answer": text, "label": label} for label in answers for text in answers[label])


def kind_of(case):
    if case.get("expect") == "refuse":
        return "to refuse"
    return "reference or points" if {"reference", "points"} & case.keys() else "keywords alone"


def misgraded(graded, label):
    errors = [float(row["pass"] != (label == "right")) for case, row in graded if case["label"] == label]
    rate = mean_with_interval(errors)
    return f"{sum(errors):.0f}/{len(errors)} = {rate.mean:.1%} ({rate.low:.1%} to {rate.high:.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--set", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--judge")
    parser.add_argument("--judge-model")
    parser.add_argument("--errors", action="store_true", help="list the answers that were misgraded")
    options = parser.parse_args()
    cases = list(labelled_answers(options.set))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "answers.jsonl").write_text("\n".join(map(json.dumps, cases)))
        flags = ScoreOptions(format="cases", judge=options.judge, judge_model=options.judge_model)
        grades = grade_files([path], flags, Progress())
    if grades["unscored"]:
        raise SystemExit(f"Some answers got no grade: {grades['unscored_reasons']}")
    graded, rows = list(zip(cases, grades["cases"], strict=True)), []
    for language in ("en", "zh"):
        for kind in ("all", *dict.fromkeys(map(kind_of, cases))):
            own = [
                (c, row) for c, row in graded if row["language"] == language and kind in ("all", kind_of(c))
            ]
            rows.append([language, kind, misgraded(own, "wrong"), misgraded(own, "right")])
    print(f"Judge: {grades['judge']['name']}. In brackets: 95% intervals.")
    print(tabulate(rows, ["language", "cases", "wrong answers passed", "right answers failed"]))
    for case, row in graded if options.errors else ():
        if row["pass"] != (case["label"] == "right"):
            reasons = [each["reason"] for each in (row["gses"] or {}).get("verdicts", ())]
            print(
                case["label"],
                case["question"],
                repr(case["answer"]),
                row["keywords"],
                reasons,
                *row["diagnosis"],
            )


if __name__ == "__main__":
    main()
