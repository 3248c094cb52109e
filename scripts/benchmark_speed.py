"""What does a verdict cost, beside the floor of one bare prefill? Keep the machine idle.

Usage: .venv/bin/python -m scripts.benchmark_speed [PART ...]

run        the default run against the floor, and what watching the engine costs it
limits     a refined verdict that a TTFT, KV or memory limit binds near 5k, against one prefill of that length
server     a default gate on llama-server, against that server's own prefill
answer_on  the board's tokens for RULER with --answer-on host, against the board alone
plan       `plan` against `run` under three memory limits, on both sizes of the model
tune       `tune`, with and without --require, against trying every combination, on generated models
agree      a shared pass against --cold, five times each
today      llama.cpp's own tools against their own floor

llama.cpp's programs are taken from the folder in EDGECTX_TEST_BIN, or the PATH.
"""

import compileall
import os
import sys
import tempfile
import time
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median

import psutil
from tabulate import tabulate

import edgectx
from edgectx.util.progress import Progress
from scripts.speed.answer_on import answer_on
from scripts.speed.common import THREADS, command, floor_s, model, prepared
from scripts.speed.plan import plan
from scripts.speed.server import server
from scripts.speed.tune import tune
from scripts.todays_way import todays_way

LENGTHS, BOUND = (2048, 4096, 8192), 5120
REPEATS = 5
AGREEING_LENGTHS = "1k,2k,3k"


def watching_share():
    """The CPU time of all but the engine, over the 4k prefill's own. At worst, each second of it is lost."""

    @cache
    def watchers():
        commands = {each: each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"])}
        home = os.environ["EDGECTX_HOME"]
        (supervisor,) = (each for each, words in commands.items() if "start" in words and home in words[1])
        return psutil.Process(), supervisor

    def others_s():
        """With the shells that the host has started."""
        return sum(sum(process.cpu_times()[:4]) for process in watchers())

    class Watch(Progress):
        def stage(self, title):
            if "reading the prompt" in title or "answering" in title:
                marks.append((others_s(), time.perf_counter()))

    marks = []
    edgectx.measure(edgectx.Options(model=model(), lengths="4k", checks="none", threads=THREADS), Watch())
    (used_before, began), (used, ended) = marks
    return (used - used_before) / (ended - began)


@cache
def default_runs():
    """Each with the mean of the floors just before and after it, since a machine's speed drifts."""
    floors, runs = [floor_s(8192)], []
    for _ in range(REPEATS):
        runs.append(command())
        floors.append(floor_s(8192))
        print(f"floor {floors[-2]:.1f} s, run {runs[-1][0]:.1f} s, floor {floors[-1]:.1f} s", file=sys.stderr)
    return [(fmean(around), *each) for around, each in zip(pairwise(floors), runs, strict=True)]


def run():
    runs = default_runs()
    assert {result["verdict"]["max_context"] for *_, result in runs} == {8192}
    ttfts = [result["lengths"][-1]["ttft_s"] / floor for floor, _, result in runs]
    yield "the floor: one bare 8k prefill, s", median(floor for floor, *_ in runs), None
    yield "the default run over the floor", median(seconds / floor for floor, seconds, _ in runs), 1.3
    yield "its prompt tokens over 8192", runs[0][2]["cost"]["prefill_tokens"] / 8192, 1.5
    yield "its 8k TTFT over the floor", median(ttfts), 1.05
    yield "sampling and polling, as a share of TTFT", watching_share(), 0.02


def _refined(flag, limit):
    seconds, result = command(flag, limit)
    verdict = result["verdict"]
    ratio = seconds / floor_s(verdict["max_context"])
    print(flag, verdict["max_context"], verdict["limited_by"], result["cost"], ratio, file=sys.stderr)
    return ratio


def limits():
    top = default_runs()[0][2]["lengths"][-1]
    spared = top["kv_bytes"] * (8192 - BOUND - 128) // 8192
    # Drift decides whether the confirmation passes, or costs one more prefill.
    by_ttft = median(_refined("--max-ttft", f"{floor_s(BOUND) * 1.03}s") for _ in range(REPEATS))
    yield "a verdict bound by TTFT, over one prefill of its length", by_ttft, 2.5
    yield "the same, bound by KV", _refined("--max-kv", f"{top['kv_bytes'] - spared}B"), 4
    yield "the same, bound by memory", _refined("--max-memory", f"{top['peak_memory_bytes'] - spared}B"), 4


def agree():
    pairs = [
        [command("--lengths", AGREEING_LENGTHS, *way)[1] for way in ((), ("--cold",))] for _ in range(REPEATS)
    ]

    def apart(name):
        sides = [
            zip(*(result["lengths"] for result in side), strict=True) for side in zip(*pairs, strict=True)
        ]
        medians = [[median(row[name] for row in rows) for rows in side] for side in sides]
        return max(abs(shared / cold - 1) for shared, cold in zip(*medians, strict=True))

    for name, most in (("ttft_s", 0.1), ("kv_bytes", 0), ("perplexity", 0.01)):
        yield f"shared against cold, the most that {name} differs", apart(name), most
    yield (
        "other verdicts than the first",
        len({r["verdict"]["max_context"] for pair in pairs for r in pair}) - 1,
        0,
    )


def today():
    floor = median(floor for floor, *_ in default_runs())
    own_floor, seconds = todays_way(model(), prepared(), LENGTHS, THREADS)
    yield "llama-bench's 8k prefill, s", own_floor, None
    yield "today's way over its own floor", seconds / own_floor, None
    yield "today's way over the faster floor", seconds / min(own_floor, floor), None
    ours = median(seconds / min(own_floor, floor) for floor, seconds, _ in default_runs())
    yield "the default run over the faster floor", ours, 1.3


def main():
    every = (run, limits, server, answer_on, plan, tune, agree, today)
    parts, rows = {part.__name__: part for part in every}, []
    model()
    # As pip does when it installs edgectx.
    compileall.compile_dir(Path(edgectx.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as os.environ["EDGECTX_HOME"]:
        for name in sys.argv[1:] or parts:
            for row in parts[name]():
                print(*row, file=sys.stderr, flush=True)
                rows.append(row)
    print(tabulate(rows, headers=["", "measured", "at most"], floatfmt=".3f"))
    sys.exit(any(most is not None and value > most for _, value, most in rows))


if __name__ == "__main__":
    main()
