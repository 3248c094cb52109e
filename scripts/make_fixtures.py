"""Writes this version's stored files, for later versions to be tested against.

Usage: .venv/bin/python -m scripts.make_fixtures RELEASE

It measures generated models on this machine, and writes a store, an export and their results into
tests/store/releases/RELEASE. Run it before a release. Never run it again for one that is out.
"""

import argparse
import json
import os
import platform
import random
import re
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import edgectx
from edgectx.store.records import export_run, find_bench
from edgectx.util.paths import data_dir
from tests.support.tiny import WORDS, write_tiny
from tests.support.tiny_vision import write_tiny_vlm

ROOT = Path(__file__).resolve().parents[1]
BENCH, EXPORTED = "night-1", "gate"
CASES = [
    {"id": "pump", "question": "When does the pump stop?", "keywords": "70", "sources": "manual.md"},
    {"id": "price", "question": "What does it cost?", "expect": "refuse"},
    {"id": "fan", "question": "风扇的功率是多少？", "keywords": "170", "tags": "power"},
]
PROFILE = 'address = "local"\nfirmware_command = "echo example 1.0"\n[runtime]\nthreads = 1\n'
SUITE = """name = "nightly"
defaults = {require = "512", max_ttft = "1m", checks = "none", corpus = "corpus.txt"}
boards.lab = {board = "lab.toml"}
models.tiny = {model = "tiny.gguf"}
"""


def write_inputs(folder: Path) -> None:
    words = random.Random(0)
    sentences = (f"{' '.join(words.choices(WORDS, k=12))}.\n\n" for _ in range(600))
    files = {"corpus.txt": "".join(sentences), "lab.toml": PROFILE, "suite.toml": SUITE}
    files["manual.md"] = "The pump stops at 70 degrees. The fan draws 170 watts."
    files |= {f"cases-{count}.jsonl": "\n".join(map(json.dumps, CASES[:count])) for count in (2, 3)}
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")


def measure(folder: Path) -> None:
    """Random weights answer nothing rightly, so the limits on quality are lifted."""
    usual = {"model": write_tiny(folder / "tiny.gguf"), "board": folder / "lab.toml"}
    usual |= {"corpus": folder / "corpus.txt", "checks": "none", "max_ttft": "1m"}
    cases = {"docs": folder / "manual.md", "judge": "rules", "min_case_pass": 0, "case_answer_tokens": 16}
    runs = {
        "run": {"lengths": "1k,2k", "max_kv": "600KiB"},
        "conversation": {"lengths": "512", "checks": "chat", "min_chat_recall": 0},
        "images": {"lengths": "768", "model": write_tiny_vlm(folder, "gemma3")[0], "image": "64x64"},
        "baseline": {"lengths": "512", "cases": folder / "cases-2.jsonl"} | cases,
    }
    for run_id, flags in runs.items():
        require_a_pass(edgectx.measure(edgectx.Options(**usual | flags, run_id=run_id, no_refine=True)))
    # The default checks, which this model fails.
    edgectx.measure(edgectx.Options(**usual | {"checks": None}, lengths="1k", run_id="failed"))
    gate = usual | cases | {"require": "512", "cases": folder / "cases-3.jsonl", "system": "Be brief."}
    gate |= {"baseline": "baseline", "ttft_tolerance": 1000, "decode_tolerance": 1}
    require_a_pass(edgectx.measure(edgectx.GateOptions(**gate, run_id=EXPORTED)))
    if edgectx.run_bench(folder / "suite.toml", edgectx.BenchOptions(bench_id=BENCH)).exit_code:
        sys.exit("The bench did not pass.")


def require_a_pass(result: edgectx.Result) -> None:
    if result.exit_code:
        sys.exit(f"{result.run_id} did not pass: {result.error or result.verdict}")


def anonymous_dump(folder: Path) -> str:
    """The store as SQL, with this machine's paths and names replaced."""
    with closing(sqlite3.connect(data_dir() / "runs.sqlite")) as store:
        (version,) = store.execute("PRAGMA user_version").fetchone()
        dump = "\n".join([*store.iterdump(), f"PRAGMA user_version = {version};\n"])
    places = {folder: "/data", sys.prefix: "/usr", sys.base_prefix: "/usr", ROOT: "/opt/edgectx"}
    for path, name in (places | {Path.home(): "/home/lab"}).items():
        dump = dump.replace(f"{path}/", f"{name}/")
    identity = (
        '"identity":{"hostname":"lab","model":null,"machine":"' + platform.machine() + '","serial":null}'
    )
    dump = re.sub(r'"identity":\{"hostname"[^}]*\}', identity, dump)
    dump = re.sub(r'"kernel":"[^"]*"', '"kernel":"Linux 6.1.0"', dump)
    if stray := re.search(r'"/(?!data/|usr/|opt/edgectx/|home/lab/)\w+/[^"]*', dump):
        sys.exit(f"A path of this machine is left in the store: {stray[0]}")
    return dump


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("release")
    out = ROOT / "tests/store/releases" / parser.parse_args().release
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        # With an empty system root, no sensor and no other process of this machine is recorded.
        os.environ |= {"EDGECTX_HOME": str(folder / "edgectx"), "EDGECTX_SYSTEM_ROOT": str(folder)}
        write_inputs(folder)
        measure(folder)
        dump = anonymous_dump(folder)
        # The rest comes from the anonymous store, so that the export's digest is right.
        os.environ["EDGECTX_HOME"] = str(folder / "anonymous")
        with closing(sqlite3.connect(data_dir() / "runs.sqlite")) as store:
            store.executescript(dump)
        export_run(EXPORTED, folder / "export.json")
        runs = {run.run_id: edgectx.load_result(run.run_id).to_json() for run in edgectx.list_runs()}
        documents = {
            "export.json": json.loads((folder / "export.json").read_text()),
            "results.json": {"runs": runs, "benches": {BENCH: find_bench(BENCH).to_json()}},
        }
    out.mkdir(parents=True, exist_ok=True)
    (out / "store.sql").write_text(dump, "utf-8")
    for name, document in documents.items():
        (out / name).write_text(json.dumps(document, separators=(",", ":")) + "\n")
    print(f"Wrote {out.relative_to(ROOT)}.")


if __name__ == "__main__":
    main()
