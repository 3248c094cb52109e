"""`tune` against trying every combination of its settings, on generated models."""

import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import edgectx
from edgectx.options import TuneOptions
from edgectx.util.progress import Progress
from edgectx.workflows.tune.session import tune as find_settings
from scripts.speed.common import THREADS
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny

# The check is made, and costs its time, but random weights can't fail it.
ANY_QUALITY = {"checks": "perplexity", "max_control_perplexity": 1e9, "max_perplexity_ratio": 1e9}
THREAD_COUNTS = sorted({max(1, THREADS // 2), THREADS}, reverse=True)
# What the default settings reach within the memory limit.
DEFAULT_REACH = 4096


def combinations():
    """All that tune may try by default, and that the engine takes."""
    for kind, flash, ubatch, threads in product(
        ("f16", "q8_0", "q4_0"), (True, False), (512, 128), THREAD_COUNTS
    ):
        if flash or kind == "f16":
            cache = {"cache_type_k": kind, "cache_type_v": kind}
            yield cache | {"flash_attn": flash, "ubatch": ubatch, "threads": threads}


def timed(work):
    began = time.perf_counter()
    outcome = work()
    return time.perf_counter() - began, outcome


def winner_of(options):
    return find_settings(TuneOptions(**options, thread_counts=THREAD_COUNTS), Progress()).winner


def required_length(folder):
    options = {"model": write_tiny(folder / "tiny.gguf"), "board": "local", "require": "8k", **ANY_QUALITY}
    options |= {"max_ttft": "none", "max_kv": int(0.6 * 8192 * KV_BYTES_A_TOKEN)}
    tune_s, winner = timed(lambda: winner_of(options))
    assert winner.candidate.cache == "q8_0"
    every_s, _ = timed(lambda: [edgectx.measure(edgectx.GateOptions(**options, **s)) for s in combinations()])
    yield "tune over trying every combination", tune_s / every_s, 1 / 3


def most_context(folder):
    """The limits pull apart: memory stops the default settings, and TTFT stops the smaller caches."""
    model = write_tiny(folder / "wide.gguf", heads=8, kv_heads=8, head_size=64)
    options = {"model": model, "board": "local", **ANY_QUALITY}
    row = edgectx.measure(edgectx.Options(**options, lengths=[DEFAULT_REACH], threads=THREADS)).lengths[0]
    half_a_step = row.kv_bytes * 128 // DEFAULT_REACH
    options |= {"max_memory": row.peak_memory_bytes + half_a_step, "max_ttft": 3 * row.ttft_s}

    def verdict(settings):
        """A plain `edgectx run`: one shared pass, refined to 256 tokens."""
        result = edgectx.measure(edgectx.Options(**options, **settings))
        assert result.exit_code != 3, result.error
        print(*settings.values(), result.verdict.max_context, result.verdict.limited_by, file=sys.stderr)
        return result.verdict.max_context or 0

    tune_s, winner = timed(lambda: winner_of(options))
    every_s, most = timed(lambda: max(map(verdict, combinations())))
    yield "without --require: the most tokens of any combination", most, None
    yield "without --require: the tokens that tune falls short by", most - winner.context, 256
    yield "without --require: tune's time over a run for every combination", tune_s / every_s, 1 / 5


def tune():
    with tempfile.TemporaryDirectory() as scratch:
        yield from required_length(Path(scratch))
        yield from most_context(Path(scratch))
