"""A profile's commands. One may hold a secret, so neither it nor what it prints is put in a message."""

import subprocess
import tempfile

from edgectx.board.links.link import quote
from edgectx.board.shell import Script, Shell
from edgectx.util.errors import BoardError

HOOK_TIMEOUT_S = 300


def run_on_host(command: str, what: str) -> str:
    """In the host's own shell. Returns what it prints."""
    # Not a pipe, which a program that it leaves running would hold open.
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.call(
                command,
                shell=True,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=HOOK_TIMEOUT_S,
            )
        except subprocess.TimeoutExpired:
            raise BoardError(f"{what} failed (no end).", "Try it by hand on this host.") from None
        if status:
            raise BoardError(f"{what} failed (exit status {status}).", "Try it by hand on this host.")
        output.seek(0)
        return output.read().decode(errors="replace")


def silenced(command: str) -> str:
    """A program that the command leaves running must not hold the link's output open."""
    return f"sh -c {quote(command)} </dev/null >/dev/null 2>&1"


def run_on_board(shell: Shell, script: Script, what: str, timeout_s: float = HOOK_TIMEOUT_S) -> None:
    # Not through the shell's retries: a user's command may not be safe to run twice.
    shell.run(":")
    done = shell.link.run(script.text, timeout_s=timeout_s, secret=script.secret)
    if done.status:
        raise BoardError(
            f"{what} failed on {shell.name} (exit status {done.status}).", "Try it by hand there."
        )
