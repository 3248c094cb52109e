"""Which of two runs' quality figures and cases can be compared.

The system prompt, the documents and the retrieval are part of the product: a case that they break is a
regression. The cases, the judge and the timed prompts are the yardstick: a change in those must not show as
one, nor hide one.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from edgectx.checks.check import MODEL_DEPENDENT, Stage
from edgectx.checks.loaded import CHECKS
from edgectx.core.figures import EarlierAnswer
from edgectx.metrics.score import Score
from edgectx.search.inputs import AskedCase, Inputs

_CHECK_OF = {metric.name: check for check in CHECKS for metric in check.metrics}
_SCORES = {metric.name for check in CHECKS for metric in check.metrics if isinstance(metric, Score)}
# Beside its question, what a case is matched by: the closest match first.
_KNOWN_BY = (("grading_hash", "evidence_hash"), ("grading_hash", "id"), ("grading_hash",), ("id",), ())
# More or fewer questions estimate the same score, and a reference is known by its hash and not its name.
_NO_PART_IN_A_SCORE = ("questions", "model")
_IN_A_TIMED_PROMPT = {"system": "system prompt", "corpus": "corpus", "seed": "seed", "images": "images"}
OTHER_PROMPTS = (
    "the timed prompts have changed (with edgectx's version, the chat template, checks or lengths)"
)


def _other_timed_prompt(name: str, then: Inputs, now: Inputs, length: int) -> str | None:
    before, after = (each.timed_prompts.get(length) for each in (then, now))
    if before == after:
        return None
    causes = [part for part in _IN_A_TIMED_PROMPT if then.differs(now, part)]
    # A system prompt leaves the same needles to be found. Perplexity it can move by its whole tolerance.
    if causes == ["system"] and name in _SCORES:
        return None
    if causes:
        return f"the timed prompts have changed with the {_IN_A_TIMED_PROMPT[causes[0]]}"
    # Another model may have other tokens for the same text.
    if None in (before, after) or then.differs(now, "model"):
        return None
    return OTHER_PROMPTS


def _asks_otherwise(name: str, then: Inputs, now: Inputs, length: int) -> bool:
    before, after = (each.described.get(name, {}) for each in (then, now))
    # What changes the timed prompts changes a task's filler too, and leaves it the same task.
    refilled = then.timed_prompts.get(length) != now.timed_prompts.get(length)
    refilled = refilled or then.differs(now, "model") or then.differs(now, "corpus")
    ignored = (*_NO_PART_IN_A_SCORE, *(MODEL_DEPENDENT if refilled else ()))
    return any(before.get(key) != after.get(key) for key in before | after if key not in ignored) or any(
        _asks_otherwise(part, then, now, length) for part in before.get("decided_by", ())
    )


def why_not_compared(name: str, then: Inputs, now: Inputs, length: int) -> str | None:
    """Takes a metric's name. Speed and memory are always compared."""
    if name in then.case_groups | now.case_groups:
        if then.differs(now, "grading"):
            return "another version of edgectx graded the answers, by other rules"
        shared = any(_graded_before(name, then, now, length))
        return None if shared else "the two runs have no case in common"
    check = _CHECK_OF.get(name)
    if check and check.stage is Stage.TIMED and (reason := _other_timed_prompt(name, then, now, length)):
        return reason
    if _asks_otherwise(check.name if check else name, then, now, length):
        return "the check's own prompts or files have changed"
    return None


Pair = tuple[AskedCase, AskedCase]


def pair_off(
    before: Sequence[AskedCase], after: Sequence[AskedCase], key: Callable[[AskedCase], Hashable]
) -> tuple[list[Pair], list[AskedCase], list[AskedCase]]:
    """Pairs the cases whose key is on each side once. Also gives those that are left on each side."""
    counts = [Counter(map(key, side)) for side in (before, after)]
    single = {key(case): case for case in before if all(count[key(case)] == 1 for count in counts)}
    pairs = [(single[key(case)], case) for case in after if key(case) in single]
    return pairs, [c for c in before if key(c) not in single], [c for c in after if key(c) not in single]


def match_cases(then: Inputs, now: Inputs) -> tuple[list[Pair], list[AskedCase], list[AskedCase]]:
    """The cases in common, those that are gone, and the new ones.

    A case is known by its question, since ids are renumbered. The rest tells apart those that ask the same.
    """
    pairs: list[Pair] = []
    gone, new = list(then.cases), list(now.cases)
    for fields in _KNOWN_BY:
        found, gone, new = pair_off(gone, new, attrgetter("group", "question_hash", *fields))
        pairs += found
    return sorted(pairs, key=lambda pair: (pair[1].group, pair[1].number)), gone, new


def _graded_before(
    group: str, then: Inputs, now: Inputs, length: int
) -> Iterator[tuple[EarlierAnswer, AskedCase]]:
    for before, after in match_cases(then, now)[0]:
        if after.group == group and length in before.scores:
            earlier = EarlierAnswer(after.number, after.question, before.scores[length])
            if then.differs(now, "judge") or before.grading_hash != after.grading_hash:
                earlier = replace(earlier, regraded=before.answer_hashes[length])
            yield earlier, after


def earlier_answers(group: str, then: Inputs, now: Inputs, length: int) -> tuple[EarlierAnswer, ...]:
    """How the later run's cases did in the earlier one, as far as that had them."""
    return tuple(earlier for earlier, _ in _graded_before(group, then, now, length))


def in_common(
    name: str, then: Inputs, now: Inputs, length: int, figures: tuple[float, float]
) -> tuple[float, float] | None:
    """Two runs' figures as they can be compared: of cases, over those in common. None if they can't be."""
    if why_not_compared(name, then, now, length):
        return None
    if name not in then.case_groups:
        return figures
    scores = [
        (earlier.score, earlier.counted(case.scores[length], case.answer_hashes[length]))
        for earlier, case in _graded_before(name, then, now, length)
        if length in case.scores
    ]
    before, after = (sum(pair[side] for pair in scores) for side in (0, 1))
    return (before / len(scores), after / len(scores)) if scores else None
