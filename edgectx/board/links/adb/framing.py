"""A command as every adbd can run it, and its result from what comes back. No I/O here.

adb's first shell protocol is the only one that all boards have. It gives no exit status, mixes the two
streams, and ends the same way whether the command finished or adbd died. So the reply carries its own frame:

    MARK, line end, standard output, MARK, exit status, line end, standard error, MARK
"""

import re

from edgectx.board.links.link import Completed, quote


def framed(command: str, mark: str, *, reads_input: bool) -> str:
    # adbd gives a command a terminal, and hangs it up afterwards. What the command leaves running must
    # outlive that. `cat` hides the terminal from programs that would print columns and colours on one.
    # Some adbd set no HOME, and some a umask of 0.
    run = f"sh -c {quote(command)} 2>&1 >&3 3>&-{'' if reads_input else ' </dev/null'}"
    return (
        f"trap '' HUP; umask 022; export LC_ALL=C HOME=\"${{HOME:-/}}\"; echo {mark}; "
        f'{{ e=$({run}); echo {mark}$?; [ -z "$e" ] || printf %s "$e"; echo {mark}; }} 3>&1 | cat'
    )


def has_ended(reply: bytes | bytearray, mark: str) -> bool:
    return reply.endswith((f"{mark}\n".encode(), f"{mark}\r\n".encode())) and reply.count(mark.encode()) == 3


def unframed(reply: bytes, mark: str, secret: str | None) -> Completed | None:
    """None if the reply was cut short."""
    rest = reply.partition(mark.encode())[2]
    # An old adbd's terminal puts a carriage return before each line end, and echoes what it is sent.
    if rest.startswith(b"\r\n"):
        rest = rest.replace(b"\r\n", b"\n")
        rest = rest if secret is None else rest[:1] + rest[1:].replace(f"{secret}\n".encode(), b"", 1)
    found = re.match(rf"\n(.*){mark}(\d+)\n(.*){mark}".encode(), rest, re.DOTALL)
    return found and Completed(int(found[2]), found[1], found[3])
