"""LongBench's metrics for labels and numbers."""

import re

from edgectx.checks.benchmarks.scoring.expected import Expected
from edgectx.checks.benchmarks.scoring.matching import whole


def _labels_found(reply: str, gold: str, classes: tuple[str, ...]) -> list[str]:
    """Drops the labels that are part of the gold one. As in LongBench, the one after a dropped one stays."""
    kept, dropped = [], False
    for label in (label for label in classes if label in reply):
        dropped = not dropped and label in gold and label != gold
        if not dropped:
            kept.append(label)
    return kept


def label_share(reply: str, expected: Expected) -> float:
    found = {gold: _labels_found(reply, gold, expected.classes) for gold in expected.answers}
    return max(1 / len(labels) if gold in labels else 0.0 for gold, labels in found.items())


def only_the_label(reply: str, expected: Expected) -> float:
    named = []
    # Longest first, so that a label inside another is not taken for a second guess.
    for label in sorted(filter(str.strip, expected.classes), key=len, reverse=True):
        reply, count = whole(label).subn("\n", reply)
        named += [label] if count else []
    return float(len(named) == 1 and named[0] in expected.answers)


def _numbers_right(reply: str, gold: str) -> list[bool]:
    # The gold is a count, or a paragraph's name such as "Paragraph 7".
    return [number in re.findall(r"\d+", gold)[:1] for number in re.findall(r"\d+", reply)]


def number_share(reply: str, gold: str) -> float:
    right = _numbers_right(reply, gold)
    return sum(right) / len(right) if right else 0.0


def only_the_number(reply: str, gold: str) -> float:
    return float(number_share(reply, gold) == 1)
