"""What edgectx costs the host: its memory beside an SSH board, and the time to answer --help.

Usage: .venv/bin/python -m scripts.benchmark_host
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.sshd import SshServer

EDGECTX = [sys.executable, "-m", "edgectx"]
MIB = 2**20
CHECKPOINT = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"


def peak_mib(command: list[object]) -> float:
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_maxrss / 1024


def seconds(command: list[str]) -> float:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(9))


def generated_model(path: Path, size_mib: int) -> Path:
    # In a process of its own: a child's peak memory starts from its parent's.
    code = f"from tests.support.tiny import *; import pathlib; write_tiny(pathlib.Path({str(path)!r}), "
    subprocess.run([sys.executable, "-c", f"{code}layers=8, padding_rows={size_mib * 171})"], check=True)
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["EDGECTX_HOME"] = str(folder / "home")
        (folder / "server").mkdir()
        server = SshServer("openssh", folder / "server").start()
        try:
            models = {
                f"{size} MiB GGUF": generated_model(folder / f"{size}.gguf", size) for size in (1, 1024)
            }
            flags = ["--lengths", "256", "--checks", "none", *server.flags()]
            peaks = {
                name: peak_mib([*EDGECTX, "run", "--model", model, *flags])
                for name, model in (models | {"checkpoint, converted on the way": CHECKPOINT}).items()
            }
        finally:
            server.stop()
    for name, peak in peaks.items():
        print(f"host's peak with {name}: {peak:.0f} MiB, {peak / peaks['1 MiB GGUF']:.2f} times the first")
    bare, helping = seconds([sys.executable, "-c", "import typer.rich_utils"]), seconds([*EDGECTX, "--help"])
    print(f"--help: {helping:.2f} s, {helping / bare:.2f} times importing typer and rich")


if __name__ == "__main__":
    main()
