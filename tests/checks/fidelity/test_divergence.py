import numpy as np
import pytest

from edgectx.agent.distributions import WATCHED, Watcher, log_softmax, pack, unpack
from edgectx.checks.fidelity.divergence import divergence, from_a_list, lower_bound

TOKENS, VOCABULARY = 256, 4000


def watched(logits, tokens=None):
    watcher = Watcher({"x": tokens} if tokens else {}, tokens is None)
    for row in logits.astype(np.float32):
        watcher.see(row)
    result = watcher.result()
    return unpack(next(iter(result["watched"].values()))), result.get("chosen")


@pytest.mark.parametrize("noise", [0.05, 0.3, 0.7])
@pytest.mark.parametrize("seed", range(3))
def test_the_estimate_is_within_a_tenth_of_the_whole_vocabulary_s_and_the_bounds_are_below_it(seed, noise):
    random = np.random.default_rng(seed)
    control = random.normal(0, 3, (TOKENS, VOCABULARY))
    reference = control + random.normal(0, 0.5, control.shape)
    board = reference + random.normal(0, noise, control.shape)
    p, q = (np.array([log_softmax(row) for row in each]) for each in (reference, board))
    exact = (np.exp(p) * (p - q)).sum(axis=1).mean()

    drawn_from, tokens = watched(control)
    ours, theirs = (watched(each, tokens)[0] for each in (reference, board))
    assert divergence(ours, theirs, drawn_from).mean() == pytest.approx(exact, rel=0.1)
    lists = [{int(token): row[token] for token in np.argsort(-row)[:20]} for row in q]
    listed = [from_a_list(ours[at], tokens[at * WATCHED :], each) for at, each in enumerate(lists)]
    assert 0.3 * exact < np.mean(listed) <= lower_bound(ours, theirs).mean() * 1.02 < exact
    assert divergence(ours, ours, drawn_from).max() == 0


def test_a_value_crosses_the_link_in_two_characters_and_one_that_is_not_finite_as_the_least_likely():
    row = np.array([0.0, -0.004, -12.345, -np.inf, np.nan] * 5)
    assert len(pack([row] * 128)) == 2 * 25 * 128
    assert unpack(pack([row]))[0, :5] == pytest.approx([0, -0.004, -12.345, -32, -32], abs=0.008)
