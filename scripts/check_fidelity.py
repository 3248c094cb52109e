"""Does the fidelity check catch wrong arithmetic, pass sound arithmetic, and agree with llama-perplexity?

Usage: .venv/bin/python -m scripts.check_fidelity faults|sound|agreement [--seeds N]

The board is this machine, behind a real SSH server on loopback. `sound` and `agreement` need conda-forge's
llama.cpp: see .ci/run.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from itertools import islice, product
from pathlib import Path

import numpy as np
from tabulate import tabulate

import edgectx
from edgectx.agent.distributions import unpack
from edgectx.checks.fidelity.divergence import divergence
from edgectx.checks.fidelity.reference import HostReference, Job
from edgectx.checks.fidelity.worker import Worker
from edgectx.core.prompt import Prompt
from edgectx.core.requests import Scoring
from edgectx.core.settings import Runtime
from edgectx.model.facts import open_model
from edgectx.prompting.corpus import load_corpus
from scripts.todays_way import tool
from tests.support import arithmetic
from tests.support.sshd import SshServer
from tests.support.system import free_port

SMALL, LARGER = (f"hf:HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M"))
CHUNK = 512


def measure(board, model, /, **flags):
    login = {"identity": board.key, "host_key": "any", "python": sys.executable, "no_refine": True}
    result = edgectx.measure(edgectx.Options(**{"model": model, "board": board.address} | login | flags))
    if result.error:
        sys.exit(result.error)
    return result


def faults(board, folder, models, seeds):
    model = models[SMALL, "Q4_0"]
    planted = {
        f"layer {layer}, {part}": lambda layer=layer, part=part: arithmetic.dead_layer(
            folder, model, layer, part
        )
        for layer, part in product((3, 15, 26), ("attention", "feed-forward"))
    }
    planted["a q4_0 cache"] = lambda: arithmetic.undeclared(folder, arithmetic.Q4_0_CACHE)
    planted["RoPE base 50000"] = lambda: arithmetic.undeclared(folder, arithmetic.ROPE_50000)
    rows = []
    for name, plant in planted.items():
        python = str(plant())
        results = [measure(board, model, python=python, lengths="1k,4k", seed=seed) for seed in range(seeds)]
        caught = sum(all("fidelity" in row.failed for row in result.lengths) for result in results)
        at_1k = [result.lengths[0].get("fidelity") for result in results]
        ratios = sorted(each["kl"] / each["floor"] for each in at_1k)
        rows.append((name, f"{caught} of {seeds}", min(each["kl"] for each in at_1k), ratios[0], ratios[-1]))
        print(*rows[-1], file=sys.stderr)
    print(
        tabulate(
            rows, ["fault", "fails at 1k and 4k", "least KL at 1k", "least ratio", "most"], floatfmt=".3g"
        )
    )
    python = str(arithmetic.noise_past(folder, 3000))
    late = measure(board, model, python=python, lengths="1k,4k", no_refine=False).verdict
    print(f"Noise past position 3000: {late.max_context}, limited by {', '.join(late.limited_by)}.")
    return all(row[1].startswith(str(seeds)) for row in rows) and late.max_context == 2816


def sound_boards(folder):
    port = free_port()
    start = shlex.join(tool("llama-server", "MODEL", 2, "--port", port)).replace(
        "MODEL", "{model} -c {context}"
    )
    profile = folder / "server.toml"
    profile.write_text(f'[server]\nurl = "http://127.0.0.1:{port}/v1"\nstart = "{start}"\n')
    return {
        "one thread": {"threads": 1},
        "ubatch 32": {"ubatch": 32},
        "no flash attention": {"flash_attn": False},
        "a q8_0 cache, undeclared": {
            "python": str(arithmetic.undeclared(folder, "params.type_k = params.type_v = 8"))
        },
        "a q4_0 cache, ubatch 32": {"cache_type_k": "q4_0", "cache_type_v": "q4_0", "ubatch": 32},
        "conda-forge's llama-server": {"board": profile},
    }


def sound(board, folder, models, seeds):
    """Each run compares a length and its control. One seed also goes to 4k."""
    rows, alarms, count = [], 0, 0
    for ((spec, quant), model), (name, flags) in product(models.items(), sound_boards(folder).items()):
        flags = flags | ({"address": board.address} if "board" in flags else {})
        main, seen = (spec, quant) == (SMALL, "Q4_0"), []
        for seed in range(seeds if main else 1):
            lengths = "1k,4k" if main and not seed and "flash" in name else "768"
            for row in measure(board, model, **flags, checks="fidelity", lengths=lengths, seed=seed).lengths:
                found = row.get("fidelity")
                seen += [
                    (kl, found["floor"], found["line"]) for kl in (found["kl"], row.controls["fidelity"])
                ]
        count, alarms = count + len(seen), alarms + sum(kl > line for kl, _, line in seen)
        floors = [floor for _, floor, _ in seen]
        most = max(kl for kl, _, _ in seen), max(kl / line for kl, _, line in seen)
        rows.append((f"{spec.split('-')[1]} {quant}", name, len(seen), min(floors), max(floors), *most))
        print(*rows[-1], file=sys.stderr)
    headers = ["model", "board", "compared", "least floor", "most", "most KL", "as a share of the limit"]
    print(tabulate(rows, headers, floatfmt=".2g"))
    print(f"{alarms} false alarms in {count} comparisons.")
    return not alarms


def ours(better, model, chunks):
    """As --reference does it: the watched tokens are chosen behind a shorter context."""
    reference = HostReference(open_model(better), Runtime(), edgectx.Progress(), with_floor=False)
    kl, same = [], []
    for tokens in chunks:
        short = tokens[CHUNK // 2 - 64 :]
        scoring, control = (
            Scoring(Prompt.whole(each), 0, tuple(range(len(each) - CHUNK // 2 + 1, len(each))))
            for each in (tokens, short)
        )
        jobs = [Job(control, control), Job(scoring, control)]
        reference.finish(jobs)
        chosen, reading = map(reference.reading, jobs)
        with Worker() as worker:
            worker.load(open_model(model), Runtime(), CHUNK)
            scored = worker.score(scoring, chosen.chosen)
        rows = map(unpack, (reading.watched, scored["watched"]["reference"], chosen.watched))
        kl += divergence(*rows).tolist()
        same += np.equal(reading.best_tokens, scored["best_tokens"]).tolist()
    return np.mean(kl), 100 * np.mean(same)


def agreement(board, folder, models, seeds):
    text, logits, better = folder / "text", folder / "logits", edgectx.prepare_model(SMALL, "F16")
    text.write_text("".join(islice(load_corpus(None, None).sentences(0), 200)))
    # From 32 tokens up, that build hands Q8_0 weights to BLAS as floats, which is other arithmetic.
    flags = ("-c", CHUNK, "-b", CHUNK, "-ub", 16, "--chunks", 2, "-fa", "on", "--kl-divergence-base", logits)
    subprocess.run(tool("llama-perplexity", better, 2, "-f", text, *flags), check=True, capture_output=True)
    # After a magic word and three counts, its file lists the tokens.
    chunks = [
        tuple(map(int, each)) for each in np.fromfile(logits, "<i4", 2 * CHUNK, offset=20).reshape(2, -1)
    ]
    rows = []
    for quant in ("Q8_0", "Q4_0", "Q2_K"):
        model = edgectx.prepare_model(SMALL, quant)
        command = tool("llama-perplexity", model, 2, *flags, "--kl-divergence")
        said = subprocess.run(
            command, check=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ).stdout
        theirs = [float(re.search(rf"{words}: +([\d.]+)", said)[1]) for words in ("Mean +KLD", "Same top p")]
        kl, same = ours(better, model, chunks)
        rows.append((quant, theirs[0], kl, 100 * (kl / theirs[0] - 1), theirs[1], same))
    print(tabulate(rows, ["", "its KL", "ours", "difference, %", "its same top, %", "ours"], floatfmt=".4g"))
    return all(abs(row[3]) <= 10 and abs(row[4] - row[5]) <= 2 for row in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parts = {part.__name__: part for part in (faults, sound, agreement)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    wanted = [(SMALL, "Q4_0"), (SMALL, "F16"), (SMALL, "Q8_0"), (LARGER, "Q4_0"), (LARGER, "Q4_K_M")]
    models = {
        each: edgectx.prepare_model(*each) for each in (wanted if arguments.part == "sound" else wanted[:1])
    }
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.part != "agreement":
            os.environ["EDGECTX_HOME"] = scratch
        board = SshServer("openssh", Path(scratch)).start()
        try:
            sys.exit(not parts[arguments.part](board, Path(scratch), models, arguments.seeds))
        finally:
            board.stop()


if __name__ == "__main__":
    main()
