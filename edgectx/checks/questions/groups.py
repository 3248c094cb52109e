"""The scores of each language and each tag among a set of cases, which their mean would hide."""

from collections.abc import Iterable, Sequence

from edgectx.core.sample_data import Json

LANGUAGE_NAMES = {"en": "English", "zh": "Chinese"}


def _summary(scores: Sequence[float | None]) -> Json:
    """A case that could not be scored stays in the count, and earns nothing."""
    passed = sum(score for score in scores if score is not None)
    return {
        "score": passed / len(scores),
        "passed": round(passed),
        "asked": len(scores),
        "unscored": scores.count(None),
    }


def score_groups(cases: Iterable[tuple[Json, float | None]]) -> Json:
    """Takes each case's `language` and `tags`, with its score. Gives `languages` and `tags`, each by name."""
    found: dict[str, dict[str, list[float | None]]] = {"languages": {}, "tags": {}}
    for groups, score in cases:
        found["languages"].setdefault(groups["language"], []).append(score)
        for tag in dict.fromkeys(groups["tags"]):
            found["tags"].setdefault(tag, []).append(score)
    return {kind: {name: _summary(each[name]) for name in sorted(each)} for kind, each in found.items()}
