"""How do `runs`, `history` and `compare` scale with the store?

Usage: .venv/bin/python -m scripts.benchmark_store

It fills a store with copies of one real run, spread over twenty boards, and times each whole command.
"""

import compileall
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from tabulate import tabulate

import edgectx
from edgectx.store.records import find_record, result_of
from edgectx.store.store import open_store
from tests.support.tiny import write_tiny

SIZES, BOARDS, REPEATS = (1_000, 10_000), 20, 5
COMMANDS = (["--version"], ["runs"], ["history"], ["compare", "run-000007", "latest"])


def fill(first: int, last: int) -> None:
    record, noise = find_record("real"), random.Random(0)
    result = result_of(record)
    with open_store() as store:
        for number in range(first, last):
            night = number // BOARDS
            started = datetime.now(UTC) + timedelta(days=night)
            names = {"run_id": f"run-{number:06}", "started_at": started.isoformat(timespec="seconds")}
            names["board"] = result.board | {
                "name": f"board-{number % BOARDS}",
                "firmware": f"1.{night // 30}",
            }
            rows = [
                replace(row, ttft_s=row.context / 100 * noise.uniform(0.9, 1.1)) for row in result.lengths
            ]
            store.add_whole(
                replace(record, run=replace(record.run, **names)), replace(result, **names, lengths=rows)
            )


def seconds(command: list[str]) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "edgectx", *command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main() -> None:
    # As pip does when it installs.
    compileall.compile_dir(Path(edgectx.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGECTX_HOME"] = scratch
        model = write_tiny(Path(scratch, "tiny.gguf"))
        edgectx.measure(edgectx.Options(model=model, run_id="real", max_control_perplexity=1e6))
        columns = []
        for first, last in zip((0, *SIZES), SIZES, strict=False):
            fill(first, last)
            columns.append([median(seconds(command) for _ in range(REPEATS)) for command in COMMANDS])
    rows = [
        [command[0], few, many, many / few] for command, few, many in zip(COMMANDS, *columns, strict=True)
    ]
    print(
        tabulate(rows, headers=["command", *(f"{size} runs, s" for size in SIZES), "ratio"], floatfmt=".2f")
    )
    sys.exit(any(ratio > SIZES[1] / SIZES[0] for *_, ratio in rows))


if __name__ == "__main__":
    main()
