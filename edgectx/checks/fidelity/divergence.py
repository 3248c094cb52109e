"""KL divergence at each scored token, from the few log-probabilities that cross the link."""

from collections.abc import Mapping, Sequence

import numpy as np

from edgectx.agent.distributions import BEST, Array

# A drawn token that the board finds far likelier than the reference does would outweigh all the others.
_MAX_LOG_RATIO = 3.0


def _over_groups(p: Array, q: Array) -> Array:
    """Each row is normalised first, since rounding leaves it a little off."""
    p, q = (each - np.logaddexp.reduce(each, axis=-1, keepdims=True) for each in (p, q))
    summed: Array = (np.exp(p) * (p - q)).sum(axis=-1)
    return summed


def lower_bound(reference: Array, board: Array) -> Array:
    """With all but the best tokens taken as one outcome, which can only hide a difference."""
    groups = [*range(BEST), -1]
    return _over_groups(reference[:, groups], board[:, groups])


def divergence(reference: Array, board: Array, drawn_from: Array) -> Array:
    """The lower bound, and an estimate of what it hides from the drawn tokens.

    They were drawn from `drawn_from`, the reference at the control, so each is weighted by how much
    likelier it is here. For a ratio r of probabilities, r - 1 - log r has the divergence as its mean, and is
    never negative.
    """
    p, q, drawn = (each[:, BEST:-1] - each[:, -1:] for each in (reference, board, drawn_from))
    ratio = np.minimum(q - p, _MAX_LOG_RATIO)
    among_others = (np.exp(p - drawn) * (np.expm1(ratio) - ratio)).mean(axis=1)
    total: Array = lower_bound(reference, board) + np.exp(reference[:, -1]) * among_others
    return total


def from_a_list(reference: Array, watched: Sequence[int], listed: Mapping[int, float]) -> float:
    """One token's lower bound, from the tokens that an engine's own list shares with the reference's."""
    both = [at for at, token in enumerate(watched[:BEST]) if token in listed]
    p, q = reference[both], np.array([listed[watched[at]] for at in both], dtype=np.float64)
    only_here = np.logaddexp.reduce([reference[-1], *np.delete(reference[:BEST], both)])
    # A list's values are rounded, and may add up to a little over 1.
    unlisted = np.log(max(1 - np.exp(q).sum(), 1e-6))
    return float(_over_groups(np.append(p, max(only_here, np.log(1e-6))), np.append(q, unlisted)))
