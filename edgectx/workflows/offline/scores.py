"""Scores prediction files, and sums them up by data set, length and depth."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean

from edgectx.checks.benchmarks.scoring import effective
from edgectx.checks.benchmarks.scoring.scorers import Mode
from edgectx.checks.benchmarks.tasks.catalog import DATA_SET_TASKS, STAND_IN, SUITES
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.util.errors import InputError
from edgectx.util.schema import suggestion
from edgectx.util.units import round_up_length
from edgectx.workflows.offline.marks import NO_REPLY, ROUGE_METRICS, Mark, estimate, grouped, mark, of_metric
from edgectx.workflows.offline.options import ScoreOptions
from edgectx.workflows.offline.predictions import FORMATS, Prediction, read_predictions
from edgectx.workflows.offline.request import checked_length

_GROUPS = ("0-4k", "4-8k", "8k+", "short", "medium", "long")
_FLAGS = ("empty", "echoed", "cut_off_in_thinking", "past_its_turn", "looped")


def length_order(length: int | str) -> tuple[int, int]:
    """Numbers of tokens, and then the data sets' own classes."""
    if isinstance(length, int):
        return 0, length
    return 1, _GROUPS.index(length) if length in _GROUPS else len(_GROUPS)


def _choice(flag: str, given: str, known: Sequence[str]) -> str:
    if (name := given.strip().lower()) not in known:
        raise InputError(f"{flag}: there is no {given!r}.", suggestion(name, known))
    return name


