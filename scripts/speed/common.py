"""The real model, the floor, and a timed command."""

import json
import subprocess
import sys
import time
from functools import cache

import llama_cpp
import psutil

import edgectx
from edgectx.core.samples import Target
from edgectx.run.prepare import prepare_run
from edgectx.run.request import make_request
from edgectx.util.progress import Progress

THREADS = psutil.cpu_count(logical=False)


@cache
def model():
    return edgectx.prepare_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "Q4_0")


@cache
def prepared():
    return prepare_run(make_request(edgectx.Options(model=model())), Progress())


def floor_s(length):
    """The same prompt, threads and settings, with nothing of edgectx around the engine."""
    tokens = prepared().timed_prompt(Target(length)).prompt.tokens
    threads = {"n_threads": THREADS, "n_threads_batch": THREADS}
    engine = llama_cpp.Llama(str(model()), n_ctx=length, flash_attn=True, verbose=False, **threads)
    engine.eval(tokens[:4])
    engine.reset()
    began = time.perf_counter()
    engine.eval(tokens)
    seconds = time.perf_counter() - began
    engine.close()
    return seconds


def command(*flags, verb="run"):
    """The whole command's seconds, and its result."""
    words = [
        sys.executable,
        "-m",
        "edgectx",
        verb,
        "--model",
        model(),
        "--threads",
        THREADS,
        "--json",
        *flags,
    ]
    began = time.perf_counter()
    done = subprocess.run(list(map(str, words)), capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr.decode()
    return time.perf_counter() - began, json.loads(done.stdout)
