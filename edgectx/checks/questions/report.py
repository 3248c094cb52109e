"""What the tasks, the cases and the perplexity curve came to, in words and rows."""

from collections import Counter
from collections.abc import Iterator

from edgectx.core.results import Result
from edgectx.core.samples import Json

_FLAGS = {
    "cut_off_in_thinking": "was cut off while the model was still thinking; --answer-tokens gives more room",
    "echoed": "began with an echo of the prompt, which was not scored",
    "past_its_turn": "went on past the end of its turn; check the model's end-of-turn token and template",
    "looped": "repeated itself in a loop",
}


def _reach(found: Json) -> str:
    if found["length"] is None:
        return "under the shortest length tried"
    return f"{'at least ' if found['at_least'] else ''}{found['length']}"


def benchmark_sentences(result: Result) -> Iterator[str]:
    claim = f"the model claims {result.verdict.claimed_context or 'no length'}"
    for name, summary in result.benchmarks.items():
        clauses = []
        if "effective" in summary:
            clauses.append(f"effective length {_reach(summary['effective'])} by strict scores, where {claim}")
        if scores := summary["compatible"]:
            listed = ", ".join(f"{each['score']:.1f} at {each['context']}" for each in scores)
            some = f" on {summary['measured']} of its {summary['tasks']} tasks"
            clauses.append(f"compatible scores{some * (summary['measured'] < summary['tasks'])}: {listed}")
        if len(scores) > 1:
            mean, up, down = (summary["averages"][each] for each in ("plain", "increasing", "decreasing"))
            clauses.append(
                f"mean {mean:.1f}, weighted {up:.1f} toward the long and {down:.1f} toward the short"
            )
        if by_threshold := summary.get("by_threshold"):
            clauses.append(f"above {by_threshold['threshold']} to {_reach(by_threshold)}")
        if clauses:
            yield f"{name}: {'; '.join(clauses)}."


def check_rows(result: Result) -> list[dict[str, str]]:
    """Each check at each length, with its interval and the line that it was held against."""

    def share(value: float | None) -> str:
        return "-" if value is None else f"{value:.0%}"

    return [
        {
            "check": name,
            "context": str(row.context),
            "asked": f"{exam['asked']}"
            + (f" of {exam['planned']}" if exam["asked"] < exam["planned"] else ""),
            "unscored": str(exam["unscored"]),
            "score": share(exam["score"]),
            "95% interval": " to ".join(map(share, exam["interval"])) if exam["interval"] else "-",
            "control": share(exam["control"]),
            "needed": share(exam["line"]),
        }
        for name in dict.fromkeys(name for row in result.lengths for name in row.scores)
        for row in result.lengths
        if (exam := row.exams.get(name)) and exam["asked"]
    ]


def exam_notes(result: Result) -> Iterator[str]:
    for row in result.lengths:
        for name, exam in row.exams.items():
            where, each = f"{row.context}, {name}", exam["each"]
            if result.settings["budget"] and name in row.scores and 0 < exam["asked"] < exam["planned"]:
                left_out = exam["planned"] - exam["asked"]
                yield f"{where}: the budget left out {left_out} of {exam['planned']} questions."
            for reason, count in Counter(filter(None, (q["unscored"] for q in each))).most_common(3):
                yield f"{where}: {count} of {len(each)} unscored: {reason}."
            for flag, words in _FLAGS.items():
                if count := sum(bool(question["detail"].get(flag)) for question in each):
                    yield f"{where}: in {count} of {len(each)}, the answer {words}."
            for remark, count in Counter(filter(None, (q["key"].get("remark") for q in each))).items():
                yield f"{where}: in {count} of {len(each)}, {remark}."


def curve_rows(result: Result) -> list[dict[str, str]]:
    def figure(value: float | None, digits: str) -> str:
        return "not finite" if value is None else f"{value:{digits}}"

    return [
        {
            "position": str(point["position"]),
            "perplexity": figure(point["perplexity"], ".4g"),
            "control": figure(point["control"], ".4g"),
            "ratio": figure(point["ratio"], ".2f"),
            "result": "FAIL" if point["fault"] else "pass",
        }
        for point in (result.perplexity_curve or {}).get("points", ())
    ]


def curve_sentence(result: Result) -> str:
    if not (curve := result.perplexity_curve):
        return ""
    if curve["unmeasured"]:
        return f"The perplexity curve is unmeasured: {curve['unmeasured']}."
    if curve["collapses_at"] is None:
        return f"The perplexity curve holds to {curve['holds_to']}, where it ends."
    return (
        f"The perplexity curve collapses between positions {curve['holds_to']} and {curve['collapses_at']}."
    )