def _files(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        # RULER keeps its prompts, as validation.jsonl, beside its predictions.
        inside = sorted(file for file in path.rglob("*.jsonl") if file.name != "validation.jsonl")
        if path.is_dir() and not inside:
            raise InputError(f"{path} holds no .jsonl files of predictions.", "Name the file itself.")
        files += inside or [path]
    return list({file.resolve(): file for file in files}.values())


def _with_contexts(marks: list[Mark]) -> list[Mark]:
    """Where RULER's lines give only their own size, those within one doubling are of the longest's length."""
    longest: Counter[int] = Counter()
    for tokens in filter(None, (item.line.tokens for item in marks)):
        longest[(tokens - 1).bit_length()] = max(longest[(tokens - 1).bit_length()], round_up_length(tokens))
    return [
        replace(item, line=replace(item.line, context=longest[(item.line.tokens - 1).bit_length()]))
        if item.line.tokens and not item.line.context
        else item
        for item in marks
    ]


@dataclass(frozen=True)
class _Summaries:
    decimals: int

    def percent(self, share: float) -> float:
        return round(100 * share, self.decimals)

    def of(self, marks: Sequence[Mark], merge: bool = True) -> Json:
        found = estimate(marks) if merge else None
        unscored = sum(item.unscored is not None for item in marks)
        return {
            "score": found and self.percent(found.mean),
            "interval": found and [self.percent(found.low), self.percent(found.high)],
            "scored": len(marks) - unscored,
            "unscored": unscored,
        }

    def by_length(self, marks: Sequence[Mark]) -> list[Json]:
        contexts, groups = grouped(marks, lambda line: line.context), grouped(marks, lambda line: line.group)
        # At a single length, a data set's own classes say more.
        rows = [*groups.items()] if groups and len(contexts) < 2 else [*contexts.items()]
        summaries = ({"length": length, **self.of(group)} for length, group in rows)
        return sorted(summaries, key=lambda row: length_order(row["length"]))

    def of_data_set(self, marks: Sequence[Mark]) -> Json:
        metric = next(filter(None, (item.line.metric for item in marks)), None)
        parts = {
            part: self.of(group)["score"] for part, group in grouped(marks, lambda line: line.part).items()
        }
        if metric == "rouge_l" and any(item.scores for item in marks):
            metric = "rouge_geometric_mean"
            parts = {name: self.percent(of_metric(marks, name).mean) for name in ROUGE_METRICS}
        cells = grouped(marks, _cell)
        return {
            "dataset": marks[0].line.dataset,
            "metric": metric,
            **self.of(marks),
            "parts": parts,
            "by_length": self.by_length(marks),
            "by_depth": [
                {"length": cell[0], "depth": cell[1], **self.of(cells[cell])} for cell in sorted(cells)
            ],
        }


def _cell(line: Prediction) -> tuple[int, float] | None:
    return None if line.context is None or line.depth is None else (line.context, line.depth)


def _data_sets(marks: Sequence[Mark]) -> list[list[Mark]]:
    """A data set whose lines name several metrics is as many data sets."""
    found = []
    for group in grouped(marks, lambda line: line.dataset).values():
        kinds = list(grouped(group, lambda line: line.metric).values())
        found += kinds if len(kinds) > 1 else [group]
    return found


def _share_unanswered(marks: Sequence[Mark]) -> float:
    """Of the lines that are in the mean, where each data set weighs the same."""
    in_the_mean = (item for item in marks if item.unscored in (None, NO_REPLY))
    data_sets = grouped(in_the_mean, lambda line: line.dataset).values()
    return fmean(fmean(item.unscored == NO_REPLY for item in group) for group in data_sets)


def _control_length(given: str, lengths: Collection[int]) -> int:
    if (control := checked_length(given, "--control")) not in lengths or len(lengths) == 1:
        raise InputError(
            f"--control needs {control} and another length, and these are: {', '.join(map(str, lengths))}.",
            "Score them together.",
        )
    return control


def _across_lengths(
    marks: Sequence[Mark], merge: bool, options: ScoreOptions, mode: Mode
) -> Json | Unmeasured:
    if not merge or any(item.line.dataset in DATA_SET_TASKS or not item.line.context for item in marks):
        return Unmeasured("it takes one task or suite whose prompts fill known lengths")
    by_length = dict(sorted(grouped(marks, lambda line: line.context).items()))
    tasks = {frozenset(item.line.dataset for item in group) for group in by_length.values()}
    exact = {length: 100 * found.mean for length, group in by_length.items() if (found := estimate(group))}
    if len(tasks) > 1 or len(exact) < len(by_length):
        return Unmeasured("not every task has a score at every length")
    threshold: float | Unmeasured
    if options.control is None:
        threshold = effective.RULER_THRESHOLD if options.threshold is None else options.threshold
    else:
        control = _control_length(options.control, exact)
        unanswered = 100 * _share_unanswered(by_length[control])
        threshold = effective.threshold_from_control(exact.pop(control), unanswered)
    if isinstance(threshold, Unmeasured):
        return threshold
    relative, shown = options.control is not None, {n: round(score, 2) for n, score in exact.items()}
    # RULER holds its rounded scores against its line. Rounding would break a tie with a control's share.
    length = effective.effective_length(
        exact if relative else shown, threshold, contiguous=mode is Mode.STRICT, inclusive=relative
    )
    return {
        "length": length,
        "at_least": length == max(shown),
        "threshold": round(threshold, 2),
        "relative": relative,
        "averages": {name: round(mean, 2) for name, mean in asdict(effective.averages(shown)).items()},
    }


def _notes(marks: Sequence[Mark], found: Json | Unmeasured, options: ScoreOptions) -> list[str]:
    notes = []
    if any(item.unscored == NO_REPLY for item in marks):
        notes.append("Lines with no reply earn nothing, and the interval allows that they were right.")
    if any("began_in_thinking" in item.flags for item in marks):
        notes.append("Some replies begin inside a thought. If all do, give --starts-in-thinking.")
    thirteen = {item.line.dataset for item in marks} == set(SUITES["ruler"])
    if isinstance(found, dict) and not thirteen and options.threshold is None and options.control is None:
        notes.append("85.6 was set on RULER's own thirteen tasks. For other sets, give --control.")
    return notes


def score_files(paths: Sequence[Path], options: ScoreOptions) -> Json:
    """Scores run from 0 to 100. One that is absent is null, with its reason under "unmeasured"."""
    if (format_ := _choice("--format", options.format, [*FORMATS, "cases"])) == "cases":
        raise InputError("--format cases is no benchmark's.", "Grade such files with grade_files.")
    if options.judge or options.judge_model or options.online:
        raise InputError("--judge, --judge-model and --online are for --format cases.", "Leave them out.")
    mode = Mode(_choice("--mode", options.mode, list(Mode)))
    if options.threshold is not None and (options.control or not 0 <= options.threshold <= 100):
        raise InputError("--threshold is a score from 0 to 100, in place of --control.", "Give one of them.")
    lines = (line for file in _files(paths) for line in read_predictions(file, format_, options.dataset))
    marks = _with_contexts([mark(line, mode, options.starts_in_thinking) for line in lines])
    # As many decimals as the benchmark's own scorer gives.
    summaries = _Summaries(4 if format_ == "leval" else 2)
    data_sets = list(map(summaries.of_data_set, _data_sets(marks)))
    names = [data_set["dataset"].removesuffix(STAND_IN) for data_set in data_sets]
    in_a_suite = len(set(names)) == len(names) and any(set(names) <= set(suite) for suite in SUITES.values())
    merge = len(names) == 1 or in_a_suite
    overall, rows = summaries.of(marks, merge), summaries.by_length(marks) if merge else []
    found = _across_lengths(marks, merge, options, mode)
    unmeasured = {}
    if overall["score"] is None:
        unmeasured["score"] = (
            "a data set has no scored line" if merge else "these scores are of different kinds"
        )
    wanted = format_ == "ruler" or options.control is not None or options.threshold is not None
    if isinstance(found, Unmeasured) and wanted:
        unmeasured["effective"] = found.reason
    return {
        **overall,
        "mode": mode.value,
        "format": format_,
        "unscored_reasons": dict(Counter(item.unscored for item in marks if item.unscored)),
        **{flag: sum(flag in item.flags for item in marks) for flag in _FLAGS},
        "by_length": rows,
        "effective": None if isinstance(found, Unmeasured) else found,
        "datasets": data_sets,
        "unmeasured": unmeasured,
        "notes": _notes(marks, found, options),
    }
