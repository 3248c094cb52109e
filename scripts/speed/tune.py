"""`tune` against a gate for every combination, on a generated model."""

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


def tune():
    with tempfile.TemporaryDirectory() as scratch:
        options = {
            "model": write_tiny(Path(scratch, "tiny.gguf")),
            "board": "local",
            "require": "8k",
            "max_ttft": "none",
        }
        options |= {"checks": "perplexity", "max_control_perplexity": 1e9, "max_perplexity_ratio": 1e9}
        options["max_kv"] = int(0.6 * 8192 * KV_BYTES_A_TOKEN)
        began = time.perf_counter()
        assert find_settings(TuneOptions(**options), Progress()).winner.candidate.cache == "q8_0"
        tuned = time.perf_counter()
        for kind, flash, ubatch, threads in product(
            ("f16", "q8_0", "q4_0"), (True, False), (512, 128), {1, THREADS}
        ):
            if flash or kind == "f16":
                settings = {
                    "cache_type_k": kind,
                    "cache_type_v": kind,
                    "flash_attn": flash,
                    "ubatch": ubatch,
                }
                edgectx.measure(edgectx.GateOptions(**options, **settings, threads=threads))
        yield "tune over trying every combination", (tuned - began) / (time.perf_counter() - tuned), 1 / 3
