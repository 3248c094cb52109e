"""The catalogue of planted faults: is each caught for the right reason, and does a healthy board always pass?

Usage: .venv/bin/python -m scripts.check_gate [--only real|tests|healthy] [--repeats N]

A fault that needs the real model's timing is planted here. Every other is a test marked
`@pytest.mark.planted("the fault")`, which asserts the exit code and the reason. Keep the machine idle.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from tabulate import tabulate

import edgectx
from tests.support.faults import faulty_python
from tests.support.system import free_port
from tests.support.tiny import write_tiny

HEADROOM = 1.4
Flags = dict[str, Any]


@dataclass
class Finding:
    fault: str
    seen: str
    caught: bool


def gate(options: Flags) -> tuple[int, str]:
    """The exit code, and the reasons for it."""
    try:
        result = edgectx.measure(edgectx.GateOptions(**options))
    except edgectx.InputError as error:
        return 2, error.cause
    worse = [f"{regression['name']} regressed" for regression in result.verdict.regressions]
    return result.exit_code, result.error or ", ".join(result.verdict.limited_by + worse)


def real_faults(model: Path, folder: Path) -> dict[str, tuple[Flags, int, str]]:
    """Each with the options that plant it, the exit code expected, and words of the reason expected."""

    def engine(name: str, fault: str = "pass", startup: str = "pass") -> Flags:
        (folder / name).mkdir()
        python = faulty_python(folder / name, fault, startup=startup)
        return {"python": str(python), "max_ttft": "none", "max_memory": "none"}

    os.truncate(corrupted := shutil.copy(model, folder / "corrupted.gguf"), model.stat().st_size // 2)
    # Needles go first, at 2k; perplexity collapses only above it.
    rope = {"rope_freq_base": 10000, "require": "3k", "max_ttft": "none", "baseline": None}
    garbage = {"model": write_tiny(folder / "garbage.gguf"), "baseline": None}
    twice = "time.sleep(time.perf_counter() - began)"
    return {
        "a wrong RoPE base": (rope, 1, "needle"),
        "garbage at every length": (garbage, 1, "perplexity"),
        "the engine is twice as slow": (engine("slow", twice), 1, "ttft regressed"),
        "only decoding is twice as slow": (engine("decode", f"if size == 1: {twice}"), 1, "decode regressed"),
        "the engine takes 100 MiB more": (
            engine("large", startup="kept.append(b'x' * 100 * 2**20)"),
            1,
            "memory regressed",
        ),
        "the old firmware is still there": ({"expect_firmware": "release-2"}, 3, "not the 'release-2'"),
        "the model's file is cut short": ({"model": corrupted}, 2, "corrupted.gguf"),
        "the board is off": ({"board": f"ssh://127.0.0.1:{free_port()}"}, 3, "refused"),
    }


def usual_gate(model: Path) -> Flags:
    """A gate against a first one, at the default tolerances, with limits a little over its figures."""
    options = {"model": model, "board": "local", "require": "2k", "max_ttft": "none"}
    first = edgectx.measure(edgectx.GateOptions(**options, run_id="usual"))
    if first.exit_code:
        sys.exit(f"The healthy model's first gate gave exit {first.exit_code}.")
    row = first.lengths[-1]
    limits = {"max_ttft": row.ttft_s * HEADROOM, "max_memory": int(row.peak_memory_bytes * HEADROOM)}
    return options | limits | {"baseline": "usual"}


def plant_in_the_real_model(usual: Flags, folder: Path) -> Iterator[Finding]:
    for fault, (options, code, reason) in real_faults(usual["model"], folder).items():
        got, reasons = gate(usual | options)
        seen = reasons.partition("\n")[0][:50]
        yield Finding(fault, f"exit {got}: {seen}", got == code and reason in reasons)


def plant_in_tests(folder: Path) -> Iterator[Finding]:
    """A fault is caught if all its tests pass. One that was skipped shows nothing."""
    report = folder / "planted.xml"
    pytest = [sys.executable, "-m", "pytest", "-q", "-m", "planted", "-o", "junit_family=xunit1"]
    ended = subprocess.run([*pytest, f"--junitxml={report}"], stdout=sys.stderr, check=False)
    # 1 is for tests that failed. Anything above it means that some were never run.
    if ended.returncode > 1:
        sys.exit("pytest could not run the planted tests.")
    outcomes: dict[str, list[bool]] = {}
    for case in ElementTree.parse(report).iter("testcase"):
        passed = not {"failure", "error", "skipped"} & {child.tag for child in case}
        for mark in case.iterfind("properties/property[@name='planted']"):
            outcomes.setdefault(mark.attrib["value"], []).append(passed)
    for fault, tests in outcomes.items():
        yield Finding(fault, f"{sum(tests)} of {len(tests)} tests pass", all(tests))


def repeat_healthy(usual: Flags, repeats: int) -> bool:
    passes = 0
    for number in range(1, repeats + 1):
        code, reasons = gate(usual)
        passes += code == 0
        print(f"Healthy gate {number}: exit {code} {reasons}", file=sys.stderr, flush=True)
    print(f"The healthy model passed {passes} of {repeats} gates against its own baseline.")
    return passes == repeats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=["real", "tests", "healthy"], action="append")
    parser.add_argument("--repeats", type=int, default=20)
    arguments = parser.parse_args()
    parts, findings, steady = arguments.only or ["real", "tests", "healthy"], [], True
    with tempfile.TemporaryDirectory() as scratch:
        if "tests" in parts:
            findings += plant_in_tests(Path(scratch))
        if {"real", "healthy"} & set(parts):
            model = edgectx.prepare_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "Q4_0")
            os.environ["EDGECTX_HOME"] = scratch
            usual = usual_gate(model)
            if "real" in parts:
                findings += plant_in_the_real_model(usual, Path(scratch))
            if "healthy" in parts:
                steady = repeat_healthy(usual, arguments.repeats)
    caught = sum(finding.caught for finding in findings)
    if findings:
        rows = [(each.fault, each.seen, "yes" if each.caught else "NO") for each in findings]
        print(tabulate(rows, headers=["fault", "seen", "caught"]))
        print(f"{caught} of {len(findings)} planted faults were caught, for the right reason.")
    sys.exit(caught < len(findings) or not steady)


if __name__ == "__main__":
    main()
