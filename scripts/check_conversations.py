"""The figures in docs/conversations.md.

Usage: .venv/bin/python -m scripts.check_conversations [--only turns|faults|soaks|flat] [--repeats N]

It needs conda-forge's llama-server on PATH or in EDGECTX_TEST_BIN. Keep the machine idle.
"""

import argparse
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import psutil

import edgectx
from edgectx.store.records import find_record
from tests.support.faults import faulty_python
from tests.support.system import conda_program, free_port
from tests.support.tiny import write_tiny

MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
# A line to print, and whether it meets its target.
Finding = tuple[str, bool]
HALVES_AFTER_A_MINUTE = """
    kept.extend([] if kept else [time.monotonic()])
    if time.monotonic() - kept[0] > 60:
        time.sleep(time.perf_counter() - began)
"""


def llama_server(folder: Path, flags: str = "") -> Path:
    port = free_port()
    start = f"{conda_program('llama-server', 'llama.cpp')} -m {{model}} -c {{context}} --port {port} {flags}"
    (profile := folder / f"llama-server-{port}.toml").write_text(
        f'address = "local"\n[server]\nurl = "http://127.0.0.1:{port}/v1"\nstart = "{start}"\n'
    )
    return profile


def measure(**options: Any) -> edgectx.Result:
    return edgectx.measure(edgectx.Options(**{"no_refine": True, "checks": "none"} | options))


def turns(model: Path, folder: Path, repeats: int) -> Iterator[Finding]:
    for name, board in (("the agent", "local"), ("llama-server", llama_server(folder))):
        result = measure(model=model, board=board, lengths="2k", checks="chat")
        row = result.lengths[0]
        chat, samples = row.get("chat"), find_record("latest").samples
        later = [turn["ttft_s"] / chat["cold"]["ttft_s"] for turn in chat["each"][1:]]
        cost = sum(
            s.data["evaluated"] for s in samples if s.kind in ("turn", "turn_control", "turn_overflow")
        )
        yield (
            f"{name}: {chat['turns']} turns; the later ones take {median(later):.2f} of the cold TTFT, "
            f"at most {max(later):.2f}; {chat['reread_tokens']} tokens reread; "
            f"drift {chat['cold']['drift']:.2f} nats; it evaluates {cost / row.context:.2f} of the length",
            result.exit_code == 0 and max(later) < 0.5 and cost <= 1.3 * row.context,
        )
    limit_s = chat["cold"]["ttft_s"] / 2
    off = measure(
        model=model, board=llama_server(folder, "--no-cache-prompt"), lengths="2k", max_turn_ttft=limit_s
    )
    yield f"with its cache off: {off.lengths[0].reasons}", off.verdict.limited_by == ["turn_ttft"]


def faults(model: Path, folder: Path, repeats: int) -> Iterator[Finding]:
    python = str(faulty_python(folder, HALVES_AFTER_A_MINUTE))
    result = measure(model=model, lengths="512", soak="90s", python=python)
    yield (
        f"speed halves after a minute: {result.lengths[0].reasons}",
        result.verdict.limited_by == ["slowdown"],
    )


def soaks(model: Path, folder: Path, repeats: int) -> Iterator[Finding]:
    for seed in range(repeats):
        name, board = (("the agent", "local"), ("llama-server", llama_server(folder, "-cram 64")))[seed % 2]
        result = measure(model=model, board=board, lengths="512", soak="25s", seed=seed)
        row = result.lengths[0]
        soak = row.get("soak")
        yield (
            f"{name}, seed {seed}: {soak['requests']} requests, "
            f"{soak['growth_bytes_per_request']} bytes each, "
            f"slowdown {soak['slowdown']:.0%} {row.reasons or ''}",
            result.exit_code == 0,
        )


def _soak_and_watch(folder: Path, seconds: float, **options: Any) -> tuple[int, int, int]:
    """The requests, the host's peak memory, and the report's size."""
    sizes, done = [], threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            sizes.append(psutil.Process().memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    result = measure(lengths="1k", soak=seconds, max_slowdown=1, threads=1, **options)
    done.set()
    edgectx.write_report(str(result.run_id), page := folder / "report.html")
    return result.lengths[0].get("soak")["requests"], max(sizes), page.stat().st_size


def flat(model: Path, folder: Path, repeats: int) -> Iterator[Finding]:
    tiny = write_tiny(folder / "tiny.gguf")
    for name, board in (("the agent", "local"), ("llama-server", llama_server(folder, "-cram 0"))):
        # The first report loads the charts' library.
        requests = _soak_and_watch(folder, 3, model=tiny, board=board)[0]
        short = _soak_and_watch(folder, 3 * 1000 / requests, model=tiny, board=board)
        long = _soak_and_watch(folder, 3 * 1000 / requests * 11_500 / short[0], model=tiny, board=board)
        memory, page = long[1] / short[1], long[2] / short[2]
        yield (
            f"{name}: {long[0]} requests against {short[0]}: host's memory x{memory:.2f}, report x{page:.2f}",
            long[0] >= 10_000 and memory < 1.1 and page < 1.5,
        )


def main() -> int:
    parts = {part.__name__: part for part in (turns, faults, soaks, flat)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--repeats", type=int, default=20)
    arguments = parser.parse_args()
    model, met = edgectx.prepare_model(MODEL, "Q4_0"), []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EDGECTX_HOME"] = folder
        for name in [arguments.only] if arguments.only else parts:
            for line, is_met in parts[name](model, Path(folder), arguments.repeats):
                print(f"{'ok  ' if is_met else 'MISS'} {line}", flush=True)
                met.append(is_met)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
