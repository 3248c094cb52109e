"""Does the gate fail for the right reason, and pass an unchanged board every time?

Usage: .venv/bin/python -m scripts.check_gate [REPEATS]

It plants faults in the real engine. The board's usual figures come from a first gate, so keep it idle.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

import edgectx
from tests.support.faults import faulty_python
from tests.support.system import free_port
from tests.support.tiny import write_tiny

HEADROOM = 1.4


def outcome(**options: object) -> tuple[int, list[str]]:
    try:
        result = edgectx.measure(edgectx.GateOptions(**options))
    except edgectx.InputError:
        return 2, []
    worse = [f"{regression['name']} regressed" for regression in result.verdict.regressions]
    return result.exit_code, result.verdict.limited_by + worse


def faults(model: Path, folder: Path) -> dict[str, tuple[dict[str, object], int, str | None]]:
    """Each with the options that plant it, the exit code expected, and the reason expected."""
    os.truncate(corrupted := shutil.copy(model, folder / "corrupted.gguf"), model.stat().st_size // 2)
    (slow := folder / "slow").mkdir()
    (large := folder / "large").mkdir()
    more_memory = faulty_python(large, startup="kept.append(b'x' * 100 * 2**20)")
    slower = faulty_python(slow, "time.sleep(time.perf_counter() - began)")
    garbage = {"model": write_tiny(folder / "garbage.gguf"), "baseline": None}
    return {
        # Needles go first, at 2k; perplexity collapses only above it.
        "wrong RoPE base": (
            {"rope_freq_base": 10000, "require": "3k", "max_ttft": "none", "baseline": None},
            1,
            "needle",
        ),
        "garbage at every length": (garbage, 1, "perplexity"),
        "twice as slow": ({"python": str(slower), "max_ttft": "none"}, 1, "ttft regressed"),
        "100 MiB more memory": ({"python": str(more_memory), "max_memory": "none"}, 1, "memory regressed"),
        "old firmware": ({"expect_firmware": "release-2"}, 3, None),
        "corrupted model": ({"model": corrupted}, 2, None),
        "board off": ({"board": f"ssh://127.0.0.1:{free_port()}"}, 3, None),
    }


def main() -> None:
    repeats = int(sys.argv[1]) if sys.argv[1:] else 20
    model = edgectx.prepare_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "Q4_0")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGECTX_HOME"] = scratch
        usual = {"model": model, "board": "local", "require": "2k", "max_ttft": "none"}
        row = edgectx.measure(edgectx.GateOptions(**usual, run_id="usual")).lengths[-1]
        usual |= {"max_ttft": row.ttft_s * HEADROOM, "max_memory": int(row.peak_memory_bytes * HEADROOM)}
        rows = []
        for name, (options, code, reason) in faults(model, Path(scratch)).items():
            got, reasons = outcome(**usual | {"baseline": "usual"} | options)
            rows.append([name, got, ", ".join(reasons), got == code and reason in (None, *reasons)])
        passes = sum(outcome(**usual)[0] == 0 for _ in range(repeats))
        rows.append(["unchanged", 0, f"{passes} of {repeats} pass", passes == repeats])
    print(tabulate(rows, headers=["board", "exit", "reasons", "as expected"]))
    sys.exit(not all(row[-1] for row in rows))


if __name__ == "__main__":
    main()
