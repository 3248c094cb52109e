import argparse
import contextlib
import signal
import sys
import tempfile
from pathlib import Path

from scripts.emulated_board.cache import missing_packages
from scripts.emulated_board.guest import PASSWORD_ENV, Guest
from scripts.emulated_board.wheels import engine_wheel
from tests.support.tiny import write_emulated_model

parser = argparse.ArgumentParser("scripts/emulate", description="Builds and boots an emulated ARM board.")
parser.add_argument("--memory", type=int, default=256, metavar="MIB")
parser.add_argument("--bare", action="store_true", help="without the engine, for trying `edgectx provision`")
arguments = parser.parse_args()
if packages := missing_packages():
    sys.exit(f"First: sudo apt-get install {' '.join(packages)}")
signal.signal(signal.SIGTERM, signal.default_int_handler)

with tempfile.TemporaryDirectory(prefix="edgectx-board-") as folder, contextlib.suppress(KeyboardInterrupt):
    guest = Guest(Path(folder), arguments.memory, not arguments.bare)
    try:
        model = write_emulated_model(Path(folder, "tiny.gguf"))
        ssh, serial = (f"--board {profile}" for profile in guest.profiles.values())
        print("The board is booting, and runs until Ctrl-C. In another terminal:\n")
        print(f"export {PASSWORD_ENV}={guest.password}")
        if arguments.bare:
            print(f"scripts/edgectx provision {ssh} --wait 2m --wheels {engine_wheel()}")
        print(f"scripts/edgectx doctor {ssh} --wait 2m")
        print(
            f"scripts/edgectx run {serial} --model {model} --lengths 256,8k --checks none --no-refine",
            flush=True,
        )
        guest.process.wait()
    finally:
        guest.stop()
