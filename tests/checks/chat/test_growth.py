"""Tells a leak from memory that levels off, in made-up soaks."""

import random

import pytest

from edgectx.checks.soak.growth import growth

MIB = 2**20


def found(held, requests=1000):
    return growth([(at, int(held(at))) for at in range(requests // 40, requests + 1, requests // 40)], MIB)


@pytest.mark.parametrize("seed", range(5))
def test_a_small_leak_shows_through_noise(seed):
    noise = random.Random(seed)
    leak = found(lambda at: 20_000 * at + noise.uniform(0, MIB))
    assert leak.is_steady
    assert leak.bytes_a_request == pytest.approx(20_000, rel=0.2)


def test_a_leak_in_steps_is_one():
    assert found(lambda at: at // 200 * 64 * MIB).keeps_rising


@pytest.mark.parametrize(
    "held",
    [
        lambda at: min(at, 550) * MIB,
        lambda at: at % 110 * 50_000,
        lambda at: 64 * MIB * (at > 990),
        lambda at: -at * MIB,
    ],
    ids=["a bounded cache", "a garbage collector", "one late step", "shrinking"],
)
def test_these_are_no_leaks(held):
    assert not found(held).keeps_rising


def test_growth_that_begins_late_is_in_doubt():
    late = found(lambda at: max(0, at - 750) * MIB)
    assert (late.is_rising, late.keeps_rising) == (True, False)
