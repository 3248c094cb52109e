"""SuperCLUE-RAG over many answers: total, document contribution, correlations, and agreement with people."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import correlation, fmean

from edgectx.checks.rag.grading.judge import Ability
from edgectx.checks.rag.grading.superclue import ABILITIES
from edgectx.core.sample_data import Json

FORMULA = "mean over pairs of (with - without) / without, on scores from 1 to 5"
PAIRED = ("refusal", "integration")
# From a mean rating to the scale of 20 to 100 on which such scores are published.
_SHOWN = 20
_MIN_MODELS = 3


@dataclass(frozen=True)
class Rated:
    """One question. Each side is a rubric as JSON, whose score is None where it could not be rated."""

    id: str
    ability: str
    with_documents: Json
    # None where it was not asked so.
    without_documents: Json | None = None


def _accuracy(rubric: Json) -> float:
    return float(rubric["ratings"]["accuracy"]["level"])


def contribution(pairs: Sequence[tuple[float, float]]) -> float | None:
    """Of pairs (without, with). The mean of the rates, which is not the rate of the means."""
    return fmean((aided - alone) / alone for alone, aided in pairs) if pairs else None


def _contribution(rated: Sequence[Rated]) -> Json:
    asked = [(each.without_documents, each.with_documents) for each in rated if each.ability in PAIRED]
    whole = [
        (alone, aided) for alone, aided in asked if alone and None not in (alone["score"], aided["score"])
    ]
    pairs = [(alone["score"], aided["score"]) for alone, aided in whole]
    return {
        "value": contribution(pairs),
        "formula": FORMULA,
        # Extraction and alignment favour the answer that saw the documents.
        "accuracy_alone": contribution([(_accuracy(alone), _accuracy(aided)) for alone, aided in whole]),
        "difference": fmean(aided - alone for alone, aided in pairs) if pairs else None,
        "pairs": len(pairs),
        "omitted": len(asked) - len(pairs),
        "reason": None
        if pairs
        else "no refusal or integration case was rated with and without its documents",
    }


def _ability(rubrics: Sequence[Json]) -> Json:
    scores = [rubric["score"] for rubric in rubrics if rubric["score"] is not None]
    reasons = Counter(rubric["reason"] for rubric in rubrics if rubric["score"] is None)
    return {
        "score": _SHOWN * fmean(scores) if scores else None,
        "scored": len(scores),
        "unscored": len(rubrics) - len(scores),
        "unscored_reasons": dict(reasons),
    }


def summarise(rated: Sequence[Rated]) -> Json:
    """The total is the mean over questions, so an ability with more of them weighs more."""
    abilities = {
        name: _ability([each.with_documents for each in rated if each.ability == name]) for name in ABILITIES
    }
    absent = [name for name, ability in abilities.items() if ability["score"] is None]
    rubrics = [each.with_documents for each in rated]
    scored = [rubric for rubric in rubrics if rubric["score"] is not None]
    return {
        "total": _ability(rubrics)["score"],
        "partial": bool(absent),
        "absent": absent,
        "scored": len(scored),
        "unscored": len(rubrics) - len(scored),
        "abilities": abilities,
        "contribution": _contribution(rated),
        "judges": sorted({rubric["judge"] for rubric in scored}),
        "derived": any(rubric["derived"] for rubric in scored),
    }


def correlations(models: Sequence[Mapping[Ability, float | None]]) -> list[Json]:
    """Pearson's, between abilities, over the models that have both."""
    found = []
    for first, second in combinations(ABILITIES, 2):
        both = [
            (x, y) for model in models if (x := model[first]) is not None and (y := model[second]) is not None
        ]
        xs, ys = [x for x, _ in both], [y for _, y in both]
        reason = None
        if len(both) < _MIN_MODELS:
            reason = f"fewer than {_MIN_MODELS} entries have both"
        elif min(max(xs) - min(xs), max(ys) - min(ys)) < 1e-9:
            reason = "one of them is the same in every entry"
        value = None if reason else correlation(xs, ys)
        found.append({"between": [first, second], "r": value, "entries": len(both), "reason": reason})
    return found


def agreement(pairs: Sequence[tuple[int, int]]) -> Json:
    """Between two raters' levels: Cohen's kappa with quadratic weights, and how often they are the same."""
    observed = fmean((first - second) ** 2 for first, second in pairs)
    firsts, seconds = Counter(first for first, _ in pairs), Counter(second for _, second in pairs)
    by_chance = (
        sum(m * n * (a - b) ** 2 for a, m in firsts.items() for b, n in seconds.items()) / len(pairs) ** 2
    )
    return {
        "ratings": len(pairs),
        "exact": fmean(first == second for first, second in pairs),
        "weighted_kappa": 1 - observed / by_chance if by_chance else None,
        "reason": None if by_chance else "every rating is the same level",
    }
