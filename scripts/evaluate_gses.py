"""How well GSES tells right answers from wrong ones, beside exact match and BLEU.

Usage: .venv/bin/python -m scripts.evaluate_gses [--judge nli] [--set held-out|tuning] [--language en|zh]

Each model-labelled triple in triples/ has a right answer in other words, one that leaves something out, and
one that contradicts the reference. Tune on tuning.jsonl alone. After a change made for what held-out.jsonl
showed, write that file anew.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from tabulate import tabulate

from edgectx.checks.rag.grading.gses import Point, grade_gses, key_points
from edgectx.checks.rag.grading.gses_baselines import bleu, exact_match
from edgectx.checks.rag.grading.text import is_chinese
from edgectx.checks.rag.judges import open_judge
from edgectx.core.samples import Unmeasured

KINDS = ("paraphrase", "omission", "contradiction")


def read_triples(name, language):
    lines = (Path(__file__).parent / "triples" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [each for each in map(json.loads, lines) if is_chinese(each["question"]) == (language == "zh")]


def gses_grades(triple, judge, given):
    own = [Point(statement=each) for each in triple["points"]] if given else []
    points = key_points(triple["question"], triple["reference"], own, judge)
    if isinstance(points, Unmeasured):
        raise SystemExit(points.reason)
    grades = [grade_gses(triple["question"], triple[kind], points, judge) for kind in KINDS]
    for grade in grades:
        if isinstance(grade, Unmeasured):
            raise SystemExit(grade.reason)
    return grades


def row(name, passes, scores):
    """Both hold, for each triple, a value for each of KINDS."""
    right = [
        passed == (kind == "paraphrase") for each in passes for kind, passed in zip(KINDS, each, strict=True)
    ]
    return {
        "measure": name,
        "answers judged rightly": f"{fmean(right):.1%}",
        "right answer scores highest": f"{fmean(each[0] > max(each[1:]) for each in scores):.0%}",
        **{
            f"{kind}s passed": f"{sum(each[at] for each in passes)}/{len(passes)}"
            for at, kind in enumerate(KINDS)
        },
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--judge", default="nli")
    parser.add_argument("--judge-model")
    parser.add_argument("--set", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--language", choices=["en", "zh"], default="en")
    parser.add_argument("--given-only", action="store_true", help="skip the extracted points")
    options = parser.parse_args()
    triples = read_triples(options.set, options.language)
    rows = []
    for spec, model in dict.fromkeys([(options.judge, options.judge_model), ("rules", None)]):
        judge = open_judge(spec, model)
        for given in (True,) if options.given_only else (True, False):
            grades = [gses_grades(triple, judge, given) for triple in triples]
            name = f"GSES, {judge.describe()['name']}, points {'given' if given else 'extracted'}"
            passes, scores = (
                [[getattr(g, field) for g in each] for each in grades] for field in ("passed", "score")
            )
            named = {
                f"{kind}s voided": sum(not each[at].valid for each in grades) for at, kind in enumerate(KINDS)
            }
            rows.append(row(name, passes, scores) | named)
    same, overlap = (
        [[f(t[kind], t["reference"]) for kind in KINDS] for t in triples] for f in (exact_match, bleu)
    )
    rows.append(row("exact match", same, same))
    rows.append(row("BLEU of 30 or more", [[score >= 30 for score in each] for each in overlap], overlap))
    print(tabulate(rows, headers="keys"))
    print(
        "Mean BLEU:",
        ", ".join(f"{kind} {fmean(each[at] for each in overlap):.1f}" for at, kind in enumerate(KINDS)),
    )


if __name__ == "__main__":
    main()
