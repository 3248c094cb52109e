"""Recall@K, reciprocal rank and NDCG@K, as trec_eval defines them."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True)
class Ranked:
    recall: float
    reciprocal_rank: float
    ndcg: float


def _discounted(gains: Iterable[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))


def score_ranking(ranking: Sequence[Iterable[Name]], grades: Mapping[Name, int], k: int) -> Ranked | None:
    """Each place lists the labels that it satisfies, and a label counts at its first place only.

    A place that satisfies several recalls them all, and gains the best of their grades.
    None where nothing is labelled relevant, which is neither zero nor a pass.
    """
    unseen = {name: grade for name, grade in grades.items() if grade > 0}
    if not unseen:
        return None
    ideal = sorted(unseen.values(), reverse=True)
    found = [[unseen.pop(name) for name in names if name in unseen] for names in ranking]
    first = next((rank for rank, gains in enumerate(found, 1) if gains), math.inf)
    return Ranked(
        recall=sum(map(len, found[:k])) / len(ideal),
        reciprocal_rank=1 / first,
        ndcg=_discounted(max(gains, default=0) for gains in found[:k]) / _discounted(ideal[:k]),
    )
