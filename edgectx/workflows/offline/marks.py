"""One line's score, and the summary of many."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from edgectx.checks.benchmarks.scoring.scorers import Mode, runaway_answer, score_answer
from edgectx.checks.questions.interval import Estimate, mean_of_means, mean_with_interval
from edgectx.checks.questions.reply import began_in_thinking, cut_off_in_thinking, without_echo
from edgectx.model.turns import turn_marker_in
from edgectx.workflows.offline.predictions import Prediction

NO_REPLY = "no reply"
# L-Eval reports the geometric mean of these three.
ROUGE_METRICS = ("rouge_1", "rouge_2", "rouge_l")

Key = TypeVar("Key")


@dataclass(frozen=True)
class Mark:
    # Without its texts, which may be long.
    line: Prediction
    # By metric. Empty where the line is unscored.
    scores: dict[str, float]
    unscored: str | None = None
    # Any of "empty", "echoed", "cut_off_in_thinking", "began_in_thinking", "past_its_turn" and "looped".
    flags: tuple[str, ...] = ()


def mark(line: Prediction, mode: Mode, starts_in_thinking: bool) -> Mark:
    kept = replace(line, expected={}, reply=None, prompt="")
    if line.metric is None:
        return Mark(kept, {}, "left to a judge")
    if not line.expected["answers"]:
        return Mark(kept, {}, "no expected answer")
    if line.reply is None:
        return Mark(kept, {}, NO_REPLY)
    said = without_echo(line.reply, line.prompt)
    reply = "<think>" + said if starts_in_thinking else said
    flags = {
        "empty": not said.strip(),
        "echoed": said != line.reply,
        "cut_off_in_thinking": cut_off_in_thinking(reply),
        "began_in_thinking": began_in_thinking(reply),
    }
    metrics = ROUGE_METRICS if line.metric == "rouge_l" else (line.metric,)
    scores = {metric: score_answer(metric, line.expected, reply, mode) for metric in metrics}
    fault = runaway_answer(line.expected, reply, turn_marker_in(said))
    if fault and mode is Mode.STRICT:
        scores = dict.fromkeys(metrics, 0.0)
    return Mark(kept, scores, None, tuple(flag for flag, raised in (flags | fault).items() if raised))


def grouped(marks: Iterable[Mark], key: Callable[[Prediction], Key | None]) -> dict[Key, list[Mark]]:
    """In the order of first appearance. Lines without the key are in no group."""
    groups = defaultdict(list)
    for item in marks:
        if (value := key(item.line)) is not None:
            groups[value].append(item)
    return dict(groups)


def of_metric(marks: Sequence[Mark], metric: str) -> Estimate:
    scores = [item.scores[metric] for item in marks if item.scores]
    return mean_with_interval(scores, sum(item.unscored == NO_REPLY for item in marks))


def _of_one_kind(marks: Sequence[Mark]) -> Estimate | None:
    if not (metrics := next((item.scores for item in marks if item.scores), None)):
        return None
    each = [of_metric(marks, metric) for metric in metrics]
    bounds = zip(*((part.mean, part.low, part.high) for part in each), strict=True)
    return Estimate(*(math.prod(values) ** (1 / len(each)) for values in bounds))


def _evenly(estimates: Iterable[Estimate | None]) -> Estimate | None:
    parts = list(estimates)
    measured = [part for part in parts if part]
    return mean_of_means(measured) if parts and len(measured) == len(parts) else None


def _of_data_set(marks: Sequence[Mark]) -> Estimate | None:
    if marks[0].line.dataset == "topic_retrieval_longchat":
        return _evenly(map(_of_one_kind, grouped(marks, lambda line: line.part).values()))
    return _of_one_kind(marks)


def estimate(marks: Sequence[Mark]) -> Estimate | None:
    """Each data set weighs the same. None if one of them has no score."""
    return _evenly(map(_of_data_set, grouped(marks, lambda line: line.dataset).values()))
