"""Every metric by name, in both modes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from edgectx.checks.benchmarks.scoring import choices, leval, longbench, matching, overlap
from edgectx.checks.benchmarks.scoring.expected import Expected
from edgectx.checks.questions.reply import runaway, without_thinking
from edgectx.core.sample_data import Json


class Mode(StrEnum):
    # The benchmark's own rules, faults included: for figures to set beside published ones.
    COMPATIBLE = "compatible"
    # No credit for part of a word, a list of guesses or a default letter: for gates.
    STRICT = "strict"


_Rule = Callable[[str, Expected], float]


@dataclass(frozen=True)
class Scorer:
    compatible: _Rule
    strict: _Rule
    # Right answers in other words lose marks and wrong ones earn some, so no gate should rest on it.
    free_text: bool = False


def _best(rule: Callable[[str, str], float]) -> _Rule:
    return lambda reply, expected: max(rule(reply, gold) for gold in expected.answers)


def _overlap(rule: Callable[[str, str], float]) -> Scorer:
    return Scorer(_best(rule), _best(rule), free_text=True)


# The names are stored with samples.
SCORERS = {
    "match_all": Scorer(matching.share_found, matching.share_named),
    "match_words": Scorer(matching.share_found, matching.share_listed),
    "match_part": Scorer(matching.any_found, matching.any_named, free_text=True),
    "keywords": Scorer(matching.share_found_in_same_case, matching.share_named),
    "boxed": Scorer(matching.last_box, matching.last_box),
    "f1": _overlap(overlap.f1),
    "f1_zh": _overlap(overlap.f1_chinese),
    "longbench_rouge": _overlap(overlap.longbench_rouge),
    "longbench_rouge_zh": _overlap(overlap.longbench_rouge_chinese),
    "code_similarity": _overlap(overlap.code_likeness),
    "classification": Scorer(longbench.label_share, longbench.only_the_label),
    "number": Scorer(_best(longbench.number_share), _best(longbench.only_the_number)),
    "longbench_choice": Scorer(_best(choices.longbench_v2), _best(choices.exactly_the_letters)),
    "rouge_1": _overlap(overlap.rouge_1),
    "rouge_2": _overlap(overlap.rouge_2),
    "rouge_l": _overlap(overlap.rouge_l),
    "leval_choice": Scorer(_best(choices.leval_single), _best(choices.exactly_the_letters)),
    "leval_choices": Scorer(_best(choices.leval_multiple), _best(choices.exactly_the_letters)),
    "leval_sum": Scorer(_best(leval.sum_result), _best(leval.sum_result_strictly)),
    "leval_output": Scorer(_best(leval.program_output), _best(leval.program_output_strictly)),
    "leval_verdicts": Scorer(_best(leval.true_or_false), _best(leval.true_or_false_strictly)),
    "leval_exam": Scorer(_best(leval.exam), _best(leval.exam_strictly), free_text=True),
}


def score_answer(metric: str, expected: Mapping[str, Any], answer: str, mode: Mode) -> float:
    """From 0 to 1. `expected` has the fields of Expected. `answer` is what followed the answer prefix."""
    key, reply = Expected.model_validate(expected), without_thinking(answer)
    if key.first_line:
        reply = reply.lstrip("\n").partition("\n")[0]
    rules = SCORERS[metric]
    return (rules.strict if Mode(mode) is Mode.STRICT else rules.compatible)(reply, key)


def runaway_answer(expected: Mapping[str, Any], answer: str, marker: str | None, cut: bool = False) -> Json:
    """How an answer fails to stop. A task that reads only the first line asks for a text to be continued."""
    key = Expected.model_validate(expected)
    return {} if key.first_line else runaway(answer, marker, cut, key.answers)
