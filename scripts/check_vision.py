"""Does the real vision model pass the vision check on every seed, and does llama-server time it as we do?

Usage: .venv/bin/python -m scripts.check_vision seeds|server [--length N]

`server` needs conda-forge's llama.cpp: see .ci/run.
"""

import argparse
import shlex
import sys
import tempfile
from pathlib import Path

import edgectx
from scripts.todays_way import tool
from tests.support.system import free_port

MODEL = "hf:HuggingFaceTB/SmolVLM-256M-Instruct"


def measure(length, **flags):
    asked = {"model": MODEL, "image": ["640x480"], "lengths": [length], "no_refine": True}
    result = edgectx.measure(edgectx.Options(**asked | flags))
    if result.error:
        sys.exit(result.error)
    return result.lengths[0]


def seeds(length):
    rows = [measure(length, checks="vision", seed=seed) for seed in range(5)]
    for seed, row in enumerate(rows):
        print(
            seed,
            row.status,
            row.controls,
            [(card["name"], card["answers"]) for card in row.get("cards") or ()],
        )
    return all(row.status == "pass" for row in rows)


def server(length):
    port = free_port()
    start = shlex.join(tool("llama-server", "MODEL", 2, "--port", port)).replace(
        "MODEL", "{model} -c {context}"
    )
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder, "server.toml")
        profile.write_text(
            f'address = "local"\n[server]\nurl = "http://127.0.0.1:{port}/v1"\nstart = "{start}"\n'
        )
        # Five tiles in place of thirteen: that build takes minutes for each frame.
        row = measure(length, checks="none", board=profile, image=["1024x256"])
    theirs = row.server["server_ttft_s"]
    print(f"Tokens: {row.prompt_tokens}, and {row.server['server_tokens']} by the server's count.")
    print(f"TTFT: {row.ttft_s:.2f} s, and {theirs:.2f} s by the server's own timing.")
    return row.prompt_tokens == row.server["server_tokens"] and abs(row.ttft_s / theirs - 1) <= 0.05


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parts = {part.__name__: part for part in (seeds, server)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("--length", type=int, default=2048)
    arguments = parser.parse_args()
    sys.exit(not parts[arguments.part](arguments.length))


if __name__ == "__main__":
    main()
