"""The traffic of a default run over a console, with the model and the agent already on the board.

Usage: .venv/bin/python -m scripts.benchmark_serial [bash|busybox|minimal]
"""

import os
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import edgectx
from tests.support.console import Console

BYTES_A_SECOND = 115200 / 10


def main() -> None:
    model = edgectx.prepare_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "Q4_0")
    with tempfile.TemporaryDirectory() as scratch, closing(Console(Path(scratch), *sys.argv[1:])) as console:
        os.environ["EDGECTX_HOME"] = scratch
        shutil.copy(model, console.home)
        (profile := Path(scratch, "board.toml")).write_text(
            f'address = "{console.address}"\nmodel_path = "~"'
        )
        board = {"model": model, "board": profile, "python": sys.executable}
        edgectx.measure(edgectx.Options(**board, lengths="256", checks="none"))
        first_contact = console.traffic
        result = edgectx.measure(edgectx.Options(**board))
        traffic = console.traffic - first_contact
    print(f"verdict {result.verdict.max_context} ({result.status}), in {result.cost.wall_s:.0f} s")
    for name, size in (("first contact, with a short run", first_contact), ("the default run", traffic)):
        print(f"{name}: {size} bytes, both ways together; {size / BYTES_A_SECOND:.1f} s at 115200 baud")


if __name__ == "__main__":
    main()
