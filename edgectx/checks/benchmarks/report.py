"""The benchmarks in a report: scores by length and by depth or task, their sums, and each answer."""

from collections.abc import Iterable, Iterator
from statistics import fmean

from edgectx.checks.questions.report import Owns, score_table
from edgectx.core.blocks import Bullets, Depth, Details, Grid, Section, Table
from edgectx.core.results import Result
from edgectx.core.sample_data import Json
from edgectx.util.cells import cell
from edgectx.util.units import counted


def _reach(found: Json) -> str:
    if found["length"] is None:
        return "under the shortest length tried"
    return f"{'at least ' if found['at_least'] else ''}{found['length']}"


def _sentences(result: Result) -> Iterator[str]:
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


def _mean(scores: Iterable[float | None]) -> float | None:
    known = list(scores)
    # An answer with no score earns nothing, as in every mean.
    return fmean(score or 0.0 for score in known) if any(score is not None for score in known) else None


def _depth_grid(result: Result, name: str, depths: list[float]) -> Grid | None:
    rows = [row for row in result.lengths if row.exams.get(name, {}).get("each")]
    cells = {
        f"{depth:g}%": [
            _mean(each["score"] for each in row.exams[name]["each"] if each["key"].get("depth") == depth)
            for row in rows
        ]
        for depth in depths
    }
    note = "Strict scores. Depth 0 is the start of the prompt."
    title = f"{name} by depth and length"
    return Grid("depth", [str(row.context) for row in rows], cells, title, note) if rows else None


def _suite_grid(result: Result, suite: str) -> Grid | None:
    rows = [row for row in result.lengths if row.exams.get(suite, {}).get("asked")]
    if not rows:
        return None
    first = rows[0].exams
    cells = {
        name: [first[name]["control"], *(row.exams[name]["score"] for row in rows)]
        for name in (*first[suite]["parts"], suite)
    }
    cells["mean"] = cells.pop(suite)
    note = "Strict scores. A task with dashes is unmeasured, and is left out of the mean."
    if shown := set(first[suite]["parts"]) - set(result.prompts["exams"][suite]["decided_by"]):
        note += f" So are those with answers in free text: {', '.join(sorted(shown))}."
    return Grid(
        "task", ["control", *(str(r.context) for r in rows)], cells, f"{suite} by task and length", note
    )


def _grids(result: Result) -> Iterator[Grid]:
    for name, described in result.prompts.get("exams", {}).items():
        if "decided_by" in described:
            grid = _suite_grid(result, name)
        else:
            grid = _depth_grid(result, name, described["depths"]) if described.get("depths") else None
        if grid:
            yield grid


def _answers(result: Result, owns: Owns) -> Iterator[Details]:
    for row in result.lengths:
        for name, entry in row.exams.items():
            rows = [
                {
                    "question": each["id"],
                    "score": cell(each["score"], "{:.2f}".format),
                    "control": cell((each["control"] or {}).get("score"), "{:.2f}".format),
                    "expected": "; ".join(each["key"].get("expected", {}).get("answers", ())),
                    "answer": each["unscored"] or each["answer"] + " …" * each["cut"],
                }
                for each in (entry["each"] if owns(name) else ())
            ]
            if rows:
                summary = f"{row.context}: {name}, {counted(len(rows), 'question')}"
                yield Details(summary, [Table(rows, ("question",), ("expected", "answer"))])


def sections(result: Result, owns: Owns) -> Iterator[Section]:
    yield Section("Tasks", score_table(result, owns))
    yield Section("Tasks", list(_grids(result)), Depth.TERMINAL)
    yield Section("Tasks", [Bullets(lines)] if (lines := list(_sentences(result))) else [])
    yield Section("Tasks", list(_answers(result, owns)), Depth.PAGE)
