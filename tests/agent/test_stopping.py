"""A timing takes no more of the board's time than its figure needs."""

import hashlib
import time
from itertools import accumulate

import pytest

from edgectx.agent import prompts, steps
from edgectx.agent.stopping import is_steady
from edgectx.core.kinds import ANSWER
from tests.agent.test_steps import loaded
from tests.support.simulated import Simulated, prefills, seconds

_NO_LIMITS = dict.fromkeys(("max_memory", "max_swap", "cool_to", "heat_soak"))


@pytest.fixture
def paced(tiny, tmp_path, monkeypatch):
    """The real engine, on a clock by which each token takes a hundredth of a second."""
    engine, now = loaded(tiny, 4096), [0.0]
    decode = engine._llama.decode

    def timed_decode(tokens, outputs):
        decode(tokens, outputs)
        now[0] += len(tokens) / 100

    monkeypatch.setattr(engine._llama, "decode", timed_decode)
    clock = type("Clock", (), {"perf_counter": lambda: now[0], "monotonic": time.monotonic})
    monkeypatch.setattr(steps, "time", clock)
    packed = prompts.pack([9] * 3800)
    (file := tmp_path / hashlib.sha256(packed).hexdigest()).write_bytes(packed)
    return engine, {"prompt": {"file": file, "keep": 3800, "then": []}}


@pytest.mark.parametrize(
    ("limit_s", "ends", "stopped"),
    [
        (16, [512, 1024, 1536, 1664], "ttft"),
        (36, [*range(512, 3800, 512), 3800], None),
    ],
    ids=["lost", "marginal"],
)
def test_a_lost_prefill_ends_just_past_the_limit_and_a_marginal_one_keeps_its_batches(
    paced, limit_s, ends, stopped
):
    engine, step = paced
    limits = {"max_ttft": limit_s + 0.1, "ttft_margin": 0.15, **_NO_LIMITS}
    done = engine.prefill(step | limits | {"marks": [], "anchors": []})
    assert ([tokens for tokens, *_ in done["curve"][1:]], done["stopped"]) == (ends, stopped)


@pytest.mark.parametrize(("until_steady", "decoded"), [(True, 31), (False, 200)])
def test_steady_decoding_is_timed_briefly_unless_it_decides(paced, until_steady, decoded):
    engine, step = paced
    step["prompt"]["keep"] = 64
    how = {"anchor": 0, "least": 32, "most": 32, "room": 256, "timed_s": 1.995, "until_steady": until_steady}
    assert engine.generate(step | how)["decode_tps"] == pytest.approx(100)
    assert len(engine._cache.tokens) == 64 + decoded


def test_a_hiccup_or_a_very_short_answer_is_not_steady():
    assert is_steady(list(accumulate([0.02] * 32)))
    assert not is_steady(list(accumulate([0.02] * 20 + [0.1] + [0.02] * 11)))
    assert not is_steady(list(accumulate([0.001] * 32)))


def test_a_guess_that_is_too_slow_gets_no_checks(smol):
    board = Simulated(slowdowns=(1.0, 1.05))
    result = board.measure(smol, max_ttft=seconds(5120 - 64) * 1.01)
    assert (result.verdict.max_context, prefills(board)) == (4864, [8192, 5120, 4864])
    assert [sample.target.length for sample in board.samples if sample.kind is ANSWER] == [4096, 2048, 4864]
