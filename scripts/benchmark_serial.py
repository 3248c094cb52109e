"""The traffic of a default run over a console, with the model and the agent already on the board.

Usage: .venv/bin/python -m scripts.benchmark_serial [bash|busybox|minimal]
"""

import os
import shutil
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import edgectx
from edgectx.store.records import find_record
from edgectx.workflows.reference import make_reference
from tests.support.console import Console

BYTES_A_SECOND = 115200 / 10


def default_run(model: Path, **flags: str) -> tuple[int, int, dict[str, float]]:
    """On a new console: the bytes of a first short run and of a default one, and its board time by kind."""
    with tempfile.TemporaryDirectory() as scratch, closing(Console(Path(scratch), *sys.argv[1:])) as console:
        shutil.copy(model, console.home)
        (profile := Path(scratch, "board.toml")).write_text(
            f'address = "{console.address}"\nmodel_path = "~"'
        )
        board = {"model": model, "board": profile, "python": sys.executable}
        edgectx.measure(edgectx.Options(**board, lengths="256", checks="none"))
        first_contact = console.traffic
        result = edgectx.measure(edgectx.Options(**board, **flags))
        print(f"verdict {result.verdict.max_context} ({result.status}), in {result.cost.wall_s:.0f} s")
        spent_s: dict[str, float] = defaultdict(float)
        for sample in find_record(result.run_id).samples:
            read_off = sample.kind == "prefill" and not sample.cold
            spent_s[sample.kind] += 0 if read_off else sample.data["conditions"]["elapsed_s"]
        return first_contact, console.traffic - first_contact, spent_s


def main() -> None:
    model = edgectx.prepare_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "Q4_0")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGECTX_HOME"] = scratch
        # Host and board are one machine here, so the reference is computed beforehand.
        make_reference(edgectx.Options(model=model), Path(scratch, "reference"), edgectx.Progress())
        _, bare, bare_s = default_run(model, checks="perplexity,needle")
        first_contact, traffic, spent_s = default_run(model)
    sizes = {"first contact, with a short run": first_contact, "the default run": traffic}
    for name, size in (sizes | {"of that, fidelity": traffic - bare}).items():
        print(f"{name}: {size} bytes, both ways together; {size / BYTES_A_SECOND:.1f} s at 115200 baud")
    # Each run's scoring is taken as a share of its own other work, since the machine's speed drifts.
    shares = [(s["perplexity"] + s["perplexity_control"]) / sum(s.values()) for s in (bare_s, spent_s)]
    print(f"fidelity adds {(1 - shares[0]) / (1 - shares[1]) - 1:.1%} to the board's time")


if __name__ == "__main__":
    main()
