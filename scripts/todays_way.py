"""The same questions put with llama.cpp's own tools, as a team without edgectx would. It gives no verdict."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

from edgectx.checks.needle.scoring import NEEDLE
from edgectx.core.requests import Probe
from edgectx.core.samples import Target
from tests.support.system import free_port, wait_until

ANSWER_TOKENS = 6


def tool(name, model, threads, *flags):
    found = shutil.which(name, path=os.environ.get("EDGECTX_TEST_BIN", "") + os.pathsep + os.environ["PATH"])
    if not found:
        sys.exit(
            f"{name} is missing: micromamba create -p DIR -c conda-forge llama.cpp; set "
            "EDGECTX_TEST_BIN=DIR/bin"
        )
    return list(map(str, [found, "-m", model, "-t", threads, *flags]))


def bench_s(model, threads, length):
    """One repeat and no warm-up, which is the least that it can cost."""
    flags = ("-p", length, "-n", 0, "-r", 1, "--no-warmup", "-fa", 1, "-o", "json")
    done = subprocess.run(tool("llama-bench", model, threads, *flags), capture_output=True, check=True)
    return json.loads(done.stdout)[0]["avg_ns"] / 1e9


def perplexity(model, threads, length, text):
    with tempfile.TemporaryDirectory() as scratch:
        # It refuses a file of fewer than two contexts, though it is to score only one.
        (file := Path(scratch, "text.txt")).write_text(text * 3)
        flags = ("-f", file, "-c", length, "--chunks", 1, "-fa", "on")
        subprocess.run(tool("llama-perplexity", model, threads, *flags), capture_output=True, check=True)


def ask_needles(model, threads, prepared, lengths):
    """One server for all lengths, whose cache spares it what they have in common."""
    port, tokenizer = free_port(), prepared.template.tokenizer

    def post(body):
        request = urllib.request.Request(f"http://127.0.0.1:{port}/completion", json.dumps(body).encode())
        with urllib.request.urlopen(request) as reply:
            return reply.read()

    def ready():
        with suppress(OSError):
            return post({"prompt": "Hello", "n_predict": 1})

    flags = ("-c", lengths[-1], "-np", 1, "-fa", "on", "--port", port)
    with subprocess.Popen(tool("llama-server", model, threads, *flags), stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(ready)
            for length in lengths:
                probe = prepared.request(Probe(NEEDLE, Target(length)))
                tokens, at = probe.prompt.tokens, 0
                for needle in probe.key["needles"]:
                    assert tokenizer.decode(tokens[: probe.targets[at]]).endswith(needle["name"].split()[0])
                    post(
                        {"prompt": tokens[: probe.targets[at]], "n_predict": ANSWER_TOKENS, "temperature": 0}
                    )
                    at += sum(needle["groups"])
        finally:
            server.kill()


def todays_way(model, prepared, lengths, threads):
    """Its own floor, and its whole time, in seconds."""
    began = time.perf_counter()
    for length in lengths:
        own_floor = bench_s(model, threads, length)
        prompt = prepared.timed_prompt(Target(length)).prompt
        perplexity(model, threads, length, prepared.template.document(prompt))
    ask_needles(model, threads, prepared, lengths)
    return own_floor, time.perf_counter() - began
